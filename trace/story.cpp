#include "trace/story.h"

#include "trace/narration.h"

namespace scalerace {

void Story::add(const Record& record) {
  constexpr Duration kFoldWithin = 10s;
  for (auto step = steps_.rbegin(); step != steps_.rend() && record.at - step->front().at <= kFoldWithin;
       ++step) {
    if (alike(step->front(), record)) return step->push_back(record);
  }
  if (steps_.size() == most_steps_) {
    whole_ = false;
    if (keep_ == Keep::kFirst) return;
    steps_.pop_front();
  }
  steps_.push_back({record});
}

std::vector<Narrated> Story::tell(const Names& names) const {
  std::vector<Narrated> told;
  told.reserve(steps_.size());
  for (const std::vector<Record>& step : steps_) told.push_back({step.front(), narrate(step, names)});
  return told;
}

}  // namespace scalerace
