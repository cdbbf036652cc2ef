#include "import/series/time_heading.h"

#include "import/series/time_cell.h"
#include "import/series/units.h"
#include "input/parse.h"
#include "input/text.h"

namespace scalerace::series {
namespace {

constexpr std::string_view kBetweenWords = " _-.,/()[]";

// In lower case, with `elapsedMs` as two words.
std::string spaced_words(std::string_view text) {
  std::string words;
  for (const char letter : text) {
    if (letter >= 'A' && letter <= 'Z' && !words.empty() && words.back() >= 'a') words += ' ';
    words += letter;
  }
  return lower_case(words);
}

// The first unit counts, as in `minute_of_day` or `hours since start`.
std::optional<double> seconds_in(const std::vector<std::string_view>& words) {
  for (const std::string_view word : words) {
    if (word == "m") return 60;
    if (const Unit unit = unit_named(word); unit.kind == Unit::Kind::kTime) return unit.factor;
  }
  return std::nullopt;
}

bool names_zone(std::string_view word) {
  return is_one_of(word, {"local", "cet", "cest", "eet", "eest", "bst", "est", "edt", "cst", "cdt", "mst",
                          "mdt", "pst", "pdt", "ist", "jst", "aest"});
}

std::string_view in_last_brackets(std::string_view text) {
  const size_t open = text.find_last_of("([");
  if (open == std::string_view::npos) return {};
  return trimmed(text.substr(open + 1, text.find_first_of(")]", open) - open - 1));
}

}  // namespace

TimeHeading parse_time_heading(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::string spaced = spaced_words(text);
  const std::string_view bracket = in_last_brackets(lower);
  const std::vector<std::string_view> words = tokens_of(spaced, kBetweenWords);
  TimeHeading heading{.seconds = seconds_in(tokens_of(bracket, " ,")),
                      .says_epoch = contains_any(lower, {"epoch", "unix"})};
  if (contains(lower, "yy")) return {.says_date = true};
  const size_t utc = std::min(lower.find("utc"), lower.find("gmt"));
  const std::string_view zone_text =
      utc == std::string::npos ? bracket
                               : std::string_view(lower).substr(utc, lower.find_first_of(")]", utc) - utc);
  const std::optional<Duration> zone = zone_offset(zone_text);
  heading.zone = zone.value_or(0s);
  if (!heading.seconds && !zone && !contains_any(bracket, {"epoch", "unix", "iso", "rfc"}))
    heading.unknown = in_last_brackets(text);
  if (!heading.seconds) heading.seconds = seconds_in(words);
  for (const std::string_view word : words) {
    if (!heading.seconds && is_one_of(word, {"month", "months", "year", "years", "tick", "ticks", "hhmm"})) {
      heading.unknown = word;
    }
    if (heading.unknown.empty() && utc == std::string::npos && names_zone(word)) heading.unknown = word;
  }
  heading.says_date = !heading.says_epoch && (contains(lower, "date") || heading.seconds >= 3600);
  return heading;
}

int time_heading_rank(std::string_view text) {
  constexpr size_t kLongestHeading = 64;
  if (text.empty() || text.size() > kLongestHeading || is_digit(text.front())) return 0;
  const Heading heading = parse_heading(text);
  const auto names_time = [](std::string_view name) {
    return is_one_of(lower_case(name), {"time", "timestamp", "ts", "date", "datetime", "epoch", "seconds"});
  };
  const bool has_time_unit = heading.unit && heading.unit->kind == Unit::Kind::kTime;
  if (names_time(text) || (names_time(heading.stem) && (has_time_unit || heading.in_brackets))) return 2;
  return has_time_unit && is_one_of(lower_case(heading.stem), {"", "t", "elapsed", "offset"}) ? 1 : 0;
}

}  // namespace scalerace::series
