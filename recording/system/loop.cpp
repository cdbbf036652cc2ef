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
  const Duration due = clock() + std::max<Duration>(delay, 0s);
  timer->async_wait([this, timer, due, then = std::move(callback)](const boost::system::error_code&) {
    require_on_time(due);
    then();
  });
}

void Loop::require_on_time(Duration due) const {
  if (const Duration late = clock() - due; last_turn_ && late > 1s)
    declare_void("the stand-ins fell " + format_rounded(late) + " behind");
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
    if (last_turn_) require_on_time(*std::exchange(last_turn_, clock()));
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

void Loop::poll_for(const std::string& what, const std::function<bool()>& done) {
  Duration next = clock();
  wait_for(what, [&] {
    const Duration began = clock();
    if (began < next) return false;
    const bool is_done = done();
    next = clock() + std::clamp<Duration>(4 * (clock() - began), 25ms, 1s);
    return is_done;
  });
}

}  // namespace scalerace::recording
