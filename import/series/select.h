#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/series/table.h"

namespace scalerace::series {

// An index of a table's series, so that many references need not each try them all.
class Selector {
 public:
  explicit Selector(const Table& table);
  Selector(const Selector&) = delete;

  // The one series that the reference means: by its whole name, else by the name without its unit, else by
  // labels' values or `label=value`. Throws InputError.
  const Column& select(const SeriesReference& reference) const;

 private:
  using Index = std::vector<std::pair<std::string_view, size_t>>;  // sorted keys, each with its series

  std::vector<size_t> matches(const std::string& select) const;

  const Table& table_;
  std::deque<std::string> texts_;  // that the keys point into
  Index names_;
  Index stems_;
  Index labels_;
};

}  // namespace scalerace::series
