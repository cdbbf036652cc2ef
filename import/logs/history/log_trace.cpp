#include "import/logs/history/log_trace.h"

#include <algorithm>

namespace scalerace::logs {

RecordId LogTrace::add(Time at, const Fact& line, Actor actor, Payload what, Causes causes) {
  records.push_back({RecordId::at(records.size()), at, actor, causes, std::move(what)});
  sources.push_back(line.source);
  evidence.push_back(Evidence::kSeen);
  return records.back().id;
}

void LogTrace::note(const Fact& line, std::string words, bool matters, RecordId record) {
  notes.push_back({line.at, line.actor, std::move(words), line.source, record, matters});
}

void LogTrace::finish() {
  std::ranges::sort(records, {}, [](const Record& record) { return std::pair(record.at, record.id); });
  std::vector<RecordId> new_ids(records.size());
  const std::vector<Source> old_sources = sources;
  const std::vector<Evidence> old_evidence = evidence;
  for (size_t index = 0; index < records.size(); ++index) {
    const size_t old = records[index].id.index();
    new_ids[old] = records[index].id = RecordId::at(index);
    sources[index] = old_sources[old];
    evidence[index] = old_evidence[old];
  }
  const auto renumber = [&](RecordId& id) { id = id.valid() ? new_ids[id.index()] : id; };
  for (Record& record : records) {
    for (RecordId& cause : record.causes) {
      renumber(cause);
      if (cause >= record.id) cause = {};
    }
    for_each_link(record.what, renumber);
  }
  for (Note& note : notes) renumber(note.record);
}

}  // namespace scalerace::logs
