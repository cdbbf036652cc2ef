#include "import/series/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "input/suggest.h"
#include "input/text.h"
#include "input/words.h"

namespace scalerace::series {
namespace {

std::string comparable(std::string name) {
  std::erase(name, '"');
  return lower_case(name);
}

// The parts of `metric{a="b", c="d"}` or `a=b c=d`, each on a line. Another name is one part.
std::string label_lines(std::string name) {
  if (!contains_any(name, {"=", "{"})) return name;
  bool quoted = false;
  for (char& letter : name) {
    if (letter == '"') quoted = !quoted;
    if (!quoted && contains("{}, ", {&letter, 1})) letter = '\n';
  }
  return name;
}

}  // namespace

Selector::Selector(const Table& table) : table_(table) {
  const auto keep = [&](std::string text) -> std::string_view {
    return texts_.emplace_back(comparable(std::move(text)));
  };
  for (size_t series = 0; series < table.columns.size(); ++series) {
    const Column& column = table.columns[series];
    names_.emplace_back(keep(column.name), series);
    if (column.unit && column.unit->kind != Unit::Kind::kUnknown && !column.name.ends_with('}'))
      stems_.emplace_back(keep(parse_heading(column.name).stem), series);
    for (const std::string_view label :
         tokens_of(keep(label_lines(column.name) + "\n" + column.name_cells), "\n")) {
      labels_.emplace_back(label, series);
      if (contains(label, "=")) labels_.emplace_back(cut(label, '=').second, series);
    }
  }
  for (Index* index : {&names_, &stems_, &labels_}) {
    std::ranges::sort(*index);
    index->erase(std::unique(index->begin(), index->end()), index->end());
  }
}

std::vector<size_t> Selector::matches(const std::string& select) const {
  const auto find = [](const Index& index, std::string_view key) -> std::span<const Index::value_type> {
    return std::ranges::equal_range(index, key, {}, &Index::value_type::first);
  };
  std::vector<size_t> found;
  for (const Index* index : {&names_, &stems_, &labels_}) {
    for (const auto& [key, series] : find(*index, comparable(select))) found.push_back(series);
    if (!found.empty()) return found;
  }
  // A series must have all of several labels. The rarest gives the candidates.
  const std::string lines = comparable(label_lines(select));
  const std::vector<std::string_view> labels = tokens_of(lines, "\n");
  if (labels.empty()) return found;
  const std::string_view rarest =
      std::ranges::min(labels, {}, [&](std::string_view label) { return find(labels_, label).size(); });
  for (const auto& entry : find(labels_, rarest)) {
    const auto has = [&](std::string_view label) {
      return std::ranges::binary_search(labels_, std::pair(label, entry.second));
    };
    if (std::ranges::all_of(labels, has)) found.push_back(entry.second);
  }
  return found;
}

const Column& Selector::select(const SeriesReference& reference) const {
  constexpr size_t kListed = 8;
  const bool is_named = !reference.select.empty();
  if (!is_named && table_.columns.size() == 1) return table_.columns.front();
  std::vector<size_t> found = is_named ? matches(reference.select) : std::vector<size_t>();
  if (found.size() == 1) return table_.columns[found.front()];

  const std::string file = backticked(reference.file);
  const std::string cause = is_named ? fmt::format("{} has {} series that {} selects", file,
                                                   found.empty() ? "no" : std::to_string(found.size()),
                                                   backticked(reference.select))
                                     : fmt::format("{} holds {} series", file, table_.columns.size());
  if (found.empty()) {
    found.resize(table_.columns.size());
    std::iota(found.begin(), found.end(), 0);
  }
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const size_t series : found) names.push_back(backticked(table_.columns[series].name));
  throw InputError(reference.where, cause,
                   fmt::format("Name one with `select`: {}.", list_of(names, kListed)));
}

}  // namespace scalerace::series
