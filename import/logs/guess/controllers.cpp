#include <fmt/format.h>

#include <algorithm>

#include "import/logs/guess/draft.h"
#include "input/words.h"
#include "models/asg/settings.h"
#include "models/mcm/settings.h"

// The releases and flags. Autoscalers from 1.29 on do not log their flags, but their timers betray some.
namespace scalerace::guess {
namespace {

using logs::Fact;
using logs::MessageKind;

const Fact* first_line(const Draft& draft, MessageKind says) {
  const auto& facts = draft.history.logs.facts;
  const auto found = std::ranges::find(facts, says, &Fact::says);
  return found == facts.end() ? nullptr : &*found;
}

const logs::Removal* first_scale_down(const Draft& draft) {
  const auto& removals = draft.history.actions.removals;
  const auto found = std::ranges::find(removals, SizeReason::kUnneeded, &logs::Removal::reason);
  return found == removals.end() ? nullptr : &*found;
}

void add_logged_flags(Draft& draft, const std::string& program, const std::string& field,
                      const LoggedFlags& flags) {
  for (const auto& [name, text] : flags.changed) draft.set({program, field, name}, Value::string(text));
  if (!flags.changed.empty())
    draft.comments[program + "." + field] = "Unless marked, as logged. Defaults are left out.";
  if (flags.refused.empty()) return;
  draft.comments[program] +=
      fmt::format("Guess: the defaults stand in for {}, whose logged value is not modelled.\n",
                  list_of(flags.refused, flags.refused.size()));
}

void guess_flag(Draft& draft, const std::string& name, Duration& flag, Duration value, std::string_view why,
                const Fact* line) {
  const SettingList settings = declare(draft.settings.autoscaler.flags);
  const bool exists =
      std::ranges::find(settings, name, &Setting::name)->exists_in(draft.settings.autoscaler.version);
  if (!exists || draft.settings.autoscaler_flags.given.contains(name) || value == flag) return;
  flag = std::max<Duration>(value, 0s);
  draft.set({"autoscaler", "flags", name}, duration_value(flag), draft.guess(why, line));
}

// A timer is noticed by the first loop after it has run out.
Duration whole_loops(const Draft& draft, Duration length) { return length - length % draft.scan_interval(); }

void guess_scale_down_timers(Draft& draft) {
  const logs::Removal* removal = first_scale_down(draft);
  if (removal == nullptr) return;
  autoscaler::Flags& flags = draft.settings.autoscaler.flags;
  const Fact* unneeded = nullptr;
  for (const Fact& fact : draft.history.logs.facts) {
    if (fact.at > removal->chosen->at) break;
    if (fact.says == MessageKind::kNodeUnneeded && fact.name == removal->chosen->name) unneeded = &fact;
  }
  guess_flag(
      draft, "scale-down-unneeded-time", flags.group.unneeded_time,
      unneeded != nullptr ? whole_loops(draft, unneeded->length) : 30s,
      unneeded != nullptr ? "the first node to go had been unneeded for this long" : "no line gives it",
      unneeded);

  // Older releases start as if they had just scaled up.
  const bool cools = autoscaler::release_of(draft.settings.autoscaler.version).starts_in_cooldown;
  Duration shortest = cools && draft.settings.start != nullptr
                          ? removal->chosen->at
                          : flags.delay_after_add + draft.scan_interval();
  const std::vector<logs::Order>& orders = draft.history.actions.orders;
  for (const logs::Removal& each : draft.history.actions.removals) {
    const auto next = std::ranges::upper_bound(orders, each.chosen->at, {},
                                               [](const logs::Order& order) { return order.plan->at; });
    if (each.reason != SizeReason::kUnneeded || next == orders.begin()) continue;
    shortest = std::min(shortest, each.chosen->at - std::prev(next)->plan->at);
  }
  guess_flag(draft, "scale-down-delay-after-add", flags.delay_after_add,
             std::min(flags.delay_after_add, whole_loops(draft, shortest) - draft.scan_interval()),
             "it is no longer than this, since a scale-down came so soon", nullptr);
}

void guess_order_timers(Draft& draft) {
  autoscaler::Flags& flags = draft.settings.autoscaler.flags;
  const Fact* failed = first_line(draft, MessageKind::kLaunchesFailed);
  const Fact* repair = first_line(draft, MessageKind::kRepairing);
  if (const Fact* timeout = first_line(draft, MessageKind::kOrderTimedOut)) {
    guess_flag(draft, "max-node-provision-time", flags.group.max_node_provision_time,
               whole_loops(draft, timeout->length), "an order timed out after this long", timeout);
  } else if (failed != nullptr && repair != nullptr && repair->at > failed->at) {
    guess_flag(draft, "max-node-provision-time", flags.group.max_node_provision_time,
               whole_loops(draft, repair->at - failed->at), "a wrong size was borne for at least this long",
               repair);
  }
  const Fact* backoff = first_line(draft, MessageKind::kBackoff);
  const auto until = backoff != nullptr ? logs::parse_stamp(*backoff->text) : std::nullopt;
  if (!until || !draft.history.logs.start) return;
  const Duration length = until->time - draft.history.logs.start->time_since_epoch() - backoff->at;
  if (length <= 0s || length > flags.max_backoff) return;
  guess_flag(draft, "initial-node-group-backoff-duration", flags.initial_backoff,
             std::chrono::round<std::chrono::seconds>(length), "the first back-off was this long", backoff);
}

// Builds that carry a patch keep the number of their release.
void guess_patch(Draft& draft) {
  if (draft.history.census.groups().front().provider != asg::kProvider) return;
  const autoscaler::Release release = autoscaler::release_of(draft.settings.autoscaler.version);
  if (const Fact* line = first_line(draft, MessageKind::kMarkingUnregistered);
      line != nullptr && release.skips_statusless_instances) {
    draft.set(
        {"policy"}, Value::string("count-unregistered"),
        draft.guess("a patched build, since this release does not remove unregistered instances", line));
  } else if (const Fact* repaired = first_line(draft, MessageKind::kRepaired)) {
    draft.set({"policy"}, Value::string("skip-placeholders"),
              draft.guess("a patched build, since no release corrects an ASG's size", repaired));
  }
}

void place_first_loop(Draft& draft) {
  const std::vector<logs::Loop>& loops = draft.history.actions.loops;
  const Fact* start = draft.settings.start;
  if (start != nullptr && !loops.empty() && start->at <= loops.front().start->at && start->at < 1min) {
    draft.set({"autoscaler", "firstLoop"}, draft.time(std::min(loops.front().start->at, start->at + 1min)));
    return;
  }
  // The timers that ran out in the logs need time to run before them.
  const autoscaler::Flags& flags = draft.settings.autoscaler.flags;
  const bool cools = autoscaler::release_of(draft.settings.autoscaler.version).starts_in_cooldown;
  draft.lead = 1min;
  if (first_scale_down(draft) != nullptr)
    draft.lead += std::max(flags.group.unneeded_time, cools ? flags.delay_after_add : 0s);
  if (loops.empty()) return;
  draft.set({"autoscaler", "firstLoop"},
            duration_value((loops.front().start->at + draft.lead) % draft.scan_interval()),
            draft.guess("in step with the first loop that was logged", loops.front().start));
}

void add_mcm(Draft& draft) {
  const LoggedSettings& settings = draft.settings;
  // Left out where the version implies it, so that setting another version tries that version's provider.
  const bool ledger = settings.autoscaler.removal == autoscaler::Removal::kLedger;
  if (ledger != autoscaler::release_of(settings.autoscaler.version).ledger) {
    draft.set({"autoscaler", "removal"}, text_value(name_of(settings.autoscaler.removal)),
              draft.guess("from the wording of the provider's messages"));
  }
  draft.set({"mcm", "version"}, Value::string(to_string(settings.mcm.version)),
            draft.guess("MCM does not log its version; this one is of the same time as the autoscaler"));
  add_logged_flags(draft, "mcm", "flags", settings.manager_flags);
  add_logged_flags(draft, "mcm", "machineControllerFlags", settings.machine_controller_flags);
  const Fact* timeout = first_line(draft, MessageKind::kJoinTimedOut);
  if (timeout != nullptr && timeout->length > 0s &&
      !settings.machine_controller_flags.given.contains("machine-creation-timeout")) {
    draft.set({"mcm", "machineControllerFlags", "machine-creation-timeout"}, duration_value(timeout->length),
              draft.cite("As a machine's failure gives it", timeout));
  }
}

}  // namespace

void add_controllers(Draft& draft) {
  if (draft.history.census.groups().empty()) {
    draft.lead = 1min;
    return;
  }
  const LoggedSettings& settings = draft.settings;
  guess_patch(draft);
  draft.set({"autoscaler", "version"}, Value::string(to_string(settings.autoscaler.version)),
            settings.start != nullptr ? draft.cite("As logged", settings.start)
                                      : draft.guess("no line gives the version"));
  add_logged_flags(draft, "autoscaler", "flags", settings.autoscaler_flags);
  if (settings.autoscaler_flags.given.empty()) {
    draft.comments["autoscaler"] +=
        "Guess: the flags are not logged, so all that are not set here have their defaults.";
  }
  guess_scale_down_timers(draft);
  guess_order_timers(draft);
  place_first_loop(draft);
  if (draft.history.census.groups().front().provider == mcm::kProvider) add_mcm(draft);
}

}  // namespace scalerace::guess
