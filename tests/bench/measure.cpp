#include "tests/bench/measure.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace scalerace::bench {
namespace {

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

Usage measure_once(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  const auto began = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), output);
    execv(arguments.front(), arguments.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw std::runtime_error(command.front() + " " + command.at(1) + " failed");
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  return {seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), wall.count(),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace

void in_own_process(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw std::runtime_error("an input could not be made");
}

Usage measure(const std::vector<std::string>& command, int tries) {
  Usage least = measure_once(command);
  for (int attempt = 1; attempt < tries; ++attempt) {
    const Usage next = measure_once(command);
    least = {std::min(least.cpu, next.cpu), std::min(least.wall, next.wall),
             std::min(least.mebibytes, next.mebibytes)};
  }
  return least;
}

}  // namespace scalerace::bench
