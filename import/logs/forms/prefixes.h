#pragma once

#include <optional>
#include <string_view>

#include "import/logs/fact.h"

// What stands before a message on its line. Each moves what it reads from the entry's text to its fields.
namespace scalerace::logs {

struct Stamp {
  Duration time{};
  Clock clock = Clock::kUtc;
};

// A date and time as take_date_time reads them, or an epoch.
std::optional<Stamp> parse_stamp(std::string_view text);

// A message, and what the wrappers around it said.
struct Entry {
  std::string_view text;
  std::optional<Stamp> stamp;
  std::string_view pod;
  std::string_view pid;
  std::string_view caller;  // such as `core/static_autoscaler.go:380`
  bool is_error = false;
  bool may_be_cut = false;  // it is plain text, and ends where the file or all long lines do
};

enum class Part { kWhole, kToBeContinued };

// Those of kubectl, container runtimes, dashboards and logcli, in any order.
Part take_wrappers(Entry& entry);

// `I1225 10:34:41.859266 7 main.go:375] `, also behind a prefix of some other tool, such as grep's or
// stern's.
bool take_klog_header(Entry& entry);

// Sets the message's own time, which is the more exact, with the year and zone of the wrapper around it.
void set_stamp(Entry& entry, Stamp stamp);

}  // namespace scalerace::logs
