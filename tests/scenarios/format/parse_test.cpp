#include "input/text.h"

#include <doctest/doctest.h>

#include <array>

#include "input/suggest.h"

namespace scalerace {
namespace {

TEST_CASE("comparisons take numbers and durations") {
  CHECK(to_string(parse_comparison(">= 3", {})) == ">= 3");
  CHECK(to_string(parse_comparison("<2m", {})) == "< 120");
  CHECK(to_string(parse_comparison("0.5", {})) == "== 0.5");
  CHECK(parse_requirement(" pendingP99<=90s", {}).first.metric == Metric::kPendingP99);
  for (const char* bad : {"", ">", "=> 3", "< soon", "< nan"})
    CHECK_THROWS_AS(parse_comparison(bad, {}), InputError);
  CHECK_THROWS_AS(parse_requirement("pending < 1", {}), InputError);
}

TEST_CASE("a duration counts in its metric's unit, and is refused for a count") {
  CHECK(parse_requirement("nodeHours < 90m", {}).second.value == 1.5);
  CHECK(parse_requirement("overloadSeconds < 90m", {}).second.value == 5400);
  CHECK(parse_requirement("evictions == 0", {}).second.value == 0);
  CHECK_THROWS_AS(parse_requirement("evictions < 2m", {}), InputError);
}

TEST_CASE("an override splits at its first equals sign") {
  const Override change = parse_override("a.b=x=y");
  CHECK(change.path == "a.b");
  CHECK(change.value == "x=y");
  CHECK_THROWS_AS(parse_override("a.b"), InputError);
}

TEST_CASE("RFC 3339 times") {
  const auto again = [](const char* text) { return format_rfc3339(parse_rfc3339(text).value()); };
  CHECK(again("2024-12-14T21:39:00Z") == "2024-12-14T21:39:00Z");
  CHECK(again("2024-12-14 22:39:00.250+01:00") == "2024-12-14T21:39:00.25Z");
  CHECK(again("2024-12-14T16:09:10.123456789-0530") == "2024-12-14T21:39:10.123456Z");
  for (const char* bad : {"", "2024-12-14", "2024-02-30T00:00:00Z", "2024-12-14T21:39:00Zx", "21:39:00",
                          "2024-12-14T21:39Z", "2024-12-14T21:-1:00Z"}) {
    CHECK_FALSE(parse_rfc3339(bad));
  }
}

TEST_CASE("a near name is suggested, and a far one is not") {
  const std::array known{"bootTime", "min", "max", "scale-down-unneeded-time"};
  CHECK(nearest_name("boot_time", known) == "bootTime");
  CHECK(nearest_name("mni", known) == "min");
  CHECK(nearest_name("scaleDownUneededTime", known) == "scale-down-unneeded-time");
  CHECK_FALSE(nearest_name("colour", known));
  CHECK(suggest_name("maxSize", known) == "Did you mean `max`?");
}

TEST_CASE("users' text in a message cannot steer a terminal") {
  CHECK(backticked("a\x1b[2J\n") == "`a\\x1b[2J\\x0a`");
}

}  // namespace
}  // namespace scalerace
