#include "scenarios/import/series/select.h"

#include <fmt/core.h>

#include <cctype>

#include "scenarios/format/suggest.h"
#include "scenarios/format/words.h"

namespace scalerace::series {
namespace {

enum class Fit { kNone, kPart, kWords, kWhole };

std::string unquoted(std::string text) {
  std::erase(text, '"');
  return text;
}

Fit fit_of(const std::string& name, const std::string& wanted) {
  if (name == wanted) return Fit::kWhole;
  const auto in_word = [&](size_t at) {
    return at < name.size() &&
           (std::isalnum(static_cast<unsigned char>(name[at])) != 0 || name[at] == '-' || name[at] == '_');
  };
  Fit fit = Fit::kNone;
  for (size_t at = name.find(wanted); at != std::string::npos; at = name.find(wanted, at + 1)) {
    if ((at == 0 || !in_word(at - 1)) && !in_word(at + wanted.size())) return Fit::kWords;
    fit = Fit::kPart;
  }
  return fit;
}

std::string names_of(const std::vector<const Column*>& columns) {
  constexpr size_t kListed = 8;
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column* column : columns) names.push_back(backticked(column->name));
  return list_of(names, kListed);
}

}  // namespace

const Column& select_column(const Table& table, const SeriesReference& reference) {
  const std::string wanted = lower_case(unquoted(reference.select));
  std::vector<const Column*> best;
  Fit best_fit = Fit::kNone;
  for (const Column& column : table.columns) {
    const Fit fit = wanted.empty() ? Fit::kWhole : fit_of(lower_case(unquoted(column.name)), wanted);
    if (fit > best_fit) best.clear();
    if (fit >= best_fit) best.push_back(&column);
    best_fit = std::max(best_fit, fit);
  }
  if (best_fit != Fit::kNone && best.size() == 1) return *best.front();
  const std::string file = backticked(reference.file);
  std::string cause = fmt::format("{} holds {} series", file, best.size());
  if (!wanted.empty()) {
    cause = fmt::format("{} has {} series that {} selects", file,
                        best_fit == Fit::kNone ? "no" : std::to_string(best.size()),
                        backticked(reference.select));
  }
  throw InputError(reference.where, cause, fmt::format("Name one with `select`: {}.", names_of(best)));
}

}  // namespace scalerace::series
