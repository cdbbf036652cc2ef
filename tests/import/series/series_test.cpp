#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>

#include "import/load.h"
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
    std::vector<std::string> assumed{
        "Time 0 is 2024-03-13T12:55:00Z, the earliest sample of the series files."};
    if (content.find('%') != std::string::npos)
      assumed.emplace_back("For `cpu` in load.csv, 100% is one core.");
    CHECK(texts_of(scenario.assumptions) == assumed);
  }
}

TEST_CASE("times may be offsets, which `start` does not move") {
  for (const char* content : {"t,v\n0,1\n90,2\n", "t,v\n0s,1\n1m30s,2\n", "t,v\n0 ms,1\n1.5 min,2\n"}) {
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
  CHECK(texts_of(scenario.assumptions) ==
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
  const std::string labelled = "t,\"rate{ns=a, pod=web}\",\"rate{ns=b, pod=web}\"\n0,1,2\n";
  CHECK(series_refusal(labelled, ", select: web") == Contains("has 2 series that `web` selects"));
  CHECK(steps_of(labelled, ", select: 'pod=web,ns=b'") == StepSeries{{0s, 2000}});
  CHECK(steps_of("t,ns,pod,v\n0,a,web,1\n0,a,web canary,2\n", ", select: web") == StepSeries{{0s, 1000}});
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
      {"t,v\n2024121408,1\n2024121409,2\n", "load.csv:2: the time `2024121408` is ambiguous"},
      {"t,v\n202412140860,1\n202412140900,2\n", "load.csv:2: `202412140860` is not a time"},
      {"t,v\n141220240800,1\n141220240900,2\n", "load.csv:2: `141220240800` is not a time"},
      {"t;v\n0;1\n1,500;2\n", "load.csv:3: the time `1,500` is ambiguous"},
      {"t;v\n0;1,5\n1.500;2\n", "load.csv:3: the time `1.500` is ambiguous"},
      {"t,v\n0800,1\n0900,2\n", "load.csv:2: the time `0800` is ambiguous"},
      {"elapsed_ms,v\n0,1\n1 500,2\n", "load.csv:3: `1 500` is not a time"},
      {"t (fortnights),v\n0,1\n1,2\n", "load.csv:1: `fortnights` is not a known unit of time"},
      {"time_ms,v\n1710334500,1\n1710334560,2\n", "load.csv:2: the time `1710334500` is ambiguous"},
      {R"([{"metric":{"__name__":"cpu_seconds_total"},"values":[[1,"1"]]}])", "is a counter"},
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
      R"([{"values":[],"metric":{"app":"a"}},{"values":[[1,"2"]],"metric":{"values":"b"}},
          {"metric":{"app":"c"},"values":[[1,"3"]]}])";
  CHECK(steps_of(answer, ", select: b") == StepSeries{{0s, 2000}});
  CHECK(steps_of(answer, ", select: c") == StepSeries{{0s, 3000}});
}

TEST_CASE("only an exact name selects a series, and each scale is its own") {
  const std::string wide = "t,web-1,web,api-gateway\n0,1,2,3\n";
  CHECK(steps_of(wide, ", select: WEB") == StepSeries{{0s, 2000}});
  const Scenario scenario =
      load_with(wide, ", select: api-gateway}, memory: {file: load.csv, select: api-gateway, scale: 2");
  CHECK(scenario.workloads[0].load.memory.total == StepSeries{{0s, 6000}});
  for (const std::string other : {"webhook", "web-canary", "my_web", "web2", "web.canary", "web canary",
                                  "web (canary)", "{pod=web.canary}"}) {
    CHECK(series_refusal("t," + other + ",worker\n0,1,2\n", ", select: web") ==
          Contains(("has no series that `web` selects | Name one with `select`: `" + other + "` and `worker`")
                       .c_str()));
  }
  CHECK(steps_of("t,web_millicores,webhook\n0,500,2\n", ", select: web") == StepSeries{{0s, 500}});
}

TEST_CASE("compact dates are dates") {
  for (const char* rows : {"202412140800,1\n202412140900,2", "20241214080000,1\n20241214090000,2",
                           "20241214T0800,1\n20241214T0900,2", "20241214T080000Z,1\n20241214T100000+0100,2",
                           "20241214-0800,1\n20241214_090000,2", "20241214 08:00,1\n2024-12-14T0900,2",
                           "20241214T08,1\n20241214T09,2", "202412140800.0,1\n202412140900.0,2",
                           "20241214080000000,1\n20241214090000000,2", "date,v\n2024121408,1\n2024121409,2",
                           "Time (UTC+2),v\n202412141000,1\n2024-12-14 09:00Z,2"}) {
    CAPTURE(rows);
    const Scenario scenario = load_with(rows);
    CHECK(scenario.workloads[0].load.cpu.total == StepSeries{{0s, 1000}, {1h, 2000}});
    CHECK(scenario.assumptions.at(0).text.c_str() == Contains("Time 0 is 2024-12-14T08:00:00Z"));
  }
  CHECK(load_with("day,v\n20241231,1\n20250101,2").duration == 24h);
  CHECK(load_with("epoch,v\n2024121408,1\n2024121409,2").duration == 1s);
  CHECK(load_with("t,v\n0,1\n20101020,2").duration == 20'101'020s);
  CHECK(load_with("t,requests\n0,20241214\n60,20241215").duration == 1min);
}

TEST_CASE("the unit in the time column's heading holds") {
  const std::vector<std::pair<std::string, Duration>> headings = {
      {"minute", 30min},    {"t (min)", 30min},   {"Time [h]", 30h},        {"hours", 30h},
      {"elapsed_ms", 30ms}, {"elapsedMs", 30ms},  {"time_s", 30s},          {"Day", 30 * 24h},
      {"t/min", 30min},     {"# minutes", 30min}, {"minute_of_day", 30min}, {"Time in minutes", 30min}};
  for (const auto& [heading, length] : headings) {
    CAPTURE(heading);
    CHECK(steps_of(heading + ",web\n0,1\n30,2\n") == StepSeries{{0s, 1000}, {length, 2000}});
  }
  CHECK(load_with("web,minute\n1,0\n2,30\n").duration == 30min);
  CHECK(load_with("time,web\nmin,cores\n0,1\n30,2\n").duration == 30min);
  CHECK(load_with("elapsed_ms,web\n0,1\n172800000,2\n").duration == 48h);
  CHECK(load_with("timestamp_ms,web\n1710334500000,1\n1710334560000,2\n").duration == 1min);
  CHECK(load_with("minute,web\n1710334500,1\n1710334560,2\n").duration == 1min);
}

// The value of a series of one sample, in thousandths.
int64_t amount_of(const std::string& field, const std::string& heading, const std::string& cell,
                  const std::string& options = "") {
  const ScratchFolder folder;
  folder.write("load.csv", "t," + heading + "\n0," + cell + "\n");
  const std::string series = "{file: load.csv" + options + "}";
  const std::string text = "workloads: [{name: w, load: {" + field + ": " +
                           (field == "external" ? "{q: " + series + "}" : series) + "}}]";
  const Load load = ScenarioSource({.scenario = folder.write("s.yaml", text)}).scenario().workloads[0].load;
  if (field == "external") return load.external.begin()->second.at(0).value;
  return (field == "cpu" ? load.cpu : load.memory).total.at(0).value;
}

TEST_CASE("the unit in a series' heading holds, once") {
  constexpr int64_t kMebibyte = int64_t{1000} << 20;
  for (const char* heading :
       {"web (MiB)", "web[Mi]", "memory_mib", "memoryMiB", "web MiB", "MiB", "web (in MiB)", "web (avg MiB)",
        "web (MiB) avg", "memory MiB used", "web_mib_used", "MiB used", "memoryMiBUsed", "web_mib (prod)",
        "mebibytes", "web（MiB）", "web\xc2\xa0MiB"}) {
    CAPTURE(heading);
    CHECK(amount_of("memory", heading, "500") == 500 * kMebibyte);
  }
  for (const char* heading : {"cpu (millicores)", "web (m)", "cpu_m", "web-mcpu", "web [mCPU]"}) {
    CAPTURE(heading);
    CHECK(amount_of("cpu", heading, "500") == 500);
  }
  for (const char* name : {"pool-m", "shop-gb", "cpu_min", "web-core", "api-ms", "b", "sum(rate(x[5m]))",
                           "web-us", "gb-shop", "rate(cpu_seconds_total[5m])", "{pod=a_mb_1}", "memoryMAX"}) {
    CAPTURE(name);
    CHECK(amount_of("cpu", name, "2") == 2000);
    CHECK(amount_of("memory", name, "2000000") == 2'000'000'000);
  }
  CHECK(amount_of("memory", "web [GB]", "2") == 2'000'000'000'000);
  CHECK(amount_of("memory", "web", "2 mib") == 2 * kMebibyte);
  CHECK(amount_of("memory", "web (MiB)", "2 GiB") == 2048 * kMebibyte);
  CHECK(amount_of("memory", "web (MiB)", "2 K") == 2000 * kMebibyte);
  CHECK(amount_of("memory", "web (MiB)", "500", ", scale: 1Mi") == 500 * kMebibyte);
  CHECK(amount_of("memory", "web (MiB)", "500", ", scale: 2") == 1000 * kMebibyte);
  CHECK(amount_of("cpu", "cpu (%)", "50", ", scale: 0.04") == 2000);
  CHECK(amount_of("cpu", "web (req/s)", "50", ", scale: 0.02") == 1000);
  CHECK(amount_of("external", "latency (ms)", "250") == 250);
  CHECK(amount_of("external", "latency_ms", "250") == 250'000);
}

TEST_CASE("a unit that does not suit the field is refused, and an unknown one is reported") {
  for (const char* content :
       {"t,web (MiB)\n0,1", "t,cpu %\n0,1", "t,%\n0,1", "t,cpu_percent\n0,1", "t,CPUUtilization\n0,50",
        "t,CPUUtilization (Average)\n0,50", "t,cpu_pct_avg\n0,50", "t,web (req/s)\n0,1", "t,web\n0,1 GiB",
        "t,web\n0,2 K req/s", "t,web\n0,2 jiffies",
        R"([{"metric":{"__name__":"rss_bytes"},"values":[[1,"1"]]}])"}) {
    CAPTURE(content);
    CHECK(series_refusal(content) == Contains("which cannot be read as cores"));
  }
  CHECK(load_with("t,web (jiffies)\n0,1").warnings.at(0).text.c_str() ==
        Contains("`jiffies` is not a known unit"));
  CHECK(load_with("t,web (prod)\n0,1", ", scale: 1").warnings.empty());
}

TEST_CASE("memory without a unit must reach 1 MiB") {
  for (const char* heading : {"web", "web (MiBs)"}) {
    CHECK(refusal_of([&] { amount_of("memory", heading, "500"); }) == Contains("never reaches 1 MiB"));
    CHECK(amount_of("memory", heading, "500", ", scale: 1") == 500'000);
  }
  CHECK(amount_of("memory", "web (bytes)", "500") == 500'000);
}

TEST_CASE("seconds under an unknown time heading are an assumption") {
  CHECK(load_with("Minuten,web\n0,1\n30,2\n").assumptions.at(0).text.c_str() ==
        Contains("under `Minuten` are read as seconds"));
  CHECK(load_with("Minuten,web\n0m,1\n30m,2\n").assumptions.empty());
}

TEST_CASE("an unknown zone is refused only where it changes the result") {
  const std::string rows = ",web\n2024-01-01 00:00,1\n2024-01-01 02:00,2\n";
  const std::string start = "start: 2024-01-01T00:00:00Z";
  for (const std::string heading : {"Time (CET)", "time_cet", "Time (Europe/Berlin)"}) {
    CHECK(load_with(heading + rows).warnings.empty());
    CHECK(series_refusal(heading + rows, "", start) == Contains("is not a known time zone"));
  }
  CHECK(load_with("Time (CET),web\n2024-01-01 02:00+01:00,1\n2024-01-01 03:00+01:00,1", "", start).duration ==
        2h);
  const ScratchFolder folder;
  folder.write("a.csv", "Time (CET)" + rows);
  folder.write("b.csv", "Time" + rows);
  const LoadRequest both{
      .scenario = folder.write(
          "s.yaml", "workloads: [{name: w, replicas: {file: a.csv}, load: {cpu: {file: b.csv}}}]")};
  CHECK(refusal_of([&] { ScenarioSource(both).scenario(); }) ==
        Contains("a.csv:1: `CET` is not a known time zone"));
}

TEST_CASE("an infinity is a gap, however it is spelled") {
  for (const std::string cell : {"∞", "-∞", "+Inf", "-inf", "Infinity"}) {
    const Scenario scenario = load_with("t,v\n0,1\n60," + cell + "\n120,2\n");
    CHECK(scenario.workloads[0].load.cpu.total == StepSeries{{0s, 1000}, {2min, 2000}});
    CHECK(scenario.assumptions.at(0).text.c_str() == Contains("1 gap"));
  }
}

TEST_CASE("Prometheus' warnings are in the report") {
  const Scenario scenario =
      load_with(R"({"warnings":["partial response"],"data":{"result":[{"values":[[1,"4"],[61,"2"]]}]}})");
  CHECK(scenario.warnings.at(0).text.c_str() == Contains("`partial response`"));
  CHECK(scenario.assumptions.at(0).text == scenario.warnings.at(0).text);
}

TEST_CASE("measurements must cover half of the run, while steps at offsets may be short") {
  const auto beside_longer = [](const std::string& values) {
    return R"([{"metric":{"c":"web"},"values":[)" + values +
           R"(]},{"metric":{},"values":[[0,"1"],[36000,"1"]]}])";
  };
  for (const char* values : {R"([0,"4"],[60,"4"],[120,"8"])", R"([35880,"4"],[35940,"4"],[36000,"8"])",
                             R"([0,"4"],[60,"4"],[36000,"8"])"}) {
    CHECK(series_refusal(beside_longer(values), ", select: web") == Contains("of the run's 10h"));
    CHECK(load_with(beside_longer(values), ", select: web, hold: true").duration == 10h);
  }
  const std::string measured = "2024-01-01 00:00,1\n2024-01-01 00:05,2\n";
  CHECK(load_with(measured, "", "duration: 20m").assumptions.back().text.c_str() ==
        Contains("(from 0s to 5m)"));
  CHECK(series_refusal(measured, "", "duration: 21m") == Contains("covers only 10m of the run's 21m"));
  CHECK(series_refusal(measured, "", "start: 2023-12-31T00:00:00Z\nduration: 1h") ==
        Contains("covers only 0s"));
  CHECK(load_with(measured + "2024-01-01 00:10,3\n2024-01-01 10:00,1\n").duration == 10h);
  CHECK(steps_of("t,v\n0s,1\n5m,2\n", "", "duration: 10h") == StepSeries{{0s, 1000}, {5min, 2000}});
}

TEST_CASE("a series of 14 days, with some samples missing") {
  std::string samples = "timestamp,value\n";
  for (int minute = 0; minute <= 14 * 24 * 60 + 35; minute += 5) {
    if (minute % 2500 == 1000) continue;
    samples += fmt::format("2024-04-{:02} {:02}:{:02}:00,{}.0\n", 10 + minute / 1440, minute / 60 % 24,
                           minute % 60, 94 + minute % 37);
  }
  const Scenario scenario = load_with(samples);
  CHECK(scenario.duration == 24h * 14 + 35min);
  CHECK(scenario.workloads[0].load.cpu.total.front().value == 94'000);
  CHECK(scenario.assumptions.back().text.c_str() == Contains("8 gaps, up to 10m"));
}

}  // namespace
}  // namespace scalerace::testing
