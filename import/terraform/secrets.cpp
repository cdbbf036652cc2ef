#include "import/terraform/secrets.h"

#include <re2/re2.h>

#include "import/terraform/attributes.h"

namespace scalerace::manifests::terraform {
namespace {

// A shorter text, such as `true` or `app`, is part of too many others. Of a long one, the start is enough.
constexpr size_t kShortestSecret = 6;
constexpr size_t kSecretBytesMatched = 48;

void gather_texts(const Value& value, std::set<std::string>& patterns) {
  if (const std::string_view line = cut(value.text(), '\n').first; line.size() >= kShortestSecret)
    patterns.insert(RE2::QuoteMeta(std::string(line.substr(0, kSecretBytesMatched))));
  for (const Value& item : value.items()) gather_texts(item, patterns);
  for (const Member& member : value.members()) gather_texts(member.value, patterns);
}

}  // namespace

SensitiveTexts::SensitiveTexts(const Value& plan) {
  const Value& variables = plan["configuration"]["root_module"]["variables"];
  enforce_entry_limit(variables.members().size(), variables);
  std::set<std::string> patterns;
  for (const auto& [name, variable] : variables.members()) {
    if (is_true(variable["sensitive"]))
      gather_texts(first_given({plan["variables"][name]["value"], variable["default"]}), patterns);
  }
  if (patterns.empty()) return;
  enforce_entry_limit(patterns.size(), variables);
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  options.set_max_mem(64 * limits::kMebibyte);
  pattern_ = std::make_shared<const RE2>(fmt::to_string(fmt::join(patterns, "|")), options);
}

Value SensitiveTexts::hidden_in(const Value& value) const {
  if (!pattern_) return value;
  if (value.is_scalar())
    return !pattern_->ok() || RE2::PartialMatch(value.text(), *pattern_) ? text_at(kSensitive, value) : value;
  return with_children(value, [&](const Value& child) { return hidden_in(child); });
}

}  // namespace scalerace::manifests::terraform
