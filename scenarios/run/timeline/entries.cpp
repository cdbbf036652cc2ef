#include "scenarios/run/timeline/entries.h"

#include <algorithm>
#include <map>

#include "scenarios/checks/narration.h"

namespace scalerace {
namespace {

// Like records this close together are one entry.
constexpr Duration kOneEntry = 1s;

TimelineEntry entry_of(const logs::History& history, std::span<const Record> records) {
  const Record& first = records.front();
  TimelineEntry entry{first.at, first.actor, narrate(records, history.names),
                      history.script.sources[first.id.index()]};
  entry.record = first.id;
  entry.key = weight_of(first) == Weight::kKeyStep;
  for (const Record& record : records)
    entry.evidence = std::max(entry.evidence, history.script.evidence[record.id.index()]);
  return entry;
}

void add_step(StepSeries& steps, Time at, int value) {
  // The size that the logs begin with is kept even if their first line changes it.
  if (steps.size() > 1 && steps.back().at == at) steps.pop_back();
  if (steps.back().value != value) steps.push_back({at, value});
}

}  // namespace

std::vector<TimelineEntry> timeline_entries(const logs::History& history) {
  const logs::Script& script = history.script;
  std::map<RecordId, const logs::Note*> own_words;
  for (const logs::Note& note : script.notes) {
    if (note.record.valid()) own_words.emplace(note.record, &note);
  }
  std::multimap<Time, TimelineEntry> entries;
  std::vector<Record> run;
  const auto end_run = [&] {
    if (!run.empty()) entries.emplace(run.front().at, entry_of(history, run));
    run.clear();
  };
  for (const Record& record : script.records) {
    if (const auto own = own_words.find(record.id); own != own_words.end()) {
      end_run();
      const logs::Note& note = *own->second;
      if (note.words.empty()) continue;
      entries.emplace(record.at, TimelineEntry{record.at, note.actor, note.words, note.source,
                                               script.evidence[record.id.index()], record.id, note.matters});
    } else if (weight_of(record) != Weight::kNoise) {
      if (!run.empty() && (!alike(run.front(), record) || record.at - run.front().at > kOneEntry)) end_run();
      run.push_back(record);
    }
  }
  end_run();
  for (const logs::Note& note : script.notes) {
    if (note.record.valid()) continue;
    entries.emplace(
        note.at,
        TimelineEntry{note.at, note.actor, note.words, note.source, logs::Evidence::kSeen, {}, note.matters});
  }
  std::vector<TimelineEntry> in_order;
  in_order.reserve(entries.size());
  for (auto& [at, entry] : entries) in_order.push_back(std::move(entry));
  return in_order;
}

std::vector<NamedSeries> logged_series(const logs::History& history) {
  std::vector<NamedSeries> series;
  for (size_t group = 0; group < history.targets.size(); ++group) {
    const logs::TargetHistory& target = history.targets[group];
    if (!target.sized) continue;
    series.push_back({"nodeGroups." + history.names.groups[group] + ".target", {{0s, target.initial}}});
    for (const logs::TargetChange& change : target.changes)
      add_step(series.back().steps, change.at, change.to);
  }
  for (const logs::KnownWorkload& workload : history.workloads) {
    if (workload.changes.empty()) continue;
    series.push_back({"workloads." + workload.name + ".replicas", {{0s, workload.initial}}});
    for (const logs::ReplicaChange& change : workload.changes)
      add_step(series.back().steps, change.line->at, change.to);
  }
  return series;
}

}  // namespace scalerace
