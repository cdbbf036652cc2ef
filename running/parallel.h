#pragma once

#include <algorithm>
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

  bool stopped() const { return stop != nullptr && stop->load(); }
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

// for_each_run over the `seeds` of each item in turn: it calls `work(position, seed)` and
// `take(position, outcome)`, with the item's position.
template <class Item, class Work, class Take>
bool for_each_seed(const std::vector<Item>& items, const Execution& execution, const Work& work,
                   const Take& take) {
  std::vector<size_t> starts{0};
  for (const Item& item : items) starts.push_back(starts.back() + static_cast<size_t>(item.seeds.count));
  const auto item_of = [&](size_t number) {
    return static_cast<size_t>(std::ranges::upper_bound(starts, number) - starts.begin()) - 1;
  };
  const auto run = [&](size_t number) {
    const size_t item = item_of(number);
    return work(item, items[item].seeds.at(number - starts[item]));
  };
  return for_each_run(starts.back(), execution, run,
                      [&](size_t number, auto outcome) { take(item_of(number), std::move(outcome)); });
}

}  // namespace scalerace
