#include "sim/sync.h"

namespace scalerace {
namespace {

struct Gathering {
  size_t running = 0;
  bool all_true = true;
  Alarm done;
};

Task<> run_one(Task<bool> task, Gathering* gathering) {
  const bool result = co_await task;
  gathering->all_true = gathering->all_true && result;
  if (--gathering->running == 0) gathering->done.ring();
}

}  // namespace

Task<bool> when_all(Process* process, std::vector<Task<bool>> tasks) {
  if (tasks.empty()) co_return true;
  Gathering gathering{.running = tasks.size(), .done = Alarm(*process)};
  for (Task<bool>& task : tasks) process->spawn(run_one(std::move(task), &gathering));
  co_await gathering.done.sleep_until(kNever);
  co_return gathering.all_true;
}

}  // namespace scalerace
