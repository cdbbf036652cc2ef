#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/logs/stamp.h"

namespace scalerace::logs {

// A message, and what the wrappers around it said.
struct Entry {
  std::string_view text;
  std::optional<Stamp> stamp;
  std::string_view pod;
  std::string_view pid;
  bool may_be_cut = false;  // it is plain text, and the file ends in it
};

// A Kubernetes Event.
struct EventEntry {
  std::string object;
  std::string message;
  Stamp first;
  Stamp last;
  int count = 1;
};

}  // namespace scalerace::logs
