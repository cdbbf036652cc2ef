#pragma once

#include <span>
#include <string_view>

#include "import/logs/fact.h"
#include "models/objects/actor.h"

namespace scalerace::logs {

// Of a run of like lines only the first and the last need be kept, so that memory follows what happened
// and not how long the log is.
enum class Repeats : uint8_t {
  kKept,
  kFoldWhileQuiet,  // a run ends at any line that is kept
  kFold,            // a run ends when its figures change
};

struct Message {
  MessageKind says;
  std::string_view form;  // a Pattern
  Repeats repeats = Repeats::kKept;
};

// Every message that is understood. The first that matches a line counts.
std::span<const Message> messages();

// kCluster for what any program may say.
Actor actor_of(MessageKind says);

}  // namespace scalerace::logs
