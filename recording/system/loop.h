#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/time.h"

namespace scalerace::recording {

// Ctrl-C.
struct Interrupted : std::exception {};

// Ends a run that would not show what the real programs do. Throws InputError.
[[noreturn]] void declare_void(const std::string& why);

// Timers and sockets in real time, all on one thread. What a callback throws comes out of `run_until`.
class Loop {
 public:
  explicit Loop(const std::atomic<bool>& stop);
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  static Duration clock();  // steady

  void after(Duration delay, std::function<void()> callback);
  void every(Duration period, const std::function<void()>& callback);

  // `done` is asked after each callback, and every few milliseconds.
  void run_until(const std::function<bool()>& done);
  // The same during the set-up, which is void if that takes minutes. `what` follows
  // "waited for".
  void wait_for(const std::string& what, const std::function<bool()>& done);
  // For a question that is too costly to ask so often.
  void poll_for(const std::string& what, const std::function<bool()>& done);

  // From now on the run is void if a timer, or the loop itself, is over a second late.
  void keep_time() { last_turn_ = clock(); }
  bool keeps_time() const { return last_turn_.has_value(); }

  // Asio is slow to compile, so only this folder sees it.
  struct Io;
  Io& io() { return *io_; }

 private:
  void require_on_time(Duration due) const;

  const std::atomic<bool>& stop_;
  std::optional<Duration> last_turn_;
  std::unique_ptr<Io> io_;
};

}  // namespace scalerace::recording
