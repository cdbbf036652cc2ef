#include <ctime>
#include <queue>

#include "sim/ensure.h"
#include "sim/process.h"
#include "sim/random.h"
#include "tests/bench/measure.h"

namespace scalerace::bench {
namespace {

constexpr Delay kNap{1us, 1s};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Task<> sleep_for_ever(Process* process, Random* random) {
  while (true) co_await process->sleep(random->draw(kNap));
}

}  // namespace

double measure_unit() {
  using Pair = std::pair<int64_t, int64_t>;
  std::priority_queue<Pair, std::vector<Pair>, std::greater<>> queue;
  Random random(1);
  for (int64_t step = 0; step < 100; ++step) queue.emplace(random.draw(kNap).count(), step);
  const double began = cpu_seconds();
  for (int64_t step = 0; step < 10'000'000; ++step) {
    const int64_t now = queue.top().first;
    queue.pop();
    queue.emplace(now + random.draw(kNap).count(), step);
  }
  ensure(queue.top().first > 0, "the steps are not optimised away");
  return cpu_seconds() - began;
}

double measure_engine(int tasks, int events) {
  EventQueue queue;
  Process process(queue);
  Random random(1);
  for (int task = 0; task < tasks; ++task) process.spawn(sleep_for_ever(&process, &random));
  const double began = cpu_seconds();
  queue.run_until(kNap.max / 2 * events / tasks);
  return (cpu_seconds() - began) * events / static_cast<double>(queue.handled());
}

}  // namespace scalerace::bench
