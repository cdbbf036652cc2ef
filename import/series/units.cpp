#include "import/series/units.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "input/text.h"

namespace scalerace::series {
namespace {

using Kind = Unit::Kind;

struct Spellings {
  std::string_view names;
  Kind kind = Kind::kUnknown;
  double factor = 1;
};

constexpr double kKi = 1024;

// Kubernetes' suffixes, those that Grafana formats values with, and those that people write in headings.
// A name in lower case matches in any case.
constexpr auto kSpellings = std::to_array<Spellings>({
    {"n", Kind::kMultiple, 1e-9},
    {"u", Kind::kMultiple, 1e-6},
    {"m milli", Kind::kMultiple, 1e-3},
    {"k thousands", Kind::kMultiple, 1e3},
    {"M Mil millions", Kind::kMultiple, 1e6},
    {"G Bil", Kind::kMultiple, 1e9},
    {"T", Kind::kMultiple, 1e12},
    {"b byte bytes", Kind::kBytes},
    {"kb kbytes kilobyte kilobytes Ko", Kind::kBytes, 1e3},
    {"mb mbytes megabyte megabytes Mo", Kind::kBytes, 1e6},
    {"gb gbytes gigabyte gigabytes Go", Kind::kBytes, 1e9},
    {"tb terabyte terabytes", Kind::kBytes, 1e12},
    {"ki kib kibibyte kibibytes", Kind::kBytes, kKi},
    {"mi mib mebibyte mebibytes", Kind::kBytes, kKi* kKi},
    {"gi gib gibibyte gibibytes", Kind::kBytes, kKi* kKi* kKi},
    {"ti tib tebibyte tebibytes", Kind::kBytes, kKi* kKi* kKi* kKi},
    {"core cores cpu cpus vcpu vcpus", Kind::kCores},
    {"mcpu mcore mcores millicore millicores millicpu millicpus milli-cores milli-cpu", Kind::kCores, 1e-3},
    {"ucores microcores", Kind::kCores, 1e-6},
    {"ncores nanocore nanocores", Kind::kCores, 1e-9},
    {"count pod pods replica replicas node nodes instances machines", Kind::kCount},
    {"% pct percent percentage", Kind::kPercent, 0.01},
    {"ns nsec nanos nanosecond nanoseconds", Kind::kTime, 1e-9},
    {"us µs μs usec micros microsecond microseconds", Kind::kTime, 1e-6},
    {"ms msec msecs millis millisecond milliseconds", Kind::kTime, 1e-3},
    {"s sec secs second seconds", Kind::kTime},
    {"min mins minute minutes", Kind::kTime, 60},
    {"h hr hrs hour hours", Kind::kTime, 3600},
    {"d day days", Kind::kTime, 86'400},
    {"week weeks", Kind::kTime, 604'800},
    {"rps qps tps rpm iops bit bits kbit mbit gbit bps kbps mbps gbps", Kind::kOther},
});

const Spellings* find_spelling(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Spellings*> all;
    for (const Spellings& entry : kSpellings) {
      for (const std::string_view one : tokens_of(entry.names, " ")) all[one] = &entry;
    }
    return all;
  }();
  auto found = by_name.find(name);
  if (found == by_name.end()) found = by_name.find(lower_case(name));
  return found != by_name.end() ? found->second : nullptr;
}

bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }

// Whether the end of a heading is its unit, and not a part of a name such as `pool-b`, `shop-gb` or
// `cpu_min`.
bool ends_with_unit(std::string_view stem, char separator, const Unit& unit) {
  const std::string word = lower_case(unit.name);
  const std::string before = lower_case(stem);
  const auto follows = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view one) { return before.ends_with(one); });
  };
  if (unit.kind == Kind::kUnknown || unit.kind == Kind::kCount || word == "cpu") return false;
  if (before == "t" || follows({"time", "timestamp", "elapsed", "offset"})) return true;
  if (is_one_of(word, {"min", "day", "hour", "week", "us"})) return false;
  if (word == "%" || follows({"cpu", "mem", "memory", "ram", "rss", "usage", " in", "_in"})) return true;
  if (is_one_of(word, {"core", "go", "ko", "mo", "bit"})) return false;
  return word.size() >= (separator == '-' ? 3 : 2);
}

// Brackets that follow a name at once are a query's, as in `sum(rate(x[5m]))`, unless they hold a unit.
std::optional<Heading> bracketed_unit(std::string_view text) {
  if (!text.ends_with(')') && !text.ends_with(']')) return std::nullopt;
  const size_t open = text.rfind(text.back() == ')' ? '(' : '[');
  if (open == std::string_view::npos) return std::nullopt;
  const std::string_view stem = trimmed(text.substr(0, open));
  std::string_view inside = trimmed(text.substr(open + 1, text.size() - open - 2));
  take(inside, "in ");
  Unit unit = unit_named(inside);
  for (const std::string_view word : tokens_of(inside, " ,;")) {
    if (unit.kind != Kind::kUnknown) break;
    if (Unit part = unit_named(word); part.kind != Kind::kUnknown) unit = std::move(part);
  }
  // `by (pod)` is a query's too.
  if (inside.empty() || stem.ends_with(" by") || is_one_of(unit.name, {"pod", "node", "cpu"}))
    return std::nullopt;
  if (unit.kind == Kind::kUnknown && stem.size() == open) return std::nullopt;
  return Heading{std::string(stem), std::move(unit), true};
}

std::optional<Heading> trailing_unit(std::string_view text) {
  constexpr size_t kLongestUnit = 16;
  for (size_t at = text.size() - std::min(text.size() - 1, kLongestUnit); at < text.size(); ++at) {
    const char separator = text[at - 1];
    const bool is_separated = contains(" _-./:", {&separator, 1});
    if (!is_separated && text[at] != '%' && !(is_lower(separator) && is_upper(text[at]))) continue;
    // A space may stand inside a unit only in brackets.
    if (contains(text.substr(at), " ")) continue;
    const std::string_view stem = trimmed(text.substr(0, is_separated ? at - 1 : at));
    Unit unit = unit_named(text.substr(at));
    if (ends_with_unit(stem, separator, unit)) return Heading{std::string(stem), std::move(unit)};
  }
  return std::nullopt;
}

std::optional<Heading> unit_at_end(std::string_view text) {
  if (std::optional<Heading> heading = bracketed_unit(text)) return heading;
  // A short word alone is a name: `a`, `b`, `min`.
  Unit whole = unit_named(text);
  const bool is_name = whole.kind == Kind::kUnknown || whole.kind == Kind::kCount || text.size() < 2 ||
                       contains(text, " ") || is_one_of(lower_case(text), {"cpu", "core", "min", "go", "us"});
  if (!is_name || text == "%") return Heading{{}, std::move(whole)};
  return trailing_unit(text);
}

// A unit that other words follow, as in `web (GiB) avg` or `web_mb_used`. A time there is part of a name,
// as in `cpu_seconds_total`, and so is all that stands in labels.
std::optional<Heading> inner_unit(std::string_view text) {
  constexpr size_t kLongestSearched = 200;
  const size_t searched = std::min({text.find_first_of("{="), text.size(), kLongestSearched});
  for (size_t end = searched; end-- > 1;) {
    const std::string_view front = text.substr(0, end);
    const bool is_separated = contains(" _-.,:([", text.substr(end, 1));
    if (!is_separated && !is_upper(text[end])) continue;
    std::optional<Heading> heading = unit_at_end(front);
    if (!heading || heading->unit->kind == Kind::kUnknown || heading->unit->kind == Kind::kTime) continue;
    // A short word at the front is a name, as in `gb-shop`. One letter before a capital begins a word.
    const size_t shortest = heading->stem.empty() && text[end] == '-' ? 4 : (is_separated ? 1 : 2);
    if (heading->unit->name.size() < shortest) continue;
    heading->stem = trimmed(heading->stem.append(text.substr(end)));
    return heading;
  }
  return std::nullopt;
}

}  // namespace

Unit unit_named(std::string_view name) {
  if (const Spellings* known = find_spelling(name)) return {std::string(name), known->kind, known->factor};
  // A rate keeps the factor of what it counts, as in `MiB/s` or `K req/s`.
  const Spellings* per = contains(name, "/") ? find_spelling(after_last(name, '/')) : nullptr;
  const bool is_rate = per != nullptr && per->kind == Kind::kTime;
  const auto [word, rest] = cut(name.substr(0, name.find('/')), ' ');
  const Spellings* first = find_spelling(word);
  if (is_rate) return {std::string(name), Kind::kOther, first != nullptr ? first->factor : 1};
  const Spellings* second =
      first != nullptr && first->kind == Kind::kMultiple ? find_spelling(rest) : nullptr;
  if (second != nullptr) return {std::string(name), second->kind, first->factor * second->factor};
  return {std::string(name)};
}

std::string plain_heading(std::string_view text) {
  constexpr auto kPlain = std::to_array<std::pair<std::string_view, char>>({{"（", '('},
                                                                            {"）", ')'},
                                                                            {"［", '['},
                                                                            {"］", ']'},
                                                                            {"％", '%'},
                                                                            {"\u00a0", ' '},
                                                                            {"\u202f", ' '},
                                                                            {"\u3000", ' '}});
  std::string plain;
  while (!text.empty()) {
    const auto* wide =
        static_cast<signed char>(text.front()) >= 0
            ? kPlain.end()
            : std::ranges::find_if(kPlain, [&](const auto& one) { return text.starts_with(one.first); });
    plain += wide != kPlain.end() ? wide->second : text.front();
    text.remove_prefix(wide != kPlain.end() ? wide->first.size() : 1);
  }
  return std::string(trimmed(plain));
}

Heading parse_heading(std::string_view written) {
  const std::string text = plain_heading(written);
  if (text.empty()) return {};
  const Heading heading = unit_at_end(text).value_or(Heading{text});
  if (heading.unit && heading.unit->kind != Kind::kUnknown) return heading;
  if (std::optional<Heading> inner = inner_unit(text)) return *std::move(inner);
  // CloudWatch's `CPUUtilization` and its like are percentages.
  if (contains_any(lower_case(cut(text, '{').first), {"utilization", "utilisation"}))
    return {text, unit_named("%")};
  return heading;
}

}  // namespace scalerace::series
