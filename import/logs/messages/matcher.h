#pragma once

#include <array>
#include <bitset>
#include <string_view>
#include <utility>
#include <vector>

#include "import/logs/messages/pattern.h"
#include "models/common/log_message.h"

namespace scalerace::logs {

// Every message that is understood, with the program that writes it.
struct KnownMessage : Message {
  Actor actor;
};
const std::vector<KnownMessage>& known_messages();

// Those messages, indexed so that most lines are turned down after a few comparisons. With RE2
// in its place, reading a log would take nearly twice as long.
class Matcher {
 public:
  Matcher();

  // Null if the text is none of the messages.
  const KnownMessage* match(std::string_view text, Captures& captures) const;

  // False only if no message stands anywhere in the line, as it is or as a JSON string. It is much
  // quicker than parsing the line.
  bool may_hold_message(std::string_view line) const;

 private:
  struct Candidate {
    Pattern pattern;
    const KnownMessage* message;
  };

  std::array<std::vector<Candidate>, 256> by_first_letter_;
  std::vector<Candidate> starting_with_slot_;
  std::bitset<size_t{1} << 16U> key_starts_;
  std::vector<std::pair<uint16_t, std::string_view>> keys_;  // by the hash of their start
};

}  // namespace scalerace::logs
