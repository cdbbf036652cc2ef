#include "running/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace scalerace {
namespace {

using TakeStep = std::function<void()>;

// How far each thread may be ahead of the outcome that is awaited.
constexpr size_t kRunsAheadPerJob = 32;

// Hands out positions to the threads, and their outcomes back in order, through a ring of places.
class RunWindow {
 public:
  RunWindow(size_t total, size_t places, const Execution& execution)
      : total_(total), execution_(execution), places_(places) {}

  void work_until_done(const std::function<TakeStep(size_t)>& work) {
    std::unique_lock lock(mutex_);
    while (true) {
      room_.wait(lock, [this] { return begun_ >= total_ || begun_ < taken_ + places_.size(); });
      if (execution_.stopped()) end_at(begun_);
      if (begun_ >= total_) return;
      const size_t position = begun_++;
      lock.unlock();
      TakeStep step = attempt(work, position);
      lock.lock();
      if (!step) return end_at(position);
      places_[position % places_.size()] = std::move(step);
      if (position == taken_) ready_.notify_one();
    }
  }

  // Empty after the last.
  TakeStep next() {
    std::unique_lock lock(mutex_);
    TakeStep& place = places_[taken_ % places_.size()];
    ready_.wait(lock, [&] { return place || taken_ == total_; });
    if (taken_ == total_) return nullptr;
    ++taken_;
    room_.notify_all();
    return std::exchange(place, nullptr);
  }

  void close() {
    const std::lock_guard lock(mutex_);
    end_at(begun_);
  }

 private:
  // An exception waits its turn like any outcome, so that the same one is reported for any --jobs.
  // After a stop it yields nothing: Ctrl-C also kills a policy's program that is not yet in its own group.
  TakeStep attempt(const std::function<TakeStep(size_t)>& work, size_t position) const {
    try {
      return work(position);
    } catch (...) {
      if (execution_.stopped()) return nullptr;
      return [error = std::current_exception()] { std::rethrow_exception(error); };
    }
  }

  void end_at(size_t position) {
    total_ = std::min(total_, position);
    room_.notify_all();
    ready_.notify_one();
  }

  size_t total_;
  const Execution& execution_;
  std::vector<TakeStep> places_;
  size_t begun_ = 0;
  size_t taken_ = 0;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable ready_;
};

}  // namespace

bool run_in_order(size_t count, const Execution& execution,
                  const std::function<std::function<void()>(size_t)>& work) {
  const Shard shard = execution.shard;
  const size_t total = count / shard.count + (shard.index < count % shard.count ? 1 : 0);
  if (total == 0) return true;
  const size_t jobs = std::clamp<size_t>(static_cast<size_t>(execution.jobs), 1, total);
  const auto work_at = [&](size_t position) { return work(position * shard.count + shard.index); };

  RunWindow window(total, jobs * kRunsAheadPerJob, execution);
  std::vector<std::jthread> threads;
  size_t done = 0;
  try {
    while (threads.size() < jobs) {
      threads.emplace_back([&] {
        execution.begin_thread();
        window.work_until_done(work_at);
      });
    }
    while (const TakeStep step = window.next()) {
      step();
      ++done;
      if (execution.progress) execution.progress(done, total);
    }
  } catch (...) {
    window.close();
    throw;
  }
  return done == total;
}

}  // namespace scalerace
