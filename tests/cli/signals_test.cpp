#include "cli/signals.h"

#include <alloca.h>
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/console.h"
#include "tests/support/files.h"

namespace scalerace::cli {
namespace {

void overflow_the_stack() {
  for (int pages = 0; pages < 1'000'000; ++pages) *static_cast<volatile char*>(alloca(4096)) = 0;
}

// In a child process: what `crash` ends with, and what that says.
void check_crash_is_reported(void (*crash)()) {
  const testing::ScratchFolder folder;
  const std::string draft = folder.write("draft", "half");
  const std::string said = folder.path() / "said";
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGSEGV, SIG_DFL);  // in place of doctest's, or a sanitizer's
    if (std::freopen(said.c_str(), "w", stderr) == nullptr) _exit(0);
    handle_signals("how to replay it");
    const UnfinishedFile unfinished(draft);
    crash();
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WEXITSTATUS(status) == 3);
  CHECK(testing::read_file(said) == "how to replay it");
  CHECK(!std::filesystem::exists(draft));
}

TEST_CASE("a stack overflow is exit 3, with the replay and without a draft") { check_crash_is_reported(overflow_the_stack); }

TEST_CASE("so is one in a batch's thread") {
  check_crash_is_reported([] {
    const auto work = [](size_t) {
      overflow_the_stack();
      return 0;
    };
    for_each_run(2, batch_execution(2), work, [](size_t, int) {});
  });
}

}  // namespace
}  // namespace scalerace::cli
