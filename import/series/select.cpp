#include "import/series/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

#include "input/parse.h"
#include "input/suggest.h"
#include "input/text.h"
#include "input/words.h"

namespace scalerace::series {
namespace {

enum class Fit { kNone, kWords, kWhole };

struct Best {
  Fit fit = Fit::kNone;
  std::vector<size_t> series;
};

std::string comparable(std::string name) {
  std::erase(name, '"');
  return lower_case(name);
}

bool is_in_word(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || letter == '-' || letter == '_';
}

std::vector<std::string_view> words_in(std::string_view name) {
  std::vector<std::string_view> words;
  while (!name.empty()) {
    if (is_in_word(name.front())) words.push_back(take_while(name, is_in_word));
    take_while(name, std::not_fn(is_in_word));
  }
  return words;
}

Fit fit_of(std::string_view name, std::string_view wanted) {
  if (cut(name, '\n').first == wanted || name == wanted || wanted.empty()) return Fit::kWhole;
  const auto is_edge = [&](size_t at) { return at >= name.size() || !is_in_word(name[at]); };
  for (size_t at = name.find(wanted); at != std::string_view::npos; at = name.find(wanted, at + 1)) {
    if ((at == 0 || is_edge(at - 1)) && is_edge(at + wanted.size())) return Fit::kWords;
  }
  return Fit::kNone;
}

Best best_among(const std::vector<size_t>& candidates, const std::vector<std::string>& names,
                std::string_view wanted) {
  Best best;
  for (const size_t series : candidates) {
    const Fit fit = fit_of(names[series], wanted);
    if (fit > best.fit) best = {fit};
    if (fit == best.fit) best.series.push_back(series);
  }
  return best;
}

[[noreturn]] void refuse_selection(const Best& best, const Table& table, const SeriesReference& reference) {
  constexpr size_t kListed = 8;
  const std::string file = backticked(reference.file);
  const std::string count = best.fit == Fit::kNone ? "no" : std::to_string(best.series.size());
  std::vector<std::string> names;
  names.reserve(best.series.size());
  for (const size_t series : best.series) names.push_back(backticked(table.columns[series].name));
  throw InputError(reference.where,
                   reference.select.empty() ? fmt::format("{} holds {} series", file, count)
                                            : fmt::format("{} has {} series that {} selects", file, count,
                                                          backticked(reference.select)),
                   fmt::format("Name one with `select`: {}.", list_of(names, kListed)));
}

}  // namespace

Selector::Selector(const Table& table) : table_(table) {
  for (const Column& column : table.columns) {
    std::string& name = names_.emplace_back(comparable(column.name));
    // `web` is a word of `web_mib`, as it is of `web (MiB)`.
    const Heading heading = column.unit ? parse_heading(column.name) : Heading();
    if (heading.unit && !heading.in_brackets) name.append("\n").append(comparable(heading.stem));
  }
  for (size_t series = 0; series < names_.size(); ++series) {
    for (const std::string_view word : words_in(names_[series])) words_.emplace_back(word, series);
  }
  std::ranges::sort(words_);
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
}

std::vector<size_t> Selector::with_rarest_word_of(std::string_view wanted) const {
  std::span<const Word> rarest;
  for (const std::string_view word : words_in(wanted)) {
    const std::span<const Word> found = std::ranges::equal_range(words_, word, {}, &Word::first);
    if (found.empty()) return {};
    if (rarest.empty() || found.size() < rarest.size()) rarest = found;
  }
  std::vector<size_t> series(rarest.size());
  std::ranges::transform(rarest, series.begin(), &Word::second);
  return series;
}

const Column& Selector::select(const SeriesReference& reference) const {
  const std::string wanted = comparable(reference.select);
  const std::scoped_lock lock(mutex_);
  if (const auto known = chosen_.find(wanted); known != chosen_.end()) return *known->second;
  Best best = best_among(with_rarest_word_of(wanted), names_, wanted);
  if (best.fit == Fit::kNone) {
    std::vector<size_t> all(names_.size());
    std::iota(all.begin(), all.end(), 0);
    best = best_among(all, names_, wanted);
  }
  if (best.fit == Fit::kNone || best.series.size() != 1) refuse_selection(best, table_, reference);
  return *(chosen_[wanted] = &table_.columns[best.series.front()]);
}

}  // namespace scalerace::series
