#pragma once

#include <string>

#include "scenarios/import/logs/logs.h"
#include "scenarios/import/logs/matcher.h"

namespace scalerace::logs {

// Adds a file's summary, its unread lines and its facts, still with the clocks that it has them in.
// False if it has lines, and none of them is in a known form.
bool read_log_file(const std::string& path, const Matcher& matcher, Logs& logs);

}  // namespace scalerace::logs
