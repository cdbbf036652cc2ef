#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "models/objects/actor.h"

// Everything that a program's table of log messages needs.
namespace scalerace::logs {

// Its values are in message_kind.h, so that a new one does not rebuild every model.
enum class MessageKind : uint8_t;

// When a line repeats, only the first and the last need to be kept. Memory then grows with what happened,
// not with the length of the log.
enum class Repeats : uint8_t {
  kKept,
  kFoldWhileQuiet,  // a run ends at any line that is kept
  kFold,            // a run ends when its numbers change
};

struct Message {
  MessageKind kind;
  std::string_view form;  // a Pattern (pattern.h)
  Repeats repeats = Repeats::kKept;
};

// The messages of one program. The first that matches a line counts.
struct MessageTable {
  Actor actor;
  std::span<const Message> messages;
};

}  // namespace scalerace::logs
