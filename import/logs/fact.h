#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/date_time.h"
#include "models/common/message_kind.h"
#include "models/objects/actor.h"
#include "sim/enum_names.h"

namespace scalerace::logs {

using enum MessageKind;

// How much a line tells of its time.
enum class Clock : uint8_t {
  kUtc,       // since 1970
  kLocal,     // likewise, but in a zone that is not given
  kYearless,  // klog's: as if in a leap year, and in a zone that is not given
  kAge,       // negative, counted back from when the events were listed
};

constexpr bool gives_year(Clock clock) { return clock == Clock::kUtc || clock == Clock::kLocal; }

// Where a line stands.
struct Source {
  int file = 0;        // position among the files that were read
  uint32_t entry = 0;  // among the file's entries about scaling; an export may have all on one line
  int64_t line = 0;

  auto operator<=>(const Source&) const = default;
};

struct FileSummary {
  std::string name;
  int64_t lines = 0;
  int64_t used = 0;    // lines that tell something about scaling
  int64_t unread = 0;  // lines in no known form
};

struct UnreadLine {
  Source source;
  std::string text;  // its beginning
};

// Whether the lines prove it, or it is only their likeliest explanation.
enum class Evidence : uint8_t { kSeen, kSuspected };
constexpr auto enum_names(Evidence) { return std::array{"seen", "suspected"}; }

// Whether any program may write it.
constexpr bool is_common(MessageKind kind) { return is_any(kind, kFlag, kDate, kThrottled); }

// A text that is kept once, however many lines hold it.
class Word {
 public:
  Word() = default;
  explicit Word(const std::string& kept) : text_(&kept) {}

  std::string_view operator*() const {
    return text_ != nullptr ? std::string_view(*text_) : std::string_view();
  }
  bool operator==(const Word&) const = default;

 private:
  const std::string* text_ = nullptr;
};

constexpr int kNotGiven = -1;

// The numbers in a message.
struct Figures {
  int size = kNotGiven;
  int before = kNotGiven;
  int count = kNotGiven;
  int min = kNotGiven;
  int max = kNotGiven;

  bool operator==(const Figures&) const = default;
};

// One line that tells something about scaling.
struct Fact : Figures {
  int order = 0;  // among its file's facts, oldest first
  Time at{};      // by `clock` while the logs are read; then from their start
  Source source;
  Word group;
  Word name;
  Word text;
  Duration length{};
  uint32_t process = 0;  // alike for the lines of one process in one file
  int repeats = 1;       // of an event that Kubernetes merged; it has a fact for its first and its last time
  MessageKind kind{};
  Actor actor{};
  Clock clock{};
  bool event = false;  // a Kubernetes Event, which repeats a log line

  bool same_words(const Fact& other) const {
    return kind == other.kind && group == other.group && name == other.name && text == other.text &&
           static_cast<const Figures&>(*this) == other;
  }
};

}  // namespace scalerace::logs
