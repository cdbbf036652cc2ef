#pragma once

#include <string>
#include <vector>

#include "analysis/explore/result.h"
#include "reports/document/document.h"

namespace scalerace::reports {

struct FiledFinding {
  int runs = 0;
  int run = 0;  // that the example was shrunk from, from 0
  explore::Example example;
  std::string file;
};

// A search's result, with a file for each finding. A file's name tells the finding's shape.
struct Exploration {
  Exploration(explore::ExploreResult of, const std::string& folder);

  explore::ExploreResult result;
  std::vector<FiledFinding> findings;
};

std::string file_text(const explore::ExploreResult& result, const FiledFinding& finding);

// The words of `scalerace COMMAND FILE`, with --candidate if the file needs it.
std::vector<std::string> command_for(const std::string& command, const std::string& file,
                                     const explore::ExploreResult& result);

// How far faults of a kind may go, in words.
std::string describe_bounds(EventKind kind);

Document document(const Exploration& exploration);
std::string json(const Exploration& exploration);

}  // namespace scalerace::reports
