#pragma once

#include "running/parallel.h"

namespace scalerace {

// The runs of many batches, as one count.
class Progress {
 public:
  explicit Progress(const Execution& execution) : execution_(execution) {}

  // `is_repeated` if the other side's batch is still to come.
  Execution of_next_batch(bool is_repeated = false) {
    Execution execution = execution_;
    if (!execution.progress) return execution;
    execution.progress = [this, is_repeated, before = finished_](size_t done, size_t total) {
      execution_.progress(finished_ + done,
                          finished_ + total + (is_repeated ? finished_ + total - before : 0));
      if (done == total) finished_ += total;
    };
    return execution;
  }

 private:
  const Execution& execution_;
  size_t finished_ = 0;
};

}  // namespace scalerace
