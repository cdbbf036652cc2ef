#pragma once

#include <deque>
#include <vector>

#include "models/objects/names.h"
#include "trace/narration.h"

namespace scalerace {

// Records as the steps of a timeline. Like records that follow closely on one another make one step.
class Story {
 public:
  enum class Keep { kFirst, kLast };

  Story(size_t most_steps, Keep keep) : most_steps_(most_steps), keep_(keep) {}

  void add(const Record& record);

  bool whole() const { return whole_; }
  std::vector<Narrated> tell(const Names& names) const;

 private:
  size_t most_steps_;
  Keep keep_;
  bool whole_ = true;
  std::deque<std::vector<Record>> steps_;
};

}  // namespace scalerace
