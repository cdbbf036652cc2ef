#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/series/table.h"
#include "scenarios/format/reader.h"

namespace scalerace::series {

// A table's series by the words of their names, so that many references need not each try them all.
class Selector {
 public:
  explicit Selector(const Table& table);
  Selector(const Selector&) = delete;

  // The one series that the reference means: by its whole name, else by whole words of it, such as a
  // label's value or `label=value`. Throws InputError.
  const Column& select(const SeriesReference& reference) const;

 private:
  using Word = std::pair<std::string_view, size_t>;  // and the series whose name has it

  std::vector<size_t> with_rarest_word_of(std::string_view wanted) const;

  const Table& table_;
  std::vector<std::string> names_;  // in lower case and without quotes
  std::vector<Word> words_;         // sorted

  // Many names may share a word, and each of a workload's `copies` asks again.
  mutable std::mutex mutex_;
  mutable std::map<std::string, const Column*> chosen_;
};

}  // namespace scalerace::series
