#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/output_file.h"
#include "reports/results.h"

namespace scalerace::cli {

// Where a report goes, besides standard output.
struct OutputChoice {
  Format format = Format::kText;
  std::optional<std::string> html;
  std::optional<std::string> junit;
};

Option junit_option(OutputChoice& choice);

// Reports the result of a batch, run here or merged from shards, and gives its exit code.
class Reporter {
 public:
  // Opens the files at once, so that a bad path costs no run.
  explicit Reporter(const OutputChoice& choice);

  Exit report(const CompareResult& result);
  Exit report(const TestResult& result);

 private:
  template <class Result>
  void print_result(const Result& result) const;

  Format format_;
  std::optional<OutputFile> html_;
  std::optional<OutputFile> junit_;
};

}  // namespace scalerace::cli
