#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/logs/entry.h"

// Kubernetes Events, as objects and as the rows that kubectl prints.
namespace scalerace::logs {

// Gathers an Event of either API group from its fields, in any order.
class EventFields {
 public:
  void set(std::string_view key, std::string_view value);
  void set(std::string_view parent, std::string_view key, std::string_view value);

  // Empty if the fields were not an Event's.
  std::optional<EventEntry> entry() const;

 private:
  std::optional<std::string> object_;
  std::string message_;
  std::optional<Stamp> first_;
  std::optional<Stamp> last_;
  int count_ = 1;
};

// A row of `kubectl get events` or `kubectl describe`, old or new. Columns differ by version, so `message`
// is all that follows the reason, and `object` is empty unless the row names one.
std::optional<EventEntry> parse_event_row(std::string_view row);

}  // namespace scalerace::logs
