#pragma once

#include <string>
#include <vector>

#include "reports/html/activity/run_view.h"

// What led to a violation or a write, with what was believed at each step.
namespace scalerace::html {

// One thing that a controller believed, beside what was true.
struct Belief {
  std::string believed;
  std::string truth;

  bool mistaken() const { return believed != truth; }
};

// What a step's actor believed. For a write that is its latest view, or else the one belief that a violation
// rests on. Every figure and table asks here, so that they agree.
std::vector<Belief> beliefs_of(const Record& record, const RunView& run);

// What the record shows its actor to have believed, against the truth just before `at`. Beliefs whose truth
// the run does not know are left out.
std::vector<Belief> beliefs_in(const Record& record, Time at, const RunView& run);

// Such as `in truth: target 3, 2 nodes on the way`. Empty if none is mistaken.
std::string correction(const std::vector<Belief>& beliefs);
// Likewise, but after what was believed if the record's own sentence does not say that.
std::string correction(const Record& record, const std::vector<Belief>& beliefs);

// The last of its causes up to the violation; null if there is none.
const Narrated* violating_step(const Violation& violation);

// One of a violation's causes. Steps are numbered from 1, alike in the figure and in the table.
struct ChainStep {
  const Narrated* told = nullptr;
  std::vector<size_t> causes;  // earlier steps, by position
  std::vector<Belief> beliefs;
  bool violates = false;  // the last step up to the violation
};

using Chain = std::vector<ChainStep>;

// Points into the violation.
Chain chain_of(const Violation& violation, const RunView& run);

// From just before the steps until a while after the violation. Opening steps that lie so far back that they
// would crowd the others together are left outside.
TimeAxis incident_axis(const Violation& violation, const RunView& run);

// Each step, with what was believed beside what was true.
Markup chain_table(const Chain& chain, const RunView& run);

// Likewise for the writes of targets and replicas.
Markup changes_table(const RunView& run);

}  // namespace scalerace::html
