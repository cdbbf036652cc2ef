#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "import/logs/source.h"
#include "import/logs/stamp.h"
#include "models/common/log_message.h"
#include "models/objects/actor.h"
#include "models/objects/reasons.h"

namespace scalerace::logs {

// Whether any program may write it.
constexpr bool is_common(MessageKind kind) {
  return kind == MessageKind::kFlag || kind == MessageKind::kDate || kind == MessageKind::kThrottled;
}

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
