#pragma once

#include <vector>

#include "analysis/explore/draw.h"
#include "analysis/explore/search.h"

namespace scalerace::explore {

// Runs that share a seed and a few kinds of fault. The first has no added fault. Each of the others takes the
// faults of an earlier one and adds one or two, aimed at that run's moments, so that a second fault can
// affect what only the first brought about.
//
// Where there are guesses, the next runs try ever fewer of them, and the rest build on the first that falls
// short.
class Family {
 public:
  // `ground` must outlive it.
  Family(const Ground& ground, bool aimed, Random random);

  // The result of one more run, which has this number in the search.
  ExploreResult run_next(int number);
  // That its runs have handled, as a measure of their cost.
  int64_t events() const { return events_; }

 private:
  struct Member {
    Trial trial;
    Moments moments;
  };

  Member next_member();
  std::vector<Goal> suspected_harms(const Judgement& run) const;
  std::vector<Goal> own_goals(const Simulation& simulation, const Judgement& run,
                              ExploreResult& result) const;
  Trial needed_for(const Trial& trial, Goal goal) const;

  const TrialRunner& runner_;
  bool aimed_;
  Random random_;
  uint64_t seed_;
  FaultDrawer drawer_;
  std::vector<Event> guesses_;  // still to try
  std::vector<Member> parents_;
  std::vector<Goal> met_without_faults_;
  int64_t events_ = 0;
  Judgement calm_baseline_;  // the baseline's run without faults
};

}  // namespace scalerace::explore
