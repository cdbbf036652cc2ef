#include <doctest/doctest.h>
#include <fmt/format.h>

#include <filesystem>

#include "import/logs/logs.h"
#include "import/logs/messages/pattern.h"
#include "input/input_error.h"
#include "input/limits.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace scalerace::logs {
namespace {

Logs read_text(std::string_view text, std::optional<int> year = {}, std::optional<std::string> zone = {}) {
  const testing::ScratchFolder folder;
  return read_logs({{folder.write("any", text)}, year, std::move(zone)});
}

std::string start_of(const Logs& logs) { return logs.start ? format_rfc3339(*logs.start) : "none"; }

std::vector<int> sizes_in(const Logs& logs) {
  std::vector<int> sizes;
  for (const Fact& fact : logs.facts) {
    if (fact.size != kNotGiven) sizes.push_back(fact.size);
  }
  return sizes;
}

// Each is the same two lines, five seconds apart, with {0} and {1} for their messages.
constexpr std::pair<const char*, const char*> kForms[] = {
    {"klog text", "I0314 09:00:01.500000       1 a.go:1] {0}\nW0314 09:00:06.500000       1 a.go:1] {1}\n"},
    {"CRLF and a byte-order mark",
     "\ufeffI0314 09:00:01.500000 1 a.go:1] {0}\r\n\r\nI0314 09:00:06.500000 1 a.go:1] {1}\r\n"},
    {"carriage returns alone", "I0314 09:00:01.500000 1 a.go:1] {0}\rI0314 09:00:06.500000 1 a.go:1] {1}\r"},
    {"no-break spaces",
     "I0314\u00a009:00:01.500000 1 a.go:1]\u00a0{0}\nI0314 09:00:06.500000 1 a.go:1] {1}\n"},
    {"klog JSON", R"({{"ts":1710406801500.0,"caller":"a.go:1","msg":"{0}","v":0}}
{{"ts":1710406806500,"caller":"a.go:1","msg":"{1}","v":0}}
)"},
    {"kubectl",
     "[pod/ca-1/ca] 2024-03-14T10:00:01.6+01:00 I0314 09:00:01.500000 1 a.go:1] {0}\n"
     "[pod/ca-2/ca] 2024-03-14T09:00:06.600000001Z I0314 09:00:06.500000 1 a.go:1] {1}\n"},
    {"CRI, in another zone, with a split line",
     "2024-03-14T09:00:01.6Z stderr P I0314 14:30:01.500000 1 a.\n2024-03-14T09:00:01.6Z stderr F go:1] {0}\n"
     "2024-03-14T09:00:06.6Z stderr F I0314 14:30:06.500000 1 a.go:1] {1}\n"},
    {"Docker",
     R"({{"log":"I0314 09:00:01.500000 1 a.go:1] {0}\n","stream":"stderr","time":"2024-03-14T09:00:01.6Z"}}
{{"log":"I0314 09:00:06.500000 1 a.go:1] {1}\n","stream":"stderr","time":"2024-03-14T09:00:06.6Z"}}
)"},
    {"Plutono",
     "2024-03-14 09:00:01.5 | {{\"log\":\"{0}\",\"source\":\"a.go:1\"}}\n"
     "\u00a0 | \u00a0 | 2024-03-14 09:00:06.5 | {{\"log\":\"{1}\",\"source\":\"a.go:1\"}}"},
    {"CloudWatch JSON on one line",
     R"({{"events":[{{"timestamp":1710406801600,"message":"I0314 09:00:01.500000 1 a.go:1] {0}"}},)"
     R"({{"message":"{{\"log\":\"I0314 09:00:06.500000 1 a.go:1] {1}\\n\"}}","timestamp":1710406806600}}]}})"},
    {"CloudWatch pages",
     "{{\n\"events\": [{{\"timestamp\": 1710406801500, \"message\": \"{0}\"}}]\n}}\n"
     "{{\n\"events\": [{{\"timestamp\": 1710406806500, \"message\": \"{1}\"}}]\n}}\n"},
    {"CloudWatch Logs Insights",
     R"({{"results":[[{{"field":"@timestamp","value":"2024-03-14 09:00:06.500"}},{{"field":"@message","value":"{1}"}}],)"
     R"([{{"field":"@timestamp","value":"2024-03-14 09:00:01.500"}},{{"field":"@message","value":"{0}"}}]]}})"},
    {"CloudWatch CSV",
     "@timestamp,@message\n2024-03-14 09:00:06.600,\"{{\"\"log\"\":\"\"I0314 09:00:06.500000 1 a.go:1] "
     "{1}\"\"}}\"\n"
     "2024-03-14 09:00:01.500,\"{0}\nand, a second line\"\n"},
    {"CSV from a spreadsheet", "Line;Time\n{0};2024/03/14 09:00:01,5\n;\n{1};2024/03/14 09:00:06,5\n"},
    {"Loki",
     R"({{"status":"success","data":{{"resultType":"streams","result":[{{"stream":{{"pod":"ca"}},"values":[)"
     R"(["1710406806500000000","{1}"],["1710406801500000000","{0}"]]}}]}}}})"},
    {"logcli",
     "2024-03-14T09:00:06Z {{pod=\"ca\"}} I0314 09:00:06.500000 1 a.go:1] {1}\n"
     "2024-03-14T09:00:01Z {{}}         I0314 09:00:01.500000 1 a.go:1] {0}\n"},
    {"klog JSON with exponents", R"({{"ts":1.7104068015e+09,"msg":"{0}"}}
{{"ts":1.7104068065E12,"msg":"{1}"}}
)"},
    {"an export below a comment",
     "# prod\n\n{{\n\"events\": [{{\"timestamp\": 1710406801500, \"message\": \"{0}\"}},\n"
     "{{\"timestamp\": \"1710406806500\", \"message\": \"{1}\"}}]}}\n"},
    {"a terminal's colours",
     "\x1b[32mca\x1b[0m I0314 09:00:01.500000 1 a.go:1] \x1b[01;31m\x1b[K{0}\x1b[m\x1b[K\n"
     "I0314 09:00:06.500000 1 a.go:1] {1}\x1b[0m\n"},
    {"another tool's prefix",
     "ca-1 ca I0314 09:00:01.500000 1 a.go:1] {0}\nca.log:7:I0314 09:00:06.500000 1 a.go:1] {1}\n"},
};

TEST_CASE("every form gives the same facts at the same times") {
  for (const auto& form : kForms) {
    INFO(std::string(form.first));
    const Logs logs = read_text(
        fmt::format(fmt::runtime(form.second), "Setting asg a size to 4", "Setting asg a size to 12"), 2024);
    CHECK(sizes_in(logs) == std::vector{4, 12});
    CHECK(start_of(logs) == "2024-03-14T09:00:01.5Z");
    CHECK(logs.span() == 5s);
    CHECK(logs.files.at(0).unread == 0);
  }
}

TEST_CASE("lines of one second keep their order, also where the newest comes first") {
  const Logs logs = read_text(
      "2024-03-14 09:00:09 | Setting asg a size to 4\n2024-03-14 09:00:05 | Setting asg a size to 3\n"
      "2024-03-14 09:00:05 | Setting asg a size to 2\n2024-03-14 09:00:01 | Setting asg a size to 1\n");
  CHECK(sizes_in(logs) == std::vector{1, 2, 3, 4});
  CHECK(logs.facts.front().source.line == 4);
}

TEST_CASE("events are read as JSON, as YAML and as each of kubectl's tables") {
  const std::pair<const char*, const char*> forms[] = {
      {"2024-03-14T09:00:00Z",
       R"({"items":[{"count":3,"firstTimestamp":"2024-03-14T09:00:00Z","involvedObject":{"name":"web"},
       "lastTimestamp":"2024-03-14T09:04:00Z","message":"New size: 4; reason: busy","metadata":{"name":"web.1"}}]})"},
      {"2024-03-14T09:00:00Z",
       R"({"items":[{"eventTime":"2024-03-14T09:00:00.000000Z","regarding":{"name":"web"},
       "series":{"count":3,"lastObservedTime":"2024-03-14T09:04:00.000000Z"},"note":"New size: 4; reason: busy"}]})"},
      {"2024-03-14T09:00:00Z",
       "apiVersion: v1\nitems:\n- count: 3\n  firstTimestamp: 2024-03-14T09:00:00Z\n  kind: Event\n"
       "  involvedObject: {name: web}\n  lastTimestamp: 2024-03-14T09:04:00Z\n  message: 'New size: 4; "
       "reason: busy'\n"},
      {"2024-03-14T09:00:00Z",
       "# events\r\nkind: \"Event\"\r\ncount: \"3\"\r\nfirstTimestamp: 2024-03-14T09:00:00Z\r\n"
       "regarding: &web {name: web}\r\ninvolvedObject: *web\r\nlastTimestamp: 2024-03-14T09:04:00Z\r\n"
       "message: 'New size: 4; reason: busy'\r\n...\r\n"},
      {"none",
       "LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n"
       "60s (x3 over 5m)  Normal  SuccessfulRescale  HorizontalPodAutoscaler/web  New size: 4; reason: "
       "busy\n"},
      {"none",
       "Name:   web\nEvents:\n  Normal  SuccessfulRescale  1m (x3 over 5m)  horizontal-pod-autoscaler  New "
       "size: 4; reason: busy\n"},
      {"none",
       "1m 5m 3 web HorizontalPodAutoscaler Normal SuccessfulRescale horizontal-pod-autoscaler New size: 4; "
       "reason: busy"},
  };
  for (const auto& form : forms) {
    INFO(std::string(form.second));
    const Logs logs = read_text(form.second);
    REQUIRE(sizes_in(logs) == std::vector{4, 4});
    CHECK(start_of(logs) == form.first);
    CHECK(logs.span() == 4min);
    CHECK(*logs.facts[0].name == "web");
    CHECK(*logs.facts[0].text == "busy");
    CHECK(logs.facts[0].repeats == 3);
    CHECK(logs.files.at(0).unread == 0);
  }
}

TEST_CASE("in JSON the name and counts of a rescale are fields beside its message") {
  const char* forms[] = {
      R"({"ts":1710406801500.0,"caller":"podautoscaler/horizontal.go:891","msg":"Successfully rescaled","v":0,)"
      R"("HPA":{"name":"web","namespace":"shop"},"currentReplicas":2,"desiredReplicas":4,"reason":"busy"})",
      R"({"jsonPayload":{"HPA":"shop/web","currentReplicas":2,"desiredReplicas":4,)"
      R"("message":"Successfully rescaled","reason":"busy"},"timestamp":"2024-03-14T09:00:01.5Z"})"};
  for (const std::string form : forms) {
    INFO(form);
    const Logs logs = read_text(form + "\n");
    REQUIRE(logs.facts.size() == 1);
    const Fact& fact = logs.facts.front();
    CHECK((*fact.name).ends_with("web"));
    CHECK(fact.before == 2);
    CHECK(fact.size == 4);
    CHECK(*fact.text == "busy");
  }
}

TEST_CASE("a year's end is passed") {
  const std::string text =
      "I1231 23:59:50.000000 1 a.go:1] Setting asg a size to 1\n"
      "I0101 00:00:10.000000 1 a.go:1] Setting asg a size to 2\n";
  CHECK(start_of(read_text(text, 2023)) == "2023-12-31T23:59:50Z");
  CHECK(read_text(text).span() == 20s);
  CHECK(read_text(text).assumptions.size() == 2);

  const Logs dated = read_text(text +
                               "I0101 00:00:11.000000 1 a.go:1] Refreshed ASG list, next refresh after "
                               "2022-01-01 00:01:11.1 +0100 CET m=+60\n");
  CHECK(start_of(dated) == "2021-12-31T22:59:50Z");
  CHECK(dated.assumptions.empty());
}

TEST_CASE("without a date, the year is the latest in which the lines are older than their file") {
  const auto year_if_written = [](std::chrono::sys_days day, const std::string& text) {
    const testing::ScratchFolder folder;
    const std::string path = folder.write("any", text);
    std::filesystem::last_write_time(path, std::chrono::file_clock::from_sys(std::chrono::sys_seconds(day)));
    return start_of(read_logs({{path}})).substr(0, 4);
  };
  const std::chrono::sys_days january = std::chrono::year{2027} / 1 / 10;
  const std::string message = " 12:00:00.0 1 a.go:1] Setting asg a size to 1\n";
  CHECK(year_if_written(january, "I0102" + message) == "2027");
  CHECK(year_if_written(january, "I1225" + message) == "2026");
  CHECK(year_if_written(january, "I1231" + message + "I0101" + message) == "2026");
  CHECK(year_if_written(january, "I0229" + message) == "2024");
  // The last scale-up was nine months earlier.
  CHECK(year_if_written(january,
                        "I0301 12:00:00.0 1 a.go:1] Scale down status: lastScaleUpTime=2021-06-01 10:00:00 "
                        "+0000 UTC m=1\n") == "2022");
}

TEST_CASE("the fields of a structured message count, in any order and in JSON") {
  for (
      const char* line :
      {R"(I0314 09:00:01.0 1 a.go:1] "Waited before sending request" verb="GET" delay="12.5s" logger="a b=c" )"
       R"(URL="https://a/apis/machine.sapcloud.io/v1/namespaces/n/machinesets/s" reason="client-side throttling")",
       R"({"ts":1741942801000,"msg":"Waited before sending request","v":3,"delay":"12.5s","verb":"GET",)"
       R"("reason":"client-side throttling","URL":"https://a/apis/machine.sapcloud.io/v1/namespaces/n/machinesets/s"})"}) {
    const Logs logs = read_text(std::string(line) + "\n");
    CHECK(logs.facts.at(0).length == 12500ms);
    CHECK(*logs.facts.at(0).text == "machinesets");
  }
  for (
      const char* line :
      {R"(I0314 09:00:01.0 1 a.go:1] "Event occurred" object="shop/web" message="New size: 4; reason: cpu")",
       R"({"ts":1741942801000,"msg":"Event occurred","v":0,"object":{"name":"web"},"message":"New size: 4; reason: cpu"})",
       R"(2025-03-14 09:00:01 {"_entry":"New size: 4; reason: cpu","object":"HorizontalPodAutoscaler/web",)"
       R"("firstTimestamp":"2025-03-14T09:00:01Z"})"}) {
    const Logs logs = read_text(std::string(line) + "\n");
    CHECK(logs.facts.at(0).size == 4);
    CHECK(*logs.facts.at(0).name == "web");
  }
  const Logs failed =
      read_text(R"({"ts":1741942801000,"caller":"core/static_autoscaler.go:1","msg":"It broke"})"
                "\n");
  CHECK(failed.facts.at(0).kind == kLoopError);
}

TEST_CASE("the words of a failed activity are taken from the struct that holds them") {
  const Logs logs = read_text(
      "W0314 09:00:01.0 1 a.go:1] ASG a scaling failed with {\n  StatusMessage: \"No capacity.\"\n}\n");
  CHECK(*logs.facts.at(0).text == "No capacity.");
}

TEST_CASE("--tz and --year place only the times that lack them") {
  const char* summer = "I0701 12:00:00.000000 1 a.go:1] Setting asg a size to 1\n";
  CHECK(start_of(read_text(summer, 2024, "Europe/Berlin")) == "2024-07-01T10:00:00Z");
  CHECK(start_of(read_text(summer, 2024, "-03:30")) == "2024-07-01T15:30:00Z");
  CHECK(start_of(read_text(std::string("2021-07-01T12:00:00Z ") + summer, 2024, "+05:00")) ==
        "2021-07-01T12:00:00Z");
  CHECK_THROWS_AS(read_text(summer, 2024, "Mars/Olympus"), InputError);
  CHECK_THROWS_WITH_AS(read_text("I0229 12:00:00.000000 1 a.go:1] Setting asg a size to 1\n", 2023),
                       "2023 has no 29 February", InputError);
}

TEST_CASE("unread lines are counted, and a number that may be cut is not believed") {
  const Logs logs = read_text(
      "I0314 09:00:01.000000 1 a.go:1] ASG a scaling failed with {\n  Cause: \"none\",\n}\nnoise\n" +
      std::string(limits::kLineBytes + 5, 'x') +
      "\nI0314 09:00:02.000000 1 a.go:1] Setting asg a size to 4\n"
      "I0314 09:00:03.000000 1 a.go:1] Setting asg a size to 1");
  CHECK(sizes_in(logs) == std::vector{4});
  CHECK(logs.facts.at(0).source.line == 6);
  CHECK(logs.files.at(0).lines == 7);
  REQUIRE(logs.files.at(0).unread == 3);
  CHECK(logs.unread[0].text == "noise");
  CHECK(logs.unread[2].source.line == 7);
}

TEST_CASE("what comes before a break in JSON or gzip is used") {
  const Logs json =
      read_text(R"({"events":[{"timestamp":1710406801500,"message":"Setting asg a size to 4"},{"timest)");
  CHECK(sizes_in(json) == std::vector{4});
  CHECK(json.files.at(0).unread == 1);

  const std::string whole = testing::read_file("docs/samples/incident/ca.log.gz");
  const Logs half = read_text(whole.substr(0, whole.size() * 3 / 4));
  CHECK(half.files.at(0).lines > 50);
  CHECK(half.assumptions.at(0).find("breaks off") != std::string::npos);
}

TEST_CASE("a file without a readable line is refused, unless it is empty or only lies in a folder") {
  for (const char* text : {"hello\n", "", "{\"a\": 1}\n", "{\n\"a\": [1]\n}\n", "2024-03-14T09:00:01Z\n",
                           "time,value\n2024-03-14 09:00:01,3\n"}) {
    CHECK_THROWS_AS(read_text(text), InputError);
  }
  const testing::ScratchFolder folder;
  const std::string log =
      folder.write("deep/ca", "I0314 09:00:01.000000 1 a.go:1] Setting asg a size to 4\n");
  const std::string notes = folder.write("notes", "hello\n");
  CHECK(read_logs({{log, folder.write("empty", "")}}).facts.size() == 1);
  CHECK(read_logs({{folder.path().string()}}).files.size() == 2);
  CHECK_THROWS_AS(read_logs({{log, notes}}), InputError);
  CHECK_THROWS_AS(read_logs({{log, notes + ".missing"}}), InputError);
}

TEST_CASE("a file that is no log is refused by its cause") {
  const auto refusal = [](std::string_view text) { return testing::refusal_of([&] { read_text(text); }); };
  CHECK(refusal({"I\0\n\0", 4}) == doctest::Contains("not UTF-8 text, nor UTF-16 with a byte-order mark"));
  CHECK(refusal("{\n\"events\": [\n{'a': 1}]}") == doctest::Contains("any:3: the JSON is malformed"));
}

TEST_CASE("exports that overlap tell each thing once") {
  const testing::ScratchFolder folder;
  const std::string line = "I0314 09:00:01.000001 1 a.go:1] Terminating EC2 instance: i-1\n";
  CHECK(read_logs({{folder.write("a", line + line), folder.write("b", line)}}).facts.size() == 1);
}

TEST_CASE("idle loops take no memory") {
  std::string text;
  for (int second = 0; second < 600; ++second) {
    for (const char* message :
         {"Starting main loop", "No unschedulable pods", "Node a-1 is not suitable for removal"}) {
      text += fmt::format("I0314 09:{:02}:{:02}.000000 1 a.go:1] {}\n", second / 60, second % 60, message);
    }
  }
  const Logs logs = read_text(text);
  CHECK(logs.facts.size() == 6);
  CHECK(logs.span() == 599s);
}

TEST_CASE("a plan for several groups is a fact for each") {
  const Logs logs = read_text(
      "I0314 09:00:01.000000 1 a.go:1] Final scale-up plan: [{a 1->2 (max: 6)} {b-1 0->3 (max: 9)}]\n");
  REQUIRE(sizes_in(logs) == std::vector{2, 3});
  CHECK(*logs.facts[1].group == "b-1");
  CHECK(logs.facts[1].max == 9);
}

TEST_CASE("each message is matched by its own words, and found inside JSON") {
  for (const KnownMessage& message : known_messages()) {
    std::string text;
    for (std::string_view form = message.form; !form.empty();) {
      const size_t slot = form.find('<');
      text += form.substr(0, slot);
      if (slot == std::string_view::npos) break;
      text += '7';
      form.remove_prefix(form.find('>', slot) + 1);
    }
    INFO(text);
    Captures captures;
    CHECK(match_message(text, captures) == &message);
    CHECK(may_hold_message("{\"log\":\"" + text + "\"}"));
  }
  CHECK_FALSE(may_hold_message(R"({"log":"Watch close - *v1.Pod total 0 items received"})"));
}

}  // namespace
}  // namespace scalerace::logs
