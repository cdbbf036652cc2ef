#include <fmt/format.h>

#include <algorithm>

#include "import/logs/forms/prefixes.h"
#include "import/logs/guess/guess_scenario.h"
#include "input/words.h"
#include "models/asg/settings.h"

// The releases and flags. From 1.29 the autoscaler does not log its flags, so some are inferred from times.
namespace scalerace::logs {
namespace {

const Removal* first_scale_down(const ScenarioBuilder& builder) {
  const auto& removals = builder.history.actions.removals;
  const auto found = std::ranges::find(removals, SizeReason::kUnneeded, &Removal::reason);
  return found == removals.end() ? nullptr : &*found;
}

void add_logged_flags(ScenarioBuilder& builder, const std::string& program, const std::string& field,
                      const LoggedFlags& flags) {
  for (const auto& [name, value] : flags.changed) builder.set({program, field, name}, value);
  if (!flags.changed.empty())
    builder.comments[program + "." + field] = fmt::format(
        "Unless marked, as {}. Defaults are left out.",
        builder.history.declared.fields().is_null() ? "logged" : "logged, or as in the manifests");
  if (flags.refused.empty()) return;
  builder.comments[program] +=
      fmt::format("Guess: the defaults are used for {}, whose logged value is not modelled.\n",
                  list_of(flags.refused, flags.refused.size()));
}

void guess_flag(ScenarioBuilder& builder, const std::string& name, Duration& flag, Duration value,
                std::string_view why, const Fact* line) {
  const SettingList settings = declare(builder.settings.autoscaler.flags);
  const bool exists =
      std::ranges::find(settings, name, &Setting::name)->exists_in(builder.settings.autoscaler.version);
  if (!exists || builder.settings.autoscaler_flags.given.contains(name) || value == flag) return;
  flag = std::max<Duration>(value, 0s);
  builder.set({"autoscaler", "flags", name}, duration_value(flag), builder.guess(why, line));
}

// A timer is noticed by the first loop after it has run out.
Duration whole_loops(const ScenarioBuilder& builder, Duration length) {
  return length - length % builder.scan_interval();
}

void guess_scale_down_timers(ScenarioBuilder& builder) {
  const Removal* removal = first_scale_down(builder);
  if (removal == nullptr) return;
  autoscaler::Flags& flags = builder.settings.autoscaler.flags;
  const Fact* unneeded = nullptr;
  for (const Fact& fact : builder.history.logs.facts) {
    if (fact.at > removal->chosen->at) break;
    if (fact.kind == kNodeUnneeded && fact.name == removal->chosen->name) unneeded = &fact;
  }
  if (unneeded != nullptr) {
    guess_flag(builder, "scale-down-unneeded-time", flags.group.unneeded_time,
               whole_loops(builder, unneeded->length),
               "the first removed node had been unneeded for this long", unneeded);
  } else if (!builder.history.declared.has_autoscaler()) {
    guess_flag(builder, "scale-down-unneeded-time", flags.group.unneeded_time, 30s, "the logs do not give it",
               nullptr);
  }

  // Older releases start as if they had just scaled up.
  Duration shortest = builder.release().starts_in_cooldown && builder.settings.start != nullptr
                          ? removal->chosen->at
                          : flags.delay_after_add + builder.scan_interval();
  const std::deque<ScaleUp>& scale_ups = builder.history.actions.scale_ups;
  for (const Removal& each : builder.history.actions.removals) {
    const auto next = std::ranges::upper_bound(scale_ups, each.chosen->at, {},
                                               [](const ScaleUp& scale_up) { return scale_up.plan->at; });
    if (each.reason != SizeReason::kUnneeded || next == scale_ups.begin()) continue;
    shortest = std::min(shortest, each.chosen->at - std::prev(next)->plan->at);
  }
  guess_flag(builder, "scale-down-delay-after-add", flags.delay_after_add,
             std::min(flags.delay_after_add, whole_loops(builder, shortest) - builder.scan_interval()),
             "at most this long, since a scale-down came so soon", nullptr);
}

void guess_scale_up_timers(ScenarioBuilder& builder) {
  autoscaler::Flags& flags = builder.settings.autoscaler.flags;
  const Fact* failed = builder.first_line(kLaunchesFailed);
  const Fact* repair = builder.first_line(kRepairing);
  if (const Fact* timeout = builder.first_line(kScaleUpTimedOut)) {
    guess_flag(builder, "max-node-provision-time", flags.group.max_node_provision_time,
               whole_loops(builder, timeout->length), "a scale-up timed out after this long", timeout);
  } else if (failed != nullptr && repair != nullptr && repair->at > failed->at) {
    guess_flag(builder, "max-node-provision-time", flags.group.max_node_provision_time,
               whole_loops(builder, repair->at - failed->at), "the target was wrong for at least this long",
               repair);
  }
  const Fact* backoff = builder.first_line(kBackoff);
  const auto until = backoff != nullptr ? parse_stamp(*backoff->text) : std::nullopt;
  if (!until || !builder.history.logs.start) return;
  const Duration length = until->time - builder.history.logs.start->time_since_epoch() - backoff->at;
  if (length <= 0s || length > flags.max_backoff) return;
  guess_flag(builder, "initial-node-group-backoff-duration", flags.initial_backoff,
             std::chrono::round<std::chrono::seconds>(length), "the first back-off was this long", backoff);
}

// Builds that carry a patch keep the number of their release.
void guess_patch(ScenarioBuilder& builder) {
  if (!builder.history.inventory.groups_use(asg::kProvider)) return;
  if (const Fact* line = builder.first_line(kMarkingUnregistered);
      line != nullptr && builder.release().skips_statusless_instances) {
    builder.set(
        {"policy"}, Value::string("count-unregistered"),
        builder.guess("a patched build, since this release does not remove unregistered instances", line));
  } else if (const Fact* repaired = builder.first_line(kRepaired)) {
    builder.set({"policy"}, Value::string("skip-placeholders"),
                builder.guess("a patched build, since no release corrects an ASG's size", repaired));
  }
}

void place_first_loop(ScenarioBuilder& builder) {
  const std::deque<Loop>& loops = builder.history.actions.loops;
  const Fact* start = builder.settings.start;
  if (start != nullptr && !loops.empty() && start->at <= loops.front().start->at && start->at < 1min) {
    builder.lead = 0s;
    builder.set({"autoscaler", "firstLoop"},
                builder.time(std::min(loops.front().start->at, start->at + 1min)));
    return;
  }
  // The timers that ran out in the logs need time to run before them.
  const autoscaler::Flags& flags = builder.settings.autoscaler.flags;
  if (first_scale_down(builder) != nullptr)
    builder.lead += std::max(flags.group.unneeded_time,
                             builder.release().starts_in_cooldown ? flags.delay_after_add : 0s);
  if (loops.empty()) return;
  builder.set({"autoscaler", "firstLoop"},
              duration_value((loops.front().start->at + builder.lead) % builder.scan_interval()),
              builder.guess("aligned with the first loop in the logs", loops.front().start));
}

void add_mcm(ScenarioBuilder& builder) {
  const LoggedSettings& settings = builder.settings;
  // Left out where the version implies it, so that setting another version tries that version's provider.
  const bool ledger = settings.autoscaler.removal == autoscaler::Removal::kLedger;
  if (ledger != builder.release().ledger) {
    builder.set({"autoscaler", "removal"}, text_value(name_of(settings.autoscaler.removal)),
                builder.guess("from the wording of the provider's messages"));
  }
  builder.set({"mcm", "version"}, Value::string(to_string(settings.mcm.version)),
              settings.mcm_start != nullptr
                  ? builder.cite("As logged", settings.mcm_start)
                  : builder.guess("the logs do not give it; this one is as old as the autoscaler's"));
  add_logged_flags(builder, "mcm", "flags", settings.manager_flags);
  add_logged_flags(builder, "mcm", "machineControllerFlags", settings.machine_controller_flags);
  const Fact* timeout = builder.first_line(kJoinTimedOut);
  if (timeout != nullptr && timeout->length > 0s &&
      !settings.machine_controller_flags.given.contains("machine-creation-timeout")) {
    builder.set({"mcm", "machineControllerFlags", "machine-creation-timeout"},
                duration_value(timeout->length), builder.cite("As logged when a machine failed", timeout));
  }
}

}  // namespace

void add_controllers(ScenarioBuilder& builder) {
  if (builder.history.inventory.groups().empty()) return;
  const LoggedSettings& settings = builder.settings;
  const Declared& declared = builder.history.declared;
  if (declared.is_gardeners()) builder.set({"defaults"}, Value::string("gardener"), "From the manifests.");
  guess_patch(builder);
  builder.set({"autoscaler", "version"}, Value::string(to_string(settings.autoscaler.version)),
              settings.start != nullptr       ? builder.cite("As logged", settings.start)
              : declared.autoscaler_version() ? "From the manifests."
                                              : builder.guess("the logs do not give the version"));
  add_logged_flags(builder, "autoscaler", "flags", settings.autoscaler_flags);
  if (settings.autoscaler_flags.given.empty() && !declared.has_autoscaler()) {
    builder.comments["autoscaler"] +=
        "Guess: the flags are not logged, so all that are not set here have their defaults.";
  }
  guess_scale_down_timers(builder);
  guess_scale_up_timers(builder);
  place_first_loop(builder);
  if (builder.history.inventory.groups_use(mcm::kProvider)) add_mcm(builder);
}

}  // namespace scalerace::logs
