#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "import/logs/entry.h"
#include "import/logs/forms/log_stream.h"

// The output of `kubectl get events -o yaml`.
namespace scalerace::logs {

// `beginning` is without the comments above it.
bool starts_event_list(std::string_view beginning);

// Reads the rest of the stream, and gives each Event with its line. Throws InputError.
void read_event_list(LogStream& stream, const std::string& file,
                     const std::function<void(const EventEntry&, int line)>& give);

}  // namespace scalerace::logs
