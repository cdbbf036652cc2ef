#include "recording/system/loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/steady_timer.hpp>
#include <utility>

#include "input/input_error.h"
#include "recording/system/io.h"

namespace scalerace::recording {

void declare_void(const std::string& why) {
  throw InputError({}, "the recording is void: " + why,
                   "Nothing was written. If the machine was busy, try again when it is quiet.");
}

Loop::Loop(const std::atomic<bool>& stop) : stop_(stop), io_(std::make_unique<Io>()) {}
Loop::~Loop() = default;

Duration Loop::clock() {
  return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

void Loop::after(Duration delay, std::function<void()> callback) {
  const auto timer = std::make_shared<asio::steady_timer>(*io_, std::min(delay, kLongestDuration));
  timer->async_wait([timer, due = std::move(callback)](const boost::system::error_code&) { due(); });
}

void Loop::every(Duration period, const std::function<void()>& callback) {
  after(period, [this, period, callback] {
    callback();
    every(period, callback);
  });
}

void Loop::run_until(const std::function<bool()>& done) {
  io_->restart();
  const auto keep_waiting = asio::make_work_guard(io_->get_executor());
  while (!done()) {
    if (stop_) throw Interrupted();
    io_->run_one_for(5ms);
  }
}

void Loop::wait_for(const std::string& what, const std::function<bool()>& done) {
  constexpr Duration kPatience = 3min;
  const Duration deadline = clock() + kPatience;
  run_until([&] {
    if (clock() > deadline) declare_void("waited " + format_duration(kPatience) + " for " + what);
    return done();
  });
}

}  // namespace scalerace::recording
