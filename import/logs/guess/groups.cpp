#include <algorithm>
#include <map>

#include "import/logs/guess/guess_scenario.h"
#include "models/asg/settings.h"

namespace scalerace::logs {
namespace {

// The median time from a machine's line of one kind to its first of another.
std::optional<Duration> usual_time(const ScenarioBuilder& builder, size_t group, MessageKind from,
                                   MessageKind to) {
  std::map<std::string_view, Time> began;
  std::vector<Duration> lengths;
  for (const Fact* line : builder.lines[group]) {
    if (line->kind == from) began.emplace(*line->name, line->at);
    // A machine that never had a node has no instance to wait for.
    const Inventory& inventory = builder.history.inventory;
    if (line->kind != to || inventory[inventory.machine(*line)].lacks_node) continue;
    if (const auto start = began.extract(*line->name)) lengths.push_back(line->at - start.mapped());
  }
  if (lengths.empty()) return std::nullopt;
  std::ranges::sort(lengths);
  return lengths[(lengths.size() - 1) / 2];
}

std::optional<Duration> time_to_ready(const ScenarioBuilder& builder, size_t group) {
  if (const auto joined = usual_time(builder, group, kCreatedMachine, kJoined)) return joined;
  std::optional<Duration> quickest;
  for (const Fact* line : builder.lines[group]) {
    if (line->kind == kScaleUpFinished)
      quickest = std::min<Duration>(quickest.value_or(line->length), line->length);
  }
  return quickest;
}

// What the manifests say of how a group behaves. Its nodes stay a guess, as its pods are.
void copy_declared(const Value& declared, Value& group) {
  for (const char* key : {"zone", "maxSurge", "maxUnavailable", "priority", "flags"}) {
    if (!declared[key].is_null()) group.set(key, declared[key]);
  }
}

// No pod of the scenario selects such a group, so it is kept at its minimum.
void add_unlogged_group(ScenarioBuilder& builder, const Value& declared) {
  const int min = count_in(declared["min"]).value_or(0);
  Value group = Value::map({{"name", declared["name"]},
                            {"provider", declared["provider"]},
                            {"min", Value::integer(min)},
                            {"max", Value::integer(count_in(declared["max"]).value_or(min))},
                            {"size", Value::integer(min)},
                            {"node", yaml_value("{cpu: 2, memory: 8Gi}")}});
  copy_declared(declared, group);
  builder.comments["nodeGroups." + declared["name"].text()] =
      "From the manifests. Guess: the logs do not show it, so it stays at its minimum.";
  builder.document.edit("nodeGroups").push_back(std::move(group));
}

class GroupWriter {
 public:
  GroupWriter(ScenarioBuilder& builder, size_t index) : builder_(builder), index_(index) {}

  void write() {
    set("name", Value::string(legal_name(known_.name)));
    set("provider", text_value(name_of(known_.provider)));
    write_sizes();
    set("node", yaml_value("{cpu: 2, memory: 8Gi, labels: {group: g" + std::to_string(index_ + 1) + "}}"),
        builder_.guess("the size does not matter, since each pod below fills a node"));
    copy_declared(known_.declared, group_);
    write_times();
    builder_.document.edit("nodeGroups").push_back(std::move(group_));
  }

 private:
  void set(const std::string& key, Value value, const std::string& why = {}) {
    group_.set(key, std::move(value));
    if (!why.empty()) builder_.comments["nodeGroups." + legal_name(known_.name) + "." + key] = why;
  }

  void write_sizes() {
    int least = target_.initial;
    int greatest = std::max({target_.initial, known_.min.value_or(0), 1});
    for (const TargetChange& change : target_.changes) {
      least = std::min(least, change.to);
      greatest = std::max(greatest, change.to);
    }
    const int min = known_.min.value_or(0);
    set("min", Value::integer(min), known_.min ? "" : builder_.guess("the logs do not give the minimum"));
    set("max", Value::integer(std::max(known_.max.value_or(0), greatest)),
        known_.max ? ""
                   : builder_.guess("the logs do not give the maximum, so this is the largest size seen"));
    set("size", Value::integer(target_.initial),
        target_.sized ? "" : builder_.guess("the nodes that the logs name"));
    if (!builder_.history.inventory.has(autoscaler::kActor) && builder_.history.actions.loops.empty()) {
      set("autoscaled", Value::boolean(false),
          builder_.guess("without the autoscaler's log, each change counts as a manual resize"));
    }
    if (known_.provider == asg::kProvider && least < min) {
      set("asg", Value::map({{"min", Value::integer(least)}}),
          builder_.guess("AWS accepted a size this low"));
    }
  }

  void write_times() {
    const NodeGroupSpec usual;
    const Duration around_boot = usual.create_time.min + usual.ready_time.min;
    const std::optional<Duration> ready = time_to_ready(builder_, index_);
    builder_.boot_times.push_back(ready.value_or(usual.boot_time.min + around_boot));
    if (ready) {
      set("bootTime", duration_value(std::max<Duration>(*ready - around_boot, 1s)),
          builder_.guess("new nodes were Ready after " + format_rounded(*ready)));
    }
    if (const auto gone = usual_time(builder_, index_, kTerminating, kMachineGone)) {
      // The machine controller pauses between the stages of a deletion.
      const auto release = mcm::release_of(builder_.settings.mcm.version);
      const Duration pauses = release.wakes_on_any_write ? 0s : 6 * release.short_retry;
      set("deleteTime", duration_value(std::max<Duration>(*gone - pauses, 1s)),
          builder_.guess("machines were gone after " + format_rounded(*gone) +
                         (pauses > 0s ? ", of which MCM pauses for " + format_rounded(pauses) : "")));
    }
  }

  ScenarioBuilder& builder_;
  size_t index_;
  const KnownGroup& known_ = builder_.history.inventory.groups()[index_];
  const TargetHistory& target_ = builder_.history.targets[index_];
  Value group_ = Value::map();
};

}  // namespace

void add_groups(ScenarioBuilder& builder) {
  for (size_t group = 0; group < builder.history.targets.size(); ++group) GroupWriter(builder, group).write();
  const std::vector<KnownGroup>& logged = builder.history.inventory.groups();
  for (const Value& declared : builder.history.declared.fields()["nodeGroups"].items()) {
    if (!logged.empty() && std::ranges::count(logged, declared["name"].text(), &KnownGroup::name) == 0)
      add_unlogged_group(builder, declared);
  }
}

}  // namespace scalerace::logs
