#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "reports/document/document.h"

namespace scalerace::reports {

struct TimelineOptions {
  bool whole = false;        // every entry, as for a post-mortem; else the key steps that fit a screen or two
  bool show_unread = false;  // the lines themselves, and not only their number
  std::vector<std::string> inputs{};  // the arguments that read these logs again
  std::string scenario{};             // the file that was written from them, if it can be run
};

// Each file without its folders, unless two would then have one name.
std::vector<std::string> short_file_names(const Timeline& timeline);

// The verdict, and all that could have hidden a violation.
Text headline(const Timeline& timeline);

Document document(const Timeline& timeline, const TimelineOptions& options);
// In pieces, since the entries of a long log would not fit in memory.
void write_json(const Timeline& timeline, const TimelineOptions& options,
                const std::function<void(std::string_view)>& write);

}  // namespace scalerace::reports
