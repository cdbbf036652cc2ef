// What users may give in place of the JSON. Nothing of it is quoted, since it holds secrets.
#include <re2/re2.h>

#include "import/terraform/terraform.h"
#include "input/folder_walker.h"

namespace scalerace::manifests::terraform {
namespace {

[[noreturn]] void refuse_format(const std::string& file, const char* cause,
                                std::string_view hint = kMakeJson) {
  throw NotYaml({file}, cause, std::string(hint));
}

[[noreturn]] void refuse_progress_log(const std::string& file) {
  refuse_format(file, "this is the log of `terraform plan -json`, which holds no attributes");
}

[[noreturn]] void refuse_wrapped(const std::string& file) {
  refuse_format(
      file, "there is other text around Terraform's JSON",
      "Keep only the JSON. In GitHub Actions, set `terraform_wrapper: false`; with Terragrunt, leave "
      "its log out of the file.");
}

// Such as a wrapper's command, a log line or a time stamp.
bool has_text_before_json(std::string_view beginning) {
  constexpr size_t kSearched = size_t{1} << 14U;
  static const RE2 start(R"re((?s)^(.*?)\{\s*"(?:format_version|version":\s*4,\s*"terraform_version)")re",
                         RE2::Latin1);
  std::string before;
  return RE2::PartialMatch(std::string(beginning.substr(0, kSearched)), start, &before) &&
         !trimmed(before).empty();
}

bool opens_hcl_block(std::string_view line) {
  return is_one_of(cut(line, '"').first, {"resource ", "module ", "provider ", "variable "}) ||
         line.starts_with("terraform {");
}

}  // namespace

bool is_configuration_file(const std::string& path) {
  return is_one_of(extension_of(path), {".tf", ".tofu", ".tfvars"}) || path.ends_with(".tf.json") ||
         after_last(path, '/') == "terragrunt.hcl";
}

void refuse_configuration(const std::string& file) {
  refuse_format(file, "Terraform's configuration is not evaluated");
}

void refuse_other_text(std::string_view beginning, const std::string& file) {
  if (beginning.starts_with("PK\x03\x04") && contains_any(beginning, {"tfplan", "tfstate"})) {
    refuse_format(file, "this is a binary Terraform plan",
                  "In its Terraform folder, run `terraform show -json PLAN > plan.json`, or the same with "
                  "`tofu`, and give that file.");
  }
  if (contains_any(beginning, {R"("@module":"terraform.ui")", R"("@module":"tofu.ui")"}))
    refuse_progress_log(file);
  if (contains_any(beginning, {"Terraform will perform the following", "OpenTofu will perform the following",
                               "Your infrastructure matches the configuration"}))
    refuse_format(file, "this is a Terraform plan as text");
  if (has_text_before_json(beginning) ||
      (contains(beginning, "\n::debug::") && contains(beginning, "format_version")))
    refuse_wrapped(file);
  if (std::ranges::any_of(tokens_of(beginning, "\n"), opens_hcl_block)) refuse_configuration(file);
}

void refuse_other_document(const Value& document) {
  const std::string file = document.where().file;
  // To YAML, much of such text is one long value.
  if (document.is_scalar()) refuse_other_text(document.text(), file);
  // A log line that ends in a colon makes the JSON a field.
  for (const auto& [key, value] : document.members()) {
    if (contains(key, " ") && value.find("format_version")) refuse_wrapped(file);
  }
  if (is_one_of(document["@module"].text(), {"terraform.ui", "tofu.ui"})) refuse_progress_log(file);
  if (document.find("encrypted_data") && document.find("encryption_version"))
    refuse_format(file, "this state or plan is encrypted");
  if (document.find("serial") && document["version"].is_scalar() && document["version"].text() != "4" &&
      (document.find("lineage") || document.find("modules")))
    refuse_format(file, "this Terraform state is not of version 4, or only names a backend");
}

}  // namespace scalerace::manifests::terraform
