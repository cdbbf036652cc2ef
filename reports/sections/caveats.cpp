#include "reports/sections/caveats.h"

#include <fmt/format.h>

#include "scenarios/format/words.h"
#include "scenarios/run/waiting.h"

namespace scalerace::reports {

std::vector<std::string> pending_at_end(const Judgement& judgement, Time end) {
  std::vector<std::string> workloads;
  for (const Waiting& waiting : waiting_in(judgement, end)) {
    if (waiting.at_end > 0)
      workloads.push_back(fmt::format("{} ({})", waiting.workload, count_of(waiting.at_end, "pod")));
  }
  return workloads;
}

void add_pending_at_end(Document& document, const std::vector<std::string>& workloads,
                        const std::string& which_run) {
  if (workloads.empty()) return;
  document.paragraph(
      {fmt::format("Still pending at the end{}: {}.", which_run, list_of(workloads, 6)), Tone::kWarning});
}

}  // namespace scalerace::reports
