#include "import/logs/forms/event_list.h"

#include "import/logs/forms/event_fields.h"
#include "import/logs/forms/plain_text.h"
#include "input/text.h"
#include "input/yaml_reader.h"

namespace scalerace::logs {

bool starts_event_list(std::string_view beginning) {
  const std::string_view key = cut(trimmed(beginning), ':').first;
  // Those of a List, and of a single Event.
  const bool is_known = is_one_of(
      key, {"apiVersion", "kind", "items", "metadata", "action", "count", "eventTime", "firstTimestamp",
            "involvedObject", "lastTimestamp", "message", "note", "reason", "regarding", "source", "type"});
  return (is_known || key.starts_with("---") || key.starts_with("%YAML")) &&
         contains_any(beginning, {"kind: Event", "kind: \"Event", "kind: 'Event"});
}

void read_event_list(LogStream& stream, const std::string& file,
                     const std::function<void(const EventEntry&, int line)>& give) {
  const auto read_event = [&](const Value& object) {
    EventFields fields;
    std::string rewritten;
    for (const auto& [key, value] : object.members()) {
      if (value.is_scalar()) fields.set(key, plain_text(value.text(), rewritten));
      for (const Member& inner : value.members()) fields.set(key, inner.key, inner.value.text());
    }
    if (const auto event = fields.entry()) give(*event, object.where().line);
  };
  std::string line;
  ByteSource rest_of_line = source_of(line);
  const auto text = [&](std::span<char> buffer) {
    if (const size_t count = rest_of_line(buffer)) return count;
    const std::optional<RawLine> next = stream.next_line();
    if (next) rest_of_line = source_of(line.assign(next->text).append("\n"));
    return rest_of_line(buffer);
  };
  visit_yaml(text, file, {read_event, [&](const Value& item, const Value&) { read_event(item); }});
}

}  // namespace scalerace::logs
