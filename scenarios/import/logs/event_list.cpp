#include "scenarios/import/logs/event_list.h"

#include "scenarios/format/limits.h"
#include "scenarios/format/yaml_reader.h"
#include "scenarios/import/logs/event_fields.h"
#include "scenarios/import/logs/text.h"

namespace scalerace::logs {

bool starts_event_list(std::string_view beginning) {
  return (beginning.starts_with("apiVersion:") || beginning.starts_with("---")) &&
         contains(beginning, "kind: Event");
}

void read_event_list(LogStream& stream, const std::string& file,
                     const std::function<void(const EventEntry&, int line)>& give) {
  std::string text;
  while (const auto line = stream.next_line()) {
    text.append(line->text).push_back('\n');
    limits::enforce(static_cast<int64_t>(text.size()), limits::kLogEntryBytes, "bytes of events in YAML",
                    {file}, "Export the events with -o json, which is streamed.");
  }
  const auto read_event = [&](const Value& object) {
    EventFields fields;
    for (const auto& [key, value] : object.members()) {
      if (value.is_scalar()) fields.set(key, value.text());
      for (const Member& inner : value.members()) fields.set(key, inner.key, inner.value.text());
    }
    if (const auto event = fields.entry()) give(*event, object.where().line);
  };
  visit_yaml_text(text, file, {read_event, [&](const Value& item, const Value&) { read_event(item); }});
}

}  // namespace scalerace::logs
