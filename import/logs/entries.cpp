#include "import/logs/entries.h"

#include <map>
#include <set>

#include "trace/narration.h"

namespace scalerace {
namespace {

void add_step(StepSeries& steps, Time at, int value) {
  // The size that the logs begin with is kept even if their first line changes it.
  if (steps.size() > 1 && steps.back().at == at) steps.pop_back();
  if (steps.back().value != value) steps.push_back({at, value});
}

}  // namespace

std::vector<TimelineEntry> timeline_entries(const logs::History& history) {
  const logs::LogTrace& trace = history.trace;
  // At one time, records keep their order and come before the other notes.
  std::multimap<std::pair<Time, size_t>, TimelineEntry> entries;
  std::set<RecordId> with_own_sentence;
  for (const logs::Note& note : trace.notes) {
    with_own_sentence.insert(note.record);
    if (note.words.empty()) continue;
    const Time at = note.record.valid() ? trace.records[note.record.index()].at : note.at;
    entries.emplace(std::pair(at, note.record.valid() ? note.record.index() : trace.records.size()),
                    TimelineEntry{at, note.actor, note.words, note.source, logs::Evidence::kSeen, note.record,
                                  note.matters});
  }
  Story story(trace.records.size(), Story::Keep::kFirst);
  for (const Record& record : trace.records) {
    if (weight_of(record) != Weight::kNoise && !with_own_sentence.contains(record.id)) story.add(record);
  }
  for (auto& [record, words] : story.tell(history.names)) {
    const size_t index = record.id.index();
    entries.emplace(std::pair(record.at, index),
                    TimelineEntry{record.at, record.actor, std::move(words), trace.sources[index],
                                  trace.evidence[index], record.id, weight_of(record) == Weight::kKeyStep});
  }
  std::vector<TimelineEntry> in_order;
  for (auto& [place, entry] : entries) in_order.push_back(std::move(entry));
  return in_order;
}

std::vector<NamedSeries> logged_series(const logs::History& history) {
  std::vector<NamedSeries> series;
  for (size_t group = 0; group < history.targets.size(); ++group) {
    const logs::TargetHistory& target = history.targets[group];
    // A verbose autoscaler lists its nodes, which gives the size to count from.
    const bool counted = history.inventory.has(logs::MessageKind::kLoop) && !target.changes.empty();
    if (!target.sized && !counted) continue;
    series.push_back({"nodeGroups." + history.names.groups[group] + ".target", {{0s, target.initial}}});
    for (const logs::TargetChange& change : target.changes)
      add_step(series.back().steps, change.at, change.to);
  }
  for (const logs::KnownWorkload& workload : history.workloads) {
    if (workload.changes.empty()) continue;
    series.push_back({"workloads." + workload.name + ".replicas", {{0s, workload.initial}}});
    for (const logs::Fact* change : workload.changes) add_step(series.back().steps, change->at, change->size);
  }
  return series;
}

}  // namespace scalerace
