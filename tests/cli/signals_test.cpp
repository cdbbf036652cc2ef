#include "cli/signals.h"

#include <alloca.h>
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <functional>
#include <thread>

#include "cli/console.h"
#include "tests/support/files.h"

namespace scalerace::cli {
namespace {

void overflow_the_stack() {
  for (int pages = 0; pages < 1'000'000; ++pages) *static_cast<volatile char*>(alloca(4096)) = 0;
}

int status_of_child(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

void check_crash_is_reported(void (*crash)()) {
  const testing::ScratchFolder folder;
  const std::string draft = folder.write("draft", "half");
  const std::string said = folder.path() / "said";
  const int status = status_of_child([&] {
    std::signal(SIGSEGV, SIG_DFL);  // in place of doctest's, or a sanitizer's
    if (std::freopen(said.c_str(), "w", stderr) == nullptr) _exit(0);
    handle_signals("how to replay it");
    const UnfinishedFile unfinished(draft);
    crash();
  });
  CHECK(WEXITSTATUS(status) == 3);
  CHECK(testing::read_file(said) == "how to replay it");
  CHECK(!std::filesystem::exists(draft));
}

TEST_CASE("a stack overflow is exit 3, with the replay and without a draft") {
  check_crash_is_reported(overflow_the_stack);
}

TEST_CASE("an interrupt that comes twice at once only stops the batch, and a later one ends the program") {
  const auto status_after = [](Duration pause) {
    return status_of_child([=] {
      handle_signals("");
      stop_on_interrupt();
      std::raise(SIGINT);
      std::this_thread::sleep_for(pause);
      std::raise(SIGINT);
      _exit(interrupted() ? 7 : 0);
    });
  };
  const int at_once = status_after(0s);
  CHECK(WEXITSTATUS(at_once) == 7);
  const int later = status_after(250ms);
  CHECK(WTERMSIG(later) == SIGINT);
}

TEST_CASE("a stack overflow in a batch's thread is reported too") {
  check_crash_is_reported([] {
    const auto work = [](size_t) {
      overflow_the_stack();
      return 0;
    };
    for_each_run(2, batch_execution({.jobs = 2}), work, [](size_t, int) {});
  });
}

}  // namespace
}  // namespace scalerace::cli
