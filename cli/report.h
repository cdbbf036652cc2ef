#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/output_file.h"
#include "reports/diff/diff_report.h"
#include "reports/drill/drill_report.h"
#include "reports/explain_report.h"
#include "reports/explore_report.h"
#include "reports/json/shards.h"
#include "reports/prevent_report.h"
#include "reports/record_report.h"
#include "reports/results.h"

namespace scalerace::cli {

// Prints a result as JSON, or as its document with the `options`. The warnings go to standard error.
void print_result(const auto& result, Format format, const std::vector<std::string>& warnings,
                  auto... options) {
  warn(warnings);
  if (format == Format::kJson) return print(reports::json(result));
  print(reports::document(result, options...), format, warnings);
}

// A job's id, begun with this program's version and the policies' commands, whose names hide some values.
reports::JobId begin_job(const PolicyChoice& policies);

// A shard has no verdict of its own. One that was interrupted is not printed, so it cannot be merged.
Exit print_shard(const std::string& command, Shard shard, const reports::JobId& job, const auto& result) {
  if (interrupted()) return Exit::kInterrupted;
  print(reports::shard_text({command, shard, job.text()}, result));
  return Exit::kClean;
}

// Reports the result of a whole batch, run here or merged from shards, and gives its exit code.
class Reporter {
 public:
  // Opens the files at once, so that a bad path costs no run. Throws if a shard is asked for a report.
  explicit Reporter(const Arguments& given);

  // Only a page needs the inputs and the policies: it replays the shown seeds.
  Exit report(const CompareResult& result, const std::vector<CompareInput>& inputs,
              const std::vector<NamedPolicy>& policies);
  Exit report(const TestResult& result);
  Exit report(const SweepResult& result);
  // Also writes the findings into the folder of --out.
  Exit report(explore::ExploreResult result);

 private:
  const Arguments& given_;
  std::optional<OutputFile> html_;
  std::optional<OutputFile> junit_;
};

}  // namespace scalerace::cli
