#include "cli/signals.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "sim/ensure.h"

namespace scalerace::cli {
namespace {

// A signal handler can reach nothing but globals.
std::array<std::atomic<const char*>, 16> unfinished_paths{};
std::atomic<bool> interrupt_stops_batch = false;
std::atomic<bool> batch_stopped = false;

void on_signal(int signal) {
  if (signal == SIGINT && interrupt_stops_batch && !batch_stopped.exchange(true)) return;
  for (const std::atomic<const char*>& slot : unfinished_paths) {
    if (const char* path = slot.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // Under nohup a hang-up stays ignored.
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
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

UnfinishedFile::~UnfinishedFile() {
  unlink(path_.c_str());
  *slot_ = nullptr;
}

}  // namespace scalerace::cli
