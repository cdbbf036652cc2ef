#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "cli/signals.h"
#include "reports/document/escape.h"

namespace scalerace::cli {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

reports::Terminal standard_output() {
  reports::Terminal terminal{.color = is_capable_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty()};
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    terminal.width = size.ws_col;
  return terminal;
}

// Draws a line on standard error a few times a second, and wipes it at the end.
auto progress_line() {
  const auto began = std::chrono::steady_clock::now();
  return [began, drawn = began](size_t done, size_t total) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (done == total) {
      std::fputs(kClearLine, stderr);
    } else if (now - drawn >= 200ms) {
      drawn = now;
      const auto left = (now - began) / static_cast<int64_t>(done) * static_cast<int64_t>(total - done);
      const std::string line = fmt::format("{}{} of {} runs, about {} left\r", kClearLine, done, total,
                                           format_duration(std::chrono::ceil<std::chrono::seconds>(left)));
      std::fputs(line.c_str(), stderr);
    }
  };
}

void wipe_progress() {
  if (is_capable_terminal(STDERR_FILENO)) std::fputs(kClearLine, stderr);
}

}  // namespace

void refuse_write(const std::string& file, const std::string& hint) {
  const std::error_code error(errno, std::generic_category());
  if (error == std::errc::broken_pipe) throw ClosedPipe();
  throw InputError({file}, "cannot be written: " + error.message(), hint);
}

void print(std::string_view text) {
  if (interrupted()) wipe_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  refuse_write("standard output", "");
}

void print(reports::Document document, Format format, const std::vector<std::string>& warnings) {
  if (format != Format::kMarkdown) return print(reports::to_text(document, standard_output()));
  document.list("Warnings", {warnings.begin(), warnings.end()});
  print(reports::to_markdown(document));
}

void tell(std::string_view line) {
  wipe_progress();
  std::fputs((reports::as_log_line(reports::printable(line)) + "\n").c_str(), stderr);
}

void warn(std::string_view message) { tell(fmt::format("warning: {}", message)); }

void warn(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) warn(message);
}

Execution batch_execution(const Arguments& given) {
  Execution execution{
      .jobs = given.jobs.value_or(static_cast<int>(std::max(1U, std::thread::hardware_concurrency()))),
      .shard = given.shard.value_or(Shard{}),
      .stop = &stop_on_interrupt(),
      .begin_thread = reserve_crash_stack};
  if (is_capable_terminal(STDERR_FILENO)) execution.progress = progress_line();
  return execution;
}

}  // namespace scalerace::cli
