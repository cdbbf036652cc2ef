#include "cli/signals.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include "cli/command.h"
#include "sim/ensure.h"

namespace scalerace::cli {
namespace {

using Clock = std::chrono::steady_clock;

// A signal handler can reach nothing but globals.
std::array<std::atomic<const char*>, 16> unfinished_paths{};
std::atomic<bool> interrupt_stops_batch = false;
std::atomic<bool> batch_stopped = false;
std::atomic<Clock::time_point> first_interrupt{};
std::atomic<const std::string*> crash_message = nullptr;

void remove_unfinished() {
  for (const std::atomic<const char*>& slot : unfinished_paths) {
    if (const char* path = slot.load()) unlink(path);
  }
}

void on_crash(int /*signal*/) {
  // Of several threads that crash, the first reports, and ends the others.
  static std::atomic<bool> reporting = false;
  while (reporting.exchange(true)) pause();
  remove_unfinished();
  const std::string& message = *crash_message;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::kFault));
}

// What has a handler already keeps it: a sanitizer's report, or nohup's deafness to a hang-up.
void handle_if_default(int signal, void (*handler)(int)) {
  struct sigaction before{};
  if (sigaction(signal, nullptr, &before) != 0 || before.sa_handler != SIG_DFL) return;
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigaction(signal, &action, nullptr);
}

// `timeout` and other wrappers pass one interrupt on twice.
bool is_first_interrupt() {
  const Clock::time_point now = Clock::now();
  Clock::time_point first{};
  batch_stopped = true;
  return first_interrupt.compare_exchange_strong(first, now) || now - first < 200ms;
}

void on_signal(int signal) {
  if (signal == SIGINT && interrupt_stops_batch && is_first_interrupt()) return;
  remove_unfinished();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals(std::string last_words) {
  static const std::string message = std::move(last_words);
  crash_message = &message;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGINT, on_signal);
  for (const int signal : {SIGTERM, SIGHUP, SIGQUIT, SIGXCPU}) handle_if_default(signal, on_signal);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    handle_if_default(signal, on_crash);
  reserve_crash_stack();
}

void reserve_crash_stack() {
  thread_local std::array<char, size_t{1} << 16U> room;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || stack.ss_flags != SS_DISABLE) return;  // a sanitizer's stays
  stack.ss_sp = room.data();
  stack.ss_size = room.size();
  stack.ss_flags = 0;
  sigaltstack(&stack, nullptr);
}

const std::atomic<bool>& stop_on_interrupt() {
  interrupt_stops_batch = true;
  return batch_stopped;
}

bool interrupted() { return batch_stopped; }

UnfinishedFile::UnfinishedFile(std::string path)
    : path_(std::move(path)),
      slot_(std::ranges::find(unfinished_paths, nullptr, [](const auto& slot) { return slot.load(); })) {
  ensure(slot_ != unfinished_paths.end(), "few files are written at once");
  *slot_ = path_.c_str();
}

bool UnfinishedFile::any_starts_with(std::string_view prefix) {
  return std::ranges::any_of(unfinished_paths, [&](const char* path) {
    return path != nullptr && std::string_view(path).starts_with(prefix);
  });
}

UnfinishedFile::~UnfinishedFile() {
  unlink(path_.c_str());
  *slot_ = nullptr;
}

}  // namespace scalerace::cli
