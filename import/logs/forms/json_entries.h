#pragma once

#include <functional>
#include <streambuf>
#include <string_view>

#include "import/logs/forms/events.h"
#include "import/logs/forms/prefixes.h"

// Log entries and events in JSON, wherever in a document they stand. Nothing is kept but the objects that
// are open.
namespace scalerace::logs {

struct JsonSink {
  std::function<void(Entry)> entry;  // its text may be wrapped further
  std::function<void(const EventEntry&)> event;
};

// Whether a file that begins so is one export, as opposed to one object a line.
bool starts_json_export(std::string_view beginning);

enum class JsonEnd { kWhole, kBroken, kTooDeep };

// Both give what came before a fault.
JsonEnd read_json_line(std::string_view line, const JsonSink& sink);
JsonEnd read_json_export(std::streambuf& input, const JsonSink& sink);  // one document

}  // namespace scalerace::logs
