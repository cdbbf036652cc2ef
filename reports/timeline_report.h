#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "reports/document/document.h"

namespace scalerace::reports {

struct TimelineOptions {
  bool whole = false;        // every entry, as for a post-mortem; else the key steps that fit a screen or two
  bool show_unread = false;  // the lines themselves, and not only their number
};

// Each file without its folders, unless two would then have one name.
std::vector<std::string> short_file_names(const Timeline& timeline);

Document document(const Timeline& timeline, TimelineOptions options);
std::string json(const Timeline& timeline, TimelineOptions options);

}  // namespace scalerace::reports
