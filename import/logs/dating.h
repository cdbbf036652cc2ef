#pragma once

#include <functional>

#include "import/logs/logs.h"

namespace scalerace::logs {

// From a local time to UTC, both since 1970.
using Zone = std::function<Duration(Duration local)>;

// A name such as `Europe/Berlin`, or an offset. Throws InputError.
Zone find_zone(const std::string& name);

// Brings all facts to UTC, or leaves them ages if no line has more, and notes what it assumed for that.
// Throws InputError.
void date_facts(Logs& logs, std::optional<int> year, const Zone& zone);

}  // namespace scalerace::logs
