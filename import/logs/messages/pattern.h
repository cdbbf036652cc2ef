#pragma once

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
class Pattern {
 public:
  explicit Pattern(std::string_view form);

  bool match(std::string_view message, Captures& captures) const;

  // What every matching message starts with; it may be empty.
  std::string_view prefix() const { return prefix_; }
  // The longest run that every matching message holds, and that JSON would not escape.
  std::string_view key() const { return key_; }

 private:
  enum class Slot : uint8_t { kSkip, kGroup, kName, kText, kLength, kNumber };
  struct Piece {
    Slot slot{};
    int Figures::* number = nullptr;
    std::string_view then;
  };

  static Piece piece_named(std::string_view name);
  static bool fill(Slot slot, int Figures::* number, std::string_view value, Captures& captures);
  void offer_key(std::string_view words);

  std::string_view prefix_;
  std::vector<Piece> pieces_;
  std::string_view key_;
};

}  // namespace scalerace::logs
