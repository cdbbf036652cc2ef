#include <doctest/doctest.h>

#include <filesystem>

#include "scenarios/import/load.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace scalerace::testing {
namespace {

using doctest::Contains;

Scenario load_with(const std::string& content, const std::string& options = "",
                   const std::string& more = "") {
  const ScratchFolder folder;
  folder.write("load.csv", content);
  const std::string scenario =
      "workloads: [{name: w, load: {cpu: {file: load.csv" + options + "}}}]\n" + more;
  return ScenarioSource({.scenario = folder.write("s.yaml", scenario)}).scenario();
}

StepSeries steps_of(const std::string& content, const std::string& options = "",
                    const std::string& more = "") {
  return load_with(content, options, more).workloads[0].load.cpu.total;
}

doctest::String series_refusal(const std::string& content, const std::string& options = "",
                               const std::string& more = "") {
  return refusal_of([&] { load_with(content, options, more); });
}

TEST_CASE("a series reads alike however it was saved") {
  const std::string clean = "time,cpu\n2024-03-13 12:55:00,0.5\n2024-03-13 13:00:00,1250\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) utf16 += {letter, '\0'};
  const std::vector<std::string> variants = {
      clean,
      utf16,
      "\xef\xbb\xbfsep=;\r\nTime;cpu\r\n\r\n13.03.2024 12:55;0,5\r\n;\r\n13.03.2024 13:00;1.250\r\n",
      "CPU, 2024-03-13\n\nat\tv\t\n2024-03-13T12:55:00Z\t500m\t\n2024-03-13T14:00:00.0+01:00\t1.25 K\t\n",
      "1710334500,0.5\n1710334800,1.25e3",
      "# cpu\r\"time\",\"two\nlines\"\r\"1710334500\", \"0.5\"\r1710334800,\"1250\"\r",
      "cpu,timestamp\n1250,1710334800000\n.5,1710334500000\n",
      ",time,cpu\n0,3/13/24 12:55 PM,50%\n1,3/13/24 1:00 PM,\"1,250.0 cores\"\n",
      "date,time,cpu\n13/03/2024,12:55,0.5\n13/03/2024,13:00,1250\n",
      "time,cpu\n\"Mar 13, 2024 12:55:00 UTC\",0.5\n13-Mar-2024 13:00,1 250\n",
      "Series;Time;Value\nweb;2024-03-13T12:55:00Z;0.5\nweb;2024-03-13T13:00:00Z;1250\n",
      R"({"status":"success","data":{"resultType":"matrix","result":[{"metric":{},"values":[[1710334500,"0.5"],[1710334800,"1250"]]}]}})",
  };
  for (const std::string& content : variants) {
    CAPTURE(content);
    const Scenario scenario = load_with(content);
    CHECK(scenario.workloads[0].load.cpu.total == StepSeries{{0s, 500}, {5min, 1'250'000}});
    CHECK(scenario.duration == 5min);
    CHECK(
        scenario.assumptions ==
        std::vector<std::string>{"Time 0 is 2024-03-13T12:55:00Z, the earliest sample of the series files."});
  }
}

TEST_CASE("times may be offsets, which `start` does not move") {
  for (const char* content : {"t,v\n0,1\n90,2\n", "t,v\n0s,1\n1m30s,2\n"}) {
    CHECK(steps_of(content, "", "start: 2024-01-01T00:00:00Z") == StepSeries{{0s, 1000}, {90s, 2000}});
  }
}

TEST_CASE("time 0 is `start`, where the last earlier value holds") {
  const std::string content = "2024-01-01 00:00,1\n2024-01-01 00:05,2\n2024-01-01 00:10,3\n";
  CHECK(steps_of(content, "", "start: 2024-01-01T00:07:00Z") == StepSeries{{0s, 2000}, {3min, 3000}});
  CHECK(series_refusal(content, "", "start: 2025-01-01T00:00:00Z") == Contains("has no value"));
}

TEST_CASE("several files share one axis, for load, replicas and observed alike") {
  const ScratchFolder folder;
  folder.write("data/a.csv", "2024-01-01 00:05,2\n2024-01-01 00:20,4\n");
  folder.write("data/b.csv", "2024-01-01 00:00,100\n2024-01-01 00:10,200\n");
  const Scenario scenario = ScenarioSource({.scenario = folder.write("s.yaml", R"(
workloads: [{name: w, replicas: {file: data/a.csv}, load: {memory: {file: data/b.csv, scale: 1Mi}}}]
observed: {series: {workloads.w.readyPods: {file: data/a.csv}}})")})
                                .scenario();
  CHECK(scenario.duration == 20min);
  CHECK(scenario.workloads[0].replicas == 2);
  CHECK(scenario.events.at(0).at == 20min);
  CHECK(scenario.workloads[0].load.memory.total.at(1) == Step{10min, Quantity::whole(200 << 20).milli});
  CHECK(scenario.observed->series.at(0).steps == StepSeries{{5min, 2}, {20min, 4}});
}

TEST_CASE("a gap holds the last value and is reported") {
  const Scenario scenario = load_with("t,v\n0,1\n60,\n120,NaN\n180,2\n240,2\n360,3\n");
  CHECK(scenario.workloads[0].load.cpu.total == StepSeries{{0s, 1000}, {3min, 2000}, {6min, 3000}});
  CHECK(scenario.assumptions ==
        std::vector<std::string>{"The last value holds across each gap in load.csv (2 gaps, up to 3m)."});
}

TEST_CASE("one of several series must be selected") {
  const std::string wide =
      "Time,\"{pod=\"\"web\"\"}\",\"{pod=\"\"web-canary\"\"}\",broken\n0,1,2,3\n60,1,2,x\n";
  CHECK(steps_of(wide, ", select: web") == StepSeries{{0s, 1000}});
  CHECK(steps_of(wide, ", select: pod=web-canary") == StepSeries{{0s, 2000}});
  CHECK(series_refusal(wide) ==
        Contains("s.yaml:1: `load.csv` holds 3 series | Name one with `select`: `{pod=\"web\"}`"));
  CHECK(series_refusal(wide, ", select: api") == Contains("has no series that `api` selects"));
  CHECK(series_refusal(wide, ", select: pod") == Contains("has 2 series that `pod` selects"));
  CHECK(series_refusal(wide, ", select: broken") == Contains("load.csv:3: `x` is not a number"));
  CHECK(steps_of("Series,Time,Value\na,0,1\nb,0,2\n", ", select: b") == StepSeries{{0s, 2000}});
  CHECK(steps_of(R"([{"metric":{"app":"a"},"values":[[1,"1"]]},{"metric":{"app":"b"},"values":[[1,"2"]]}])",
                 ", select: b") == StepSeries{{0s, 2000}});
}

TEST_CASE("what is ambiguous or wrong is refused at its line") {
  const std::vector<std::pair<const char*, const char*>> rows = {
      {"t,v\n01/02/2024 10:00,1\n01/02/2024 11:00,2\n",
       "load.csv:2: the date `01/02/2024 10:00` is ambiguous"},
      {"t,v\n13/02/2024,1\n02/14/2024,2\n", "load.csv:3: some dates have the day first"},
      {"t,v\n45292.5,1\n45292.6,2\n", "load.csv:2: the time `45292.5` is ambiguous"},
      {"t;v\n0;1,234\n60;2,345\n", "load.csv:2: `1,234` is ambiguous"},
      {"t;v\n0;1,5\n60;2.5\n", "load.csv:3: `2.5` has another decimal mark"},
      {"t,v\n0,1,5\n60,2,5\n", "load.csv:2: the row has more cells"},
      {"t,v\n0,1 rps\n60,2 rpm\n", "load.csv:3: `2 rpm` has another unit"},
      {"t,v\n0,1\n0,2\n", "load.csv:3: this time has another value on line 2"},
      {"t,v\n0,1\n60,-2\n", "load.csv:3: the value -2, once scaled, is negative"},
      {"t,v\n0,1\n60,1e300\n", "above the limit"},
      {"time,v\n2024-02-30,1\n2024-03-01,1\n", "load.csv:2: `2024-02-30` is not a time"},
      {"time,v\n2024-03-01,1\n2024-03-02,1\nTotal,2\n", "load.csv:4: `Total` is not a time"},
      {"time,v\n", "no rows of a time and a number"},
      {"", "no rows of a time and a number"},
      {R"({"status":"error","error":"bad query"})", "Prometheus answered with an error: `bad query`"},
      {R"({"data":{"result":[]}})", "the query matched no series"},
      {R"({"data":{"result":[{"value":[1,"1"]}]}})", "instant query"},
  };
  for (const auto& [content, message] : rows) CHECK(series_refusal(content) == Contains(message));
}

TEST_CASE("Prometheus' samples go to their own series, wherever its labels stand") {
  const std::string answer =
      R"([{"values":[],"metric":{"app":"a"}},{"values":&v [[1,"2"]],"metric":{"values":"b"}},
                                 {"metric":{"app":"c"},"values":[[1,"3"]]},{"metric":{"app":"d"},"values":*v}])";
  CHECK(steps_of(answer, ", select: b") == StepSeries{{0s, 2000}});
  CHECK(steps_of(answer, ", select: c") == StepSeries{{0s, 3000}});
  CHECK(steps_of(answer, ", select: d") == StepSeries{{0s, 2000}});
}

TEST_CASE("a part of a name selects only where no whole word does, and each scale is its own") {
  const std::string wide = "t,web-1,my web,api-gateway\n0,1,2,3\n";
  CHECK(steps_of(wide, ", select: WEB") == StepSeries{{0s, 2000}});
  CHECK(steps_of(wide, ", select: gate") == StepSeries{{0s, 3000}});
  const Scenario scenario =
      load_with(wide, ", select: gate}, memory: {file: load.csv, select: gate, scale: 2");
  CHECK(scenario.workloads[0].load.memory.total == StepSeries{{0s, 6000}});
}

TEST_CASE("a public series of 14 days" * doctest::skip(!std::filesystem::exists("../shared/files/public"))) {
  const Scenario scenario = load_with(read_file("../shared/files/public/elb-request-count.csv"));
  CHECK(scenario.duration == 24h * 14 + 35min);
  CHECK(scenario.workloads[0].load.cpu.total.front().value == 94'000);
  CHECK(scenario.assumptions.back().c_str() == Contains("8 gaps, up to 10m"));
}

}  // namespace
}  // namespace scalerace::testing
