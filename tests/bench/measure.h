#pragma once

#include <functional>
#include <string>
#include <vector>

namespace scalerace::bench {

struct Usage {
  double cpu = 0;  // seconds
  double wall = 0;
  double mebibytes = 0;  // at the peak
};

// A measured program starts with the memory of this process, so large inputs are made in another.
void in_own_process(const std::function<void()>& work);

// Of the whole process; the least of `tries`. Throws unless it exits with 0 or 1.
Usage measure(const std::vector<std::string>& command, int tries = 1);

// The CPU time of ten million pop-and-push steps on a std::priority_queue of 100 pairs.
double measure_unit();

// The CPU time in which the engine handles that many wake-ups of tasks that each sleep a random time.
double measure_engine(int tasks, int events);

}  // namespace scalerace::bench
