#include "analysis/explore/family.h"

#include <algorithm>

#include "analysis/explore/shrink.h"

namespace scalerace::explore {
namespace {

constexpr int64_t kGreatestSeed = 999'999;  // short enough to type

void count_strikes(const std::vector<Event>& faults, const std::vector<Event>& touching, ExploreResult& one) {
  for (const Event& fault : faults) one.tried[fault.kind()].labels[label_of(fault)].runs = 1;
  for (const Event& fault : touching) one.tried[fault.kind()].labels[label_of(fault)].touched = 1;
}

Depth depth_of(const Bench& bench, const Trial& trial, const std::vector<Event>& touching) {
  if (trial.faults.empty()) return Depth::kNoFault;
  if (touching.empty()) return Depth::kTouchedNothing;
  const std::vector<Event>& own = bench.base().events;
  const Time first_event = own.empty() ? Time{} : std::ranges::min_element(own, {}, &Event::at)->at;
  const auto leaves_time = [&](const Event& fault) {
    return std::max(first_event, fault.at + fault.length.value_or(0s)) + bench.time_to_act() <=
           bench.base().duration;
  };
  return std::ranges::any_of(touching, leaves_time) ? Depth::kTested : Depth::kNoTimeToAct;
}

}  // namespace

Family::Family(const Bench& bench, const Targets& targets, std::span<const EventKind> kinds, bool aimed,
               Random random)
    : bench_(bench),
      aimed_(aimed),
      random_(random),
      seed_(static_cast<uint64_t>(random_.between(1, kGreatestSeed))),
      drawer_(targets, kinds, bench.base().duration, random.stream("faults")) {
  // A wrong guess can spoil every run that has it.
  for (const Event& guess : bench.guesses()) {
    if (random_.below(4) > 0) guesses_.push_back(guess);
  }
}

ExploreResult Family::run_next(int number) {
  const bool guessing = !parents_.empty() && !guesses_.empty();
  Member child = conceive();
  const RunResult run = bench_.run(child.trial, &child.moments);
  const std::vector<Goal> goals = bench_.goals_met(run);
  if (parents_.empty()) met_without_faults_ = goals;

  ExploreResult one{.runs = 1, .hits = goals.empty() ? 0 : 1};
  std::vector<Event> touching = bench_.touching(child.trial, run);
  one.depth = depth_of(bench_, child.trial, touching);
  one.unasked_runs = run.program_unasked ? 1 : 0;
  count_strikes(child.trial.faults, touching, one);
  // The children of a run that found something would only find it again.
  bool fertile = parents_.empty() || (!touching.empty() && touching.size() < kMostFaults);
  for (const Goal goal : goals) {
    const Trial needed = what_it_takes(child.trial, goal);
    one.shapes[shape_of(goal, needed.faults)] = {1, number, needed.faults.size(), needed};
    fertile = fertile && needed.faults.empty();
  }
  child.trial.faults = std::move(touching);
  if (guessing && fertile) {
    parents_.clear();
    guesses_.clear();
  } else if (guessing) {
    guesses_.erase(guesses_.begin() + random_.between(0, std::ssize(guesses_) - 1));
  }
  if (fertile) parents_.push_back(std::move(child));
  return one;
}

Family::Member Family::conceive() {
  Member child{{seed_, {}}, Moments(bench_.base().duration, Random(random_.next()))};
  if (parents_.empty()) return child;
  if (!guesses_.empty()) return {{seed_, guesses_}, child.moments};
  const Member& parent = parents_[random_.below(parents_.size())];
  child.trial = parent.trial;
  for (int64_t more = random_.between(1, 2); more > 0; --more)
    drawer_.add_to(child.trial.faults, aimed_ ? &parent.moments : nullptr);
  return child;
}

Trial Family::what_it_takes(const Trial& trial, Goal goal) const {
  if (std::ranges::count(met_without_faults_, goal) > 0) return {seed_, {}};
  return {seed_, fewest_faults(trial.faults, [&](const std::vector<Event>& faults) {
            return !faults.empty() && bench_.meets(bench_.run({seed_, faults}), goal);
          })};
}

}  // namespace scalerace::explore
