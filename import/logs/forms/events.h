#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "import/logs/forms/log_stream.h"
#include "import/logs/forms/prefixes.h"

// Kubernetes Events, as objects, and as the rows and the YAML that kubectl prints.
namespace scalerace::logs {

struct EventEntry {
  std::string object;
  std::string message;
  Stamp first;
  Stamp last;
  int count = 1;
};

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

// The output of `kubectl get events -o yaml`. `beginning` is without the comments above it.
bool starts_event_list(std::string_view beginning);

// Reads the rest of the stream, and gives each Event with its line. Throws InputError.
void read_event_list(LogStream& stream, const std::function<void(const EventEntry&, int line)>& give);

}  // namespace scalerace::logs
