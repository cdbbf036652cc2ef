#pragma once

#include <string>
#include <vector>

#include "analysis/drill/drill.h"

// What the drills found, in words.
namespace scalerace::reports {

// Findings that a reader takes as one: those that the same change ends, or the like change to another
// workload.
struct DrillStory {
  drill::Drill drill{};
  const drill::Finding* worst = nullptr;
  std::vector<const drill::Finding*> alike{};  // with other subjects or fixes
  std::vector<std::string> other_drills{};

  std::string headline() const;
  // The cause of the worst, and then each edit of its fix, with its file and line. `whole` adds the fixes of
  // the others.
  std::vector<std::string> details(bool whole) const;
};

// The worst first. They point into the result.
std::vector<DrillStory> drill_stories(const drill::Result& result);

// Such as `web is down`.
std::string describe_harm(const drill::Finding& finding);
// Such as ` for at least 30m`. Empty for a violation, which has no length.
std::string describe_length(const drill::Finding& finding, Duration length);

}  // namespace scalerace::reports
