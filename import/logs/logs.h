#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "import/logs/fact.h"
#include "input/text.h"

namespace scalerace::logs {

struct LogRequest {
  std::vector<std::string> paths;   // files, folders or `-`
  std::optional<int> year;          // in which logs without one begin
  std::optional<std::string> zone;  // of times without one: a name such as Europe/Berlin, or an offset
};

struct WordHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};
using Words = std::unordered_set<std::string, WordHash, std::equal_to<>>;

// What some logs tell about scaling.
struct Logs {
  std::deque<Fact> facts;          // in order of time, which counts from the first of them
  std::optional<ClockTime> start;  // empty if they have only ages
  std::vector<FileSummary> files;  // by name
  std::vector<UnreadLine> unread;  // the first limits::kUnreadLinesShown
  std::vector<std::string> assumptions;
  std::unique_ptr<Words> words = std::make_unique<Words>();  // that the facts point to
  size_t word_bytes = 0;

  Duration span() const { return facts.empty() ? 0s : facts.back().at; }
};

// Streams the files and merges them by time. Throws InputError.
Logs read_logs(const LogRequest& request);

}  // namespace scalerace::logs
