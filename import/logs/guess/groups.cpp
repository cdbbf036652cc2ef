#include <algorithm>
#include <map>

#include "import/logs/guess/draft.h"
#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"

namespace scalerace::guess {
namespace {

using logs::Fact;
using logs::MessageKind;

std::optional<Duration> median_of(std::vector<Duration> lengths) {
  if (lengths.empty()) return std::nullopt;
  std::ranges::sort(lengths);
  return lengths[(lengths.size() - 1) / 2];
}

// For each machine, from its line of one kind to its first of another.
std::optional<Duration> usual_time(const Draft& draft, size_t group, MessageKind from, MessageKind to) {
  std::map<std::string_view, Time> began;
  std::vector<Duration> lengths;
  for (const Fact* line : draft.lines[group]) {
    if (line->says == from) began.emplace(*line->name, line->at);
    // A machine that never had a node has no instance to wait for.
    const logs::Census& census = draft.history.census;
    if (line->says != to || census[census.machine(*line->name, line->at)].lacks_node) continue;
    if (const auto start = began.extract(*line->name)) lengths.push_back(line->at - start.mapped());
  }
  return median_of(std::move(lengths));
}

std::optional<Duration> time_to_ready(const Draft& draft, size_t group) {
  if (const auto joined = usual_time(draft, group, MessageKind::kCreatedMachine, MessageKind::kJoined))
    return joined;
  std::optional<Duration> quickest;
  for (const Fact* line : draft.lines[group]) {
    if (line->says == MessageKind::kOrderFinished)
      quickest = std::min(quickest.value_or(line->length), line->length);
  }
  return quickest;
}

class GroupWriter {
 public:
  GroupWriter(Draft& draft, size_t index)
      : draft_(draft),
        index_(index),
        known_(draft.history.census.groups()[index]),
        target_(draft.history.targets[index]) {}

  void write() {
    set("name", Value::string(legal_name(known_.name)));
    set("provider", text_value(name_of(known_.provider)));
    write_sizes();
    set("node",
        Value::map({{"cpu", Value::integer(2)},
                    {"memory", Value::string("8Gi")},
                    {"labels", Value::map({{"group", Value::string("g" + std::to_string(index_ + 1))}})}}),
        draft_.guess("the size does not matter, since each pod below fills a node"));
    write_times();
    draft_.document.edit("nodeGroups").push_back(std::move(group_));
  }

 private:
  void set(const std::string& key, Value value, const std::string& why = {}) {
    group_.set(key, std::move(value));
    if (!why.empty()) draft_.comments["nodeGroups." + legal_name(known_.name) + "." + key] = why;
  }

  void write_sizes() {
    int least = target_.initial;
    int greatest = std::max({target_.initial, known_.min.value_or(0), 1});
    for (const logs::TargetChange& change : target_.changes) {
      least = std::min(least, change.to);
      greatest = std::max(greatest, change.to);
    }
    const int min = known_.min.value_or(0);
    set("min", Value::integer(min), known_.min ? "" : draft_.guess("no line gives the minimum"));
    set("max", Value::integer(std::max(known_.max.value_or(0), greatest)),
        known_.max ? "" : draft_.guess("no line gives the maximum, so this is the greatest size seen"));
    set("size", Value::integer(target_.initial),
        target_.sized ? "" : draft_.guess("the nodes that the logs name"));
    if (!draft_.history.census.has(autoscaler::kActor) && draft_.history.actions.loops.empty()) {
      set("autoscaled", Value::boolean(false),
          draft_.guess("without the autoscaler's log, each change is someone's resize"));
    }
    if (known_.provider == asg::kProvider && least < min) {
      set("asg", Value::map({{"min", Value::integer(least)}}), draft_.guess("AWS accepted a size this low"));
    }
  }

  void write_times() {
    const NodeGroupSpec usual;
    const Duration around_boot = usual.create_time.min + usual.ready_time.min;
    const std::optional<Duration> ready = time_to_ready(draft_, index_);
    draft_.boot_times.push_back(ready.value_or(usual.boot_time.min + around_boot));
    if (ready) {
      set("bootTime", duration_value(std::max<Duration>(*ready - around_boot, 1s)),
          draft_.guess("new nodes were Ready after " + format_rounded(*ready)));
    }
    if (const auto gone = usual_time(draft_, index_, MessageKind::kTerminating, MessageKind::kMachineGone)) {
      // The machine controller pauses between the stages of a deletion.
      const Duration pauses = 6 * mcm::release_of(draft_.settings.mcm.version).short_retry;
      const bool pausing = !mcm::release_of(draft_.settings.mcm.version).wakes_on_any_write;
      set("deleteTime", duration_value(std::max<Duration>(*gone - (pausing ? pauses : 0s), 1s)),
          draft_.guess("machines were gone after " + format_rounded(*gone) +
                       (pausing ? ", of which MCM pauses for " + format_rounded(pauses) : "")));
    }
  }

  Draft& draft_;
  size_t index_;
  const logs::KnownGroup& known_;
  const logs::TargetHistory& target_;
  Value group_ = Value::map();
};

}  // namespace

void add_groups(Draft& draft) {
  for (size_t group = 0; group < draft.history.targets.size(); ++group) GroupWriter(draft, group).write();
}

}  // namespace scalerace::guess
