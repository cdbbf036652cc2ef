#pragma once

#include <string>
#include <vector>

#include "analysis/drill/drill.h"

// What the drills found, in words.
namespace scalerace::reports {

// Findings that a reader takes as one: those of one cause, and those that the same change ends.
struct DrillStory {
  drill::Drill drill{};
  const drill::Finding* worst = nullptr;
  std::vector<const drill::Finding*> alike{};  // of other subjects, in the same drill
  std::vector<std::string> other_drills{};

  std::string headline() const;
  // A sentence for each edit of the fix, with its file and line; or one that says that there is no fix.
  std::vector<std::string> fix() const;
};

// The worst first. They point into the result.
std::vector<DrillStory> drill_stories(const drill::Result& result);

// Such as `web is down`.
std::string describe_harm(const drill::Finding& finding);
// Such as ` for at least 30m`. Empty for a violation, which has no length.
std::string describe_length(const drill::Finding& finding, Duration length);

}  // namespace scalerace::reports
