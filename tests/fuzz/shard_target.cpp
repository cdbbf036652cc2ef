#include <nlohmann/json.hpp>

#include "reports/explore_report.h"
#include "reports/html/pages.h"
#include "reports/json/shards.h"
#include "reports/results.h"
#include "tests/fuzz/properties.h"
#include "tests/fuzz/targets.h"

namespace scalerace::fuzz {
namespace {

// Hardly any changed shard has the right checksum, so one that lacks only that is written anew.
std::string with_checksum(std::string_view text, size_t index) {
  const Json whole = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!whole.contains("result") || !whole.contains("command") || !whole.at("command").is_string()) {
    return std::string(text);
  }
  return reports::write_shard({whole.at("command"), {index, 2}, "job"}, whole.at("result"));
}

template <class Result>
void check_result(const Result& result) {
  check_document(reports::document(result));
  check_json(reports::json(result));
}

void report(const std::vector<reports::ShardFile>& shards) {
  const std::string& command = shards.front().label.command;
  if (command == "compare") {
    check_result(reports::merged<CompareResult>(shards));
  } else if (command == "test") {
    const auto result = reports::merged<TestResult>(shards);
    check_result(result);
    reports::junit(result);
  } else if (command == "sweep") {
    const auto result = reports::merged<SweepResult>(shards);
    check_result(result);
    reports::csv(result);
    html::sweep_page(result, reports::document(result));
  } else if (command == "explore") {
    const reports::Exploration exploration(reports::merged<explore::ExploreResult>(shards), "findings");
    check_result(exploration);
    for (const reports::FiledFinding& finding : exploration.findings)
      reports::file_text(exploration.result, finding);
  }
}

}  // namespace

// The first line is one shard of two. The rest is the other, or else the first serves as both.
void shard(std::string_view text) {
  const std::string_view first = text.substr(0, text.find('\n'));
  const std::string_view rest = trimmed(text.substr(first.size()));
  std::vector<reports::ShardFile> shards{
      reports::read_shard(with_checksum(first, 0), "0.json"),
      reports::read_shard(with_checksum(rest.empty() ? first : rest, 1), "1.json")};
  reports::require_whole_job(shards);
  report(shards);
}

}  // namespace scalerace::fuzz
