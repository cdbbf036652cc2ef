#include "import/logs/line_texts.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "import/logs/logs.h"
#include "tests/support/files.h"

namespace scalerace::logs {
namespace {

// In order of time.
std::vector<std::string> texts_of_facts(std::string_view file) {
  const testing::ScratchFolder folder;
  LineTexts texts;
  const Logs logs = read_logs({.paths = {folder.write("any", file)}, .year = 2024, .texts = &texts});
  std::map<Source, std::string> wanted;
  for (const Fact& fact : logs.facts) wanted[fact.source];
  texts.look_up(wanted);
  std::vector<std::string> found;
  for (const Fact& fact : logs.facts) found.push_back(wanted.at(fact.source));
  return found;
}

TEST_CASE("each fact has the text of its own line, also where an export has all on one line") {
  const std::string one = "I0314 09:00:01.500000 1 a.go:1] Setting asg a size to 3";
  const std::string two = "I0314 09:00:06.500000 1 a.go:1] Setting asg a size to 4";
  const std::vector both{one, two};
  CHECK(texts_of_facts(one + "\nI0314 09:00:02.000000 1 a.go:1] other\n" + two + "\n") == both);
  CHECK(texts_of_facts(fmt::format(R"({{"events":[{{"timestamp":1710406806600,"message":"{}"}},)"
                                   R"({{"timestamp":1710406801600,"message":"{}"}}]}})",
                                   two, one)) == both);
  CHECK(texts_of_facts(fmt::format("2024-03-14T09:00:01.6Z stderr P {}\n2024-03-14T09:00:01.6Z stderr F {}\n",
                                   one.substr(0, 40), one.substr(40))) == std::vector{one});
}

TEST_CASE("any of many lines is found again, and a long one is cut between characters") {
  LineTexts texts;
  std::map<Source, std::string> wanted;
  for (uint32_t line = 1; line <= 20'000; ++line) {
    texts.add({.line = line}, fmt::format("line {}", line));
    if (line % 7001 == 1 || line == 20'000) wanted[{.line = line}];
  }
  const std::string beginning(LineTexts::kLongest - 1, 'x');
  texts.add({.file = 1}, beginning + "\u00e4");
  wanted[{.file = 1}];
  wanted[{.file = 2}];
  texts.look_up(wanted);
  std::vector<std::string> found;
  for (const auto& [source, text] : wanted) found.push_back(text);
  CHECK(found ==
        std::vector<std::string>{"line 1", "line 7002", "line 14003", "line 20000", beginning + "...", ""});
}

}  // namespace
}  // namespace scalerace::logs
