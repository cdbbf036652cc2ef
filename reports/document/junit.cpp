#include "reports/document/junit.h"

#include <fmt/format.h>

#include <map>

#include "reports/document/escape.h"

namespace scalerace::reports {
namespace {

struct JunitCounts {
  int tests = 0;
  int failures = 0;
  Duration simulated{};

  void add(const JunitCase& one) {
    ++tests;
    failures += one.failures.empty() ? 0 : 1;
    simulated += one.simulated;
  }
  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", tests, failures,
                       to_seconds(simulated));
  }
};

// CI systems keep only one result for each class and name. `uses` counts the names of one class.
std::string unique_name(const std::string& name, std::map<std::string, int>& uses) {
  std::string unique = name;
  while (!uses.emplace(unique, 1).second) unique = fmt::format("{} ({})", name, ++uses[name]);
  return unique;
}

std::string junit_case(const JunitCase& one, const std::string& suite, const std::string& name) {
  std::string xml =
      fmt::format(R"(    <testcase classname="{}" name="{}")", escape_xml(suite), escape_xml(name));
  if (!one.file.empty()) xml += fmt::format(R"( file="{}")", escape_xml(one.file));
  xml += fmt::format(" time=\"{:.3f}\">\n", to_seconds(one.simulated));
  if (!one.failures.empty()) {
    xml += fmt::format(R"(      <failure message="{}">)", escape_xml(one.failures.front()));
    for (const std::string& line : one.failures)
      xml += escape_xml(line) + (&line == &one.failures.back() ? "</failure>\n" : "\n");
  } else if (!one.skipped.empty()) {
    xml += fmt::format("      <skipped message=\"{}\"/>\n", escape_xml(one.skipped));
  }
  return xml + fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_xml(one.output));
}

}  // namespace

std::string to_junit(const std::vector<JunitSuite>& suites) {
  JunitCounts all;
  std::string body;
  std::map<std::string, std::map<std::string, int>> names;
  for (const JunitSuite& suite : suites) {
    JunitCounts own;
    std::string cases;
    for (const JunitCase& one : suite.cases) {
      own.add(one);
      all.add(one);
      cases += junit_case(one, suite.name, unique_name(one.name, names[suite.name]));
    }
    body += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", escape_xml(suite.name),
                        own.attributes(), cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scalerace\" {}>\n{}</testsuites>\n",
      all.attributes(), body);
}

}  // namespace scalerace::reports
