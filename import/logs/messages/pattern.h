#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "import/logs/fact.h"

namespace scalerace::logs {

// What a pattern took from a message.
struct Captures : Figures {
  std::string_view group;
  std::string_view name;
  std::string_view text;
  Duration length{};
  std::string_view rest;    // after the match
  bool open_ended = false;  // the message ends in a value, which a cut would have changed
};

// The start of a message, with slots: <group> and <name> take a word and <text> anything, without their
// quotes; <size>, <before>, <count>, <min> and <max> a number; <length> a duration; <> skips anything.
// A slot reaches to the first place where the words after it stand.
// The form of a structured message is `"TITLE" KEY=FORM ...`. Its fields match in any order, among others.
class Pattern {
 public:
  explicit Pattern(std::string_view form);

  bool match(std::string_view message, Captures& captures) const;

  // What every matching message starts with; it may be empty.
  std::string_view prefix() const { return prefix_; }
  // The longest run that every matching message holds, and that JSON would not escape.
  std::string_view key() const { return key_; }

 private:
  enum class Slot : uint8_t { kSkip, kWord, kText, kLength, kNumber };
  struct Piece {
    std::string_view name;
    Slot slot{};
    std::string_view Captures::* text = nullptr;
    int Figures::* number = nullptr;
    std::string_view then;

    bool fill(std::string_view value, Captures& captures) const;
  };

  Pattern() = default;
  void read_slots(std::string_view form);
  bool fill_slots(std::string_view message, Captures& captures) const;
  void offer_key(std::string_view words);

  std::string_view prefix_;
  std::vector<Piece> pieces_;
  std::vector<std::string_view> field_keys_;
  std::vector<Pattern> field_values_;
  std::string_view key_;
};

// The value of a `KEY=VALUE` or `KEY="VALUE"` of a structured message, without its quotes.
std::optional<std::string_view> field_of(std::string_view fields, std::string_view key);
// Whether a structured message with this title is understood.
bool has_fields(std::string_view title);

// Every message that is understood, with the program that writes it.
struct KnownMessage : Message {
  Actor actor;
};
const std::vector<KnownMessage>& known_messages();

// Null if the text is none of them.
const KnownMessage* match_message(std::string_view text, Captures& captures);

// False only if no message stands anywhere in the line, as it is or as a JSON string. It is much quicker than
// parsing the line.
bool may_hold_message(std::string_view line);

}  // namespace scalerace::logs
