#pragma once

#include "analysis/explore/search.h"
#include "analysis/prevent/prevention.h"

namespace scalerace::prevent {

// One way to play a scenario's own events.
struct Timing {
  uint64_t seed = 1;
  Duration shift{};   // of every event, which changes where in its loop each controller meets them
  bool calm = false;  // without the faults
};

// Its events so timed, in a run that ends at `end`.
Scenario timed(Scenario scenario, Timing timing, Time end);

bool is_fault(const Event& event);

// What happens without a remedy. Each remedy is judged against this.
class Incident {
 public:
  struct Replay {
    Timing timing;
    RunResult run;
  };

  // Throws InputError if no check is violated.
  Incident(Variant as_given, uint64_t seed);

  // What the incident violates, of the checks that the run does.
  std::vector<CheckKind> recurring(const Judgement& run) const;
  // The cost of runs that handled so many events. Unlike their time, it is the same on every machine.
  int64_t work_of(int64_t events) const;
  // So many runs of the scenario, or fewer if they would take more than this work.
  int affordable(int runs, int64_t work, int least) const;

  Variant variant;
  explore::TrialRunner runner;
  Seeds seeds;
  Tally cost;
  std::vector<CheckKind> checks;
  std::vector<EventKind> faults;
  RunResult worst;  // with causes: the run of the first seed that violates the most checks
  // Replays go on until then, so that what a remedy only postpones is seen. The first is on the worst seed.
  Time end{};
  std::vector<Replay> replays;
  std::set<CheckKind> replayed_checks;  // that any of them violates

 private:
  void find_checks();
  void add_replays();
};

}  // namespace scalerace::prevent
