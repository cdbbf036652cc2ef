#include "analysis/prevent/challenge.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analysis/explore/family.h"
#include "analysis/prevent/side_effects.h"
#include "input/words.h"
#include "scenarios/format/writer.h"

namespace scalerace::prevent {
namespace {

constexpr int kLeastRuns = 2 * explore::kFamilyRuns;  // of a search, however large the scenario
constexpr int kOneFamilyIn = 4;                       // has its faults in place of the incident's
constexpr int64_t kSeedsToDraw = 999'999;
constexpr Delay kLeads{1ms, 5s};  // of a fault before the moment that it is aimed at
constexpr const char* kOtherTiming = "with other timing";
constexpr const char* kAimedAnew = "when the same faults are aimed anew";

// A race needs no fault, and another timer changes only who wins it. So such a remedy has to stand a pause.
std::vector<EventKind> kinds_to_try(const Incident& incident, const Remedy& remedy) {
  using enum CheckKind;
  const auto is_race = [](CheckKind check) {
    return is_any(check, kDoubleScaleDown, kWrongNodeRemoved, kOverprovisioning, kBelowMinSize);
  };
  const auto is_timer = [](const Override& change) { return parse_duration(change.value).value_or(0s) > 0s; };
  if (incident.faults.empty() && std::ranges::all_of(incident.checks, is_race) &&
      std::ranges::all_of(remedy.set, is_timer))
    return {EventKind::kHang};
  return incident.faults;
}

// A fault near the end of the scenario needs time to do its harm.
explore::Ground ground_for(const Variant& variant, const std::vector<EventKind>& kinds) {
  const explore::TrialRunner as_given(variant.subject, {variant.policy}, false);
  Scenario longer = as_given.base();
  longer.duration += as_given.time_to_act();
  explore::Ground ground{as_given.with_base(longer), explore::Targets(longer)};
  std::ranges::copy_if(kinds, std::back_inserter(ground.kinds),
                       [&](EventKind kind) { return ground.targets.offer(kind); });
  return ground;
}

std::optional<explore::Ground> without_faults_of_controllers(explore::Ground ground) {
  Scenario bare = ground.runner.base();
  if (std::erase_if(bare.events, explore::is_fault_of_controller) == 0) return std::nullopt;
  ground.runner = ground.runner.with_base(std::move(bare));
  return ground;
}

std::vector<size_t> fault_positions(const Scenario& scenario) {
  std::vector<size_t> positions;
  for (size_t position = 0; position < scenario.events.size(); ++position) {
    if (is_fault(scenario.events[position])) positions.push_back(position);
  }
  return positions;
}

// The run goes on for as much longer as the fault lasts.
Scenario with_fault(Scenario scenario, size_t position, const Event& fault) {
  scenario.duration += fault.after + std::min(fault.length.value_or(0s), scenario.duration);
  scenario.events[position] = fault;
  return scenario;
}

Event aimed_at(Event fault, Time moment, Random& random) {
  const Duration lead = std::min(random.draw(kLeads), fault.length.value_or(kNever) / 2);
  fault.at = std::chrono::floor<std::chrono::milliseconds>(std::max<Time>(moment + fault.after - lead, 0s));
  fault.when.reset();
  fault.after = 0s;
  return fault;
}

std::string with_faults(const NewFaults& faults) {
  const std::vector<std::string> causes = explore::shape_of({}, faults.trial.faults).causes;
  if (causes.empty()) return faults.in_place ? "without the incident's faults of controllers" : kOtherTiming;
  return fmt::format("with a new fault ({}){}", fmt::join(causes, " + "),
                     faults.in_place ? " in place of the incident's" : "");
}

}  // namespace

Challenge::Challenge(const Incident& incident, Remedy proposed, const PreventRequest& request)
    : remedy(std::move(proposed)), incident_(&incident) {
  try {
    variant_.emplace(request.load(remedy.set));
    ground_.emplace(ground_for(*variant_, kinds_to_try(incident, remedy)));
    bare_ground_ = without_faults_of_controllers(*ground_);
  } catch (const InputError& error) {
    remedy.objection = {Flaw::kRefused, fmt::format("it could not be tried: {}", error.what())};
  }
}

const explore::Ground& Challenge::ground(bool in_place) const {
  return in_place ? bare_ground_.value() : ground_.value();
}

Scenario Challenge::scenario_of(const NewFaults& faults) const {
  return ground(faults.in_place).runner.scenario_of(faults.trial);
}

RunResult Challenge::run(const Scenario& scenario, std::vector<Observer*> observers) {
  ++remedy.runs;
  RunResult result =
      runner().run(Simulation(scenario), runner().policy(),
                   {.seed = scenario.seed, .with_causes = false, .observers = std::move(observers)});
  work += incident_->work_of(result.events);
  return result;
}

void Challenge::object(Objection objection, const Scenario& scenario) {
  ScenarioSummary command = summary();
  command.add_overrides({{"duration", format_duration(scenario.duration)}});
  const Value played = to_value(scenario)["events"];
  if (!(played == to_value(runner().base())["events"]))
    command.add_overrides({{"events", played.is_null() ? "[]" : to_inline_yaml(played)}});
  objection.replay = command.replay(runner().policy().name, scenario.seed);
  remedy.objection = std::move(objection);
}

// One timing can make any run look slow, so a side effect counts if most of them show it.
void Challenge::replay() {
  struct Votes {
    int runs = 0;
    std::vector<std::pair<Objection, Timing>> against;
  };
  std::map<bool, Votes> by_calm;
  for (const Incident::Replay& before : incident_->replays) {
    if (!stands()) return;
    const Scenario scenario = timed(runner().base(), before.timing, incident_->end);
    const RunResult after = run(scenario);
    judge_replay(before, after, scenario);
    Votes& votes = by_calm[before.timing.calm];
    ++votes.runs;
    if (auto objection = side_effect(*incident_, after.judgement, before.run.judgement))
      votes.against.emplace_back(std::move(*objection), before.timing);
  }
  for (const auto& [calm, votes] : by_calm) {
    if (!stands() || 2 * std::ssize(votes.against) <= votes.runs) continue;
    const auto& [objection, timing] = votes.against.front();
    object(objection, timed(runner().base(), timing, incident_->end));
  }
  if (stands() && is_any(remedy.kind, RemedyKind::kSetting, RemedyKind::kCombination)) {
    if (const std::vector<CheckKind> hidden = hidden_violations(*incident_, *variant_); !hidden.empty()) {
      object({Flaw::kHidesIt, fmt::format("it only changes what {} allows", name_of(hidden.front()))},
             timed(runner().base(), {incident_->worst.seed}, runner().end_of_faults()));
    }
  }
  remedy.passes_replays = stands();
}

void Challenge::judge_replay(const Incident::Replay& before, const RunResult& after,
                             const Scenario& scenario) {
  const std::vector<CheckKind> recurring = incident_->recurring(after.judgement);
  if (&before == &incident_->replays.front()) {
    digest = after.digest;
    helps = recurring.size() < incident_->recurring(before.run.judgement).size();
    if (after.digest == before.run.digest && !recurring.empty())
      return object({Flaw::kNoEffect, "the run is the same"}, scenario);
    if (!recurring.empty())
      return object({Flaw::kStillHappens, fmt::format("{} still happens", name_of(recurring.front()))},
                    scenario);
  }
  if (!recurring.empty())
    return object({Flaw::kReturns, fmt::format("{} returns {}", name_of(recurring.front()), kOtherTiming)},
                  scenario);
  for (const Violation& violation : after.judgement.violations) {
    if (!incident_->replayed_checks.contains(violation.check))
      return object({Flaw::kOtherViolation, fmt::format("it leads to {}", name_of(violation.check))},
                    scenario);
  }
}

void Challenge::try_timing(const Scenario& scenario, const char* change) {
  if (!stands()) return;
  const std::vector<CheckKind> recurring = incident_->recurring(run(scenario).judgement);
  if (!recurring.empty())
    object({Flaw::kReturns, fmt::format("{} returns {}", name_of(recurring.front()), change)}, scenario);
}

void Challenge::aim_anew(int runs) {
  if (!stands()) return;
  Scenario scenario = timed(runner().base(), {incident_->worst.seed}, runner().base().duration);
  const std::vector<size_t> positions = fault_positions(scenario);
  Random random =
      Random(incident_->seeds.first).stream("aim anew").stream(static_cast<uint64_t>(remedy.runs));
  explore::Moments moments(scenario.duration, random.stream("moments"));
  run(scenario, {&moments});
  const int last = remedy.runs + runs;
  for (const size_t position : positions) {
    for (const Event& tied : explore::tied_forms(scenario.events[position])) {
      if (remedy.runs < last) try_timing(with_fault(scenario, position, tied), kAimedAnew);
    }
  }
  while (stands() && remedy.runs < last) {
    scenario.seed = static_cast<uint64_t>(random.between(1, kSeedsToDraw));
    const std::optional<explore::Moment> moment = moments.draw(random);
    if (positions.empty() || !moment) {
      const Duration shift = std::chrono::milliseconds(random.between(0, 60'000));
      try_timing(timed(scenario, {scenario.seed, shift}, scenario.duration + shift), kOtherTiming);
      continue;
    }
    const size_t position = positions[random.below(positions.size())];
    try_timing(with_fault(scenario, position, aimed_at(scenario.events[position], moment->at, random)),
               kAimedAnew);
  }
}

void Challenge::fail_writes() {
  if (!stands() || std::ranges::count(ground_->kinds, EventKind::kApiFault) == 0) return;
  for (const Actor component : ground_->targets.components) {
    if (component->role != Role::kNodeScaler) continue;
    for (const ApiFaultMode mode : {ApiFaultMode::kLostReply, ApiFaultMode::kReject}) {
      const action::ApiFault fault{.client = component, .mode = mode, .verb = Verb::kWrite, .count = 1};
      for (const Event& tied : explore::tied_forms({.action = fault})) {
        const explore::Trial trial{incident_->worst.seed, {tied}};
        retry({trial});
        if (bare_ground_) retry({trial, true});
      }
    }
  }
}

void Challenge::search(Effort effort, const Execution& execution) {
  const auto goes_on = [&] {
    return searched_.runs < effort.runs && (searched_.work < effort.work || searched_.runs < kLeastRuns);
  };
  while (stands() && goes_on() && !execution.stopped()) {
    const int64_t before = work;
    if (ground_->kinds.empty()) {
      aim_anew(explore::kFamilyRuns - 1);
    } else {
      search_family();
    }
    searched_.runs += explore::kFamilyRuns;
    searched_.work += work - before;
  }
}

void Challenge::search_family() {
  // Not the stream of `explore`, so that a search with the same seed is a second opinion.
  const Random random = Random(incident_->seeds.first).stream("prevent");
  const bool in_place = bare_ground_ && searched_.runs / explore::kFamilyRuns % kOneFamilyIn == 1;
  explore::Family family(ground(in_place), true, random.stream(static_cast<uint64_t>(searched_.runs)));
  for (int member = 0; member < explore::kFamilyRuns && stands(); ++member) {
    ++remedy.runs;
    for (const auto& [shape, finding] : family.run_next(searched_.runs + member).shapes) {
      if (stands()) judge_finding(shape.goal.check.value(), {finding.trial, in_place});
    }
  }
  work += incident_->work_of(family.events());
}

void Challenge::retry(const NewFaults& faults) {
  if (!stands() || ground_->kinds.empty()) return;
  const std::vector<CheckKind> recurring = incident_->recurring(run(scenario_of(faults)).judgement);
  if (!recurring.empty()) judge_finding(recurring.front(), faults);
}

void Challenge::judge_finding(CheckKind check, const NewFaults& faults) {
  const Scenario scenario = scenario_of(faults);
  if (std::ranges::count(incident_->checks, check) > 0) {
    refutation = faults;
    object({Flaw::kReturns, fmt::format("{} returns {}", name_of(check), with_faults(faults))}, scenario);
  } else if (remedy.still_possible.contains(check) || happens_anyway(check, scenario)) {
    remedy.still_possible.insert(check);
  } else {
    object({Flaw::kOtherViolation, fmt::format("it leads to {} {}", name_of(check), with_faults(faults))},
           scenario);
  }
}

// The faults are timed to the remedy's run, so they get a few seeds to do the same without it.
bool Challenge::happens_anyway(CheckKind check, const Scenario& remedied) const {
  constexpr uint64_t kSeeds = 10;
  if (incident_->replayed_checks.contains(check)) return true;
  const explore::TrialRunner& without = incident_->runner;
  Scenario scenario = without.base();
  scenario.events = remedied.events;
  scenario.duration = remedied.duration;
  const Simulation simulation(std::move(scenario));
  for (uint64_t seed = remedied.seed; seed < remedied.seed + kSeeds; ++seed) {
    if (without.judge(simulation, without.policy(), seed).violates(check)) return true;
  }
  return false;
}

void Challenge::measure_cost() {
  const Seeds seeds = incident_->seeds;
  for (uint64_t seed = seeds.first; stands() && seed <= seeds.last(); ++seed)
    remedy.cost.add(variant_->subject.run(variant_->policy, {.seed = seed, .with_causes = false}));
}

}  // namespace scalerace::prevent
