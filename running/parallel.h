#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace scalerace {

// The runs whose number leaves `index` when divided by `count`.
struct Shard {
  size_t index = 0;
  size_t count = 1;
};

// How a batch of runs is carried out. Only the shard, and a stop, can change its result.
struct Execution {
  int jobs = 1;
  Shard shard{};
  const std::atomic<bool>* stop = nullptr;  // once set, no further run begins
  std::function<void(size_t done, size_t total)> progress{};
  void (*begin_thread)() = [] {};
};

// The untyped form of for_each_run: `work` returns the step that takes its outcome.
bool run_in_order(size_t count, const Execution& execution,
                  const std::function<std::function<void()>(size_t)>& work);

// Calls `work(number)` on several threads for each of the shard's numbers below `count`, and
// `take(number, outcome)` on this thread in rising order. Only a few outcomes wait at any time. Of several
// exceptions, the lowest number's is thrown. Returns false if it was stopped early.
template <class Work, class Take>
bool for_each_run(size_t count, const Execution& execution, const Work& work, const Take& take) {
  return run_in_order(count, execution, [&](size_t number) -> std::function<void()> {
    auto outcome = std::make_shared<decltype(work(number))>(work(number));
    return [&take, number, outcome] { take(number, std::move(*outcome)); };
  });
}

// Numbers the runs of several items, one item after another.
class RunNumbers {
 public:
  void add_item(int runs) { ends_.push_back(size() + static_cast<size_t>(runs)); }
  size_t size() const { return ends_.empty() ? 0 : ends_.back(); }

  // The item that a number belongs to, and which of its runs it is.
  std::pair<size_t, size_t> locate(size_t number) const;

 private:
  std::vector<size_t> ends_;
};

}  // namespace scalerace
