#pragma once

#include "import/logs/entry.h"

// What stands before a message on its line. Each moves what it reads from the entry's text to its fields.
namespace scalerace::logs {

enum class Part { kWhole, kToBeContinued };

// Those of kubectl, container runtimes, dashboards and logcli, in any order.
Part take_wrappers(Entry& entry);

// `I1225 10:34:41.859266 7 main.go:375] `.
bool take_klog_header(Entry& entry);
// Behind a prefix of some other tool, such as grep's or stern's.
bool find_klog_header(Entry& entry);

void set_stamp(Entry& entry, Stamp stamp);

}  // namespace scalerace::logs
