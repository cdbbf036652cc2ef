#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

#include "sim/random.h"
#include "sim/sync.h"

namespace scalerace {
namespace {

using Times = std::vector<Time>;

Task<> tick(Process* process, Times* times, std::shared_ptr<int> /*held*/) {
  while (true) {
    co_await process->sleep(10s);
    times->push_back(process->now());
  }
}

Task<bool> nap(Process* process, Duration length, bool result, Times* times) {
  co_await process->sleep(length);
  times->push_back(process->now());
  co_return result;
}

Task<> gather(Process* process, std::vector<Task<bool>> tasks, bool* result, Times* times) {
  *result = co_await when_all(process, std::move(tasks));
  times->push_back(process->now());
}

Task<int> at_once() { co_return 1; }

Task<> add_up(int* sum) {
  for (int round = 0; round < 200'000; ++round) {
    const int one = co_await at_once();
    *sum += one;
  }
}

Task<> wait_twice(Process* process, Alarm* alarm, Times* times) {
  for (int round = 0; round < 2; ++round) {
    co_await alarm->sleep_until(process->now() + 10s);
    times->push_back(process->now());
  }
}

Task<> fail_soon(Process* process, std::shared_ptr<int> /*held*/) {
  co_await process->sleep(1s);
  throw std::runtime_error("failed");
}

Task<> fail_in_a_loop(Process* process, std::shared_ptr<int> held) {
  for (;;) {
    Task<> step = fail_soon(process, held);
    co_await step;
  }
}

TEST_CASE("an error in an endless task ends the run, and every frame is freed once") {
  const auto held = std::make_shared<int>();
  EventQueue queue;
  Process process(queue);
  process.spawn(fail_in_a_loop(&process, held));
  queue.at(500ms, [] {});
  CHECK_THROWS_WITH(queue.run_until(1min), "failed");
  process.kill();
  CHECK(held.use_count() == 1);
}

TEST_CASE("events run by time, and within one time in the order in which they were added") {
  EventQueue queue;
  Random random(7);
  std::vector<std::pair<Time, int>> ran;
  for (int index = 0; index < 2000; ++index) {
    queue.at(std::chrono::seconds(random.below(50)), [&, index] { ran.emplace_back(queue.now(), index); });
  }
  queue.run_until(1min);
  CHECK(ran.size() == 2000);
  CHECK(std::ranges::is_sorted(ran));
}

TEST_CASE("a hang keeps a process's memory and delays its timers; a kill destroys both") {
  EventQueue queue;
  Process process(queue);
  Times times;
  const auto held = std::make_shared<int>();
  process.spawn(tick(&process, &times, held));
  queue.at(15s, [&] { process.hang(); });
  queue.at(47s, [&] { process.unhang(); });
  queue.at(60s, [&] { process.kill(); });
  queue.run_until(2min);
  CHECK(times == Times{10s, 47s, 57s});
  CHECK(held.use_count() == 1);
}

TEST_CASE("a task does not run past the end of the run") {
  EventQueue queue;
  Process process(queue);
  Times times;
  process.spawn(tick(&process, &times, nullptr));
  queue.run_until(25s);
  CHECK(times == Times{10s, 20s});
}

TEST_CASE("when_all waits for the slowest, and a mutex takes its holders in turn") {
  EventQueue queue;
  Process process(queue);
  Mutex mutex(process);
  Times times;
  bool result = true;
  std::vector<Task<bool>> tasks;
  tasks.push_back(mutex.hold_for(nap(&process, 3s, true, &times)));
  tasks.push_back(mutex.hold_for(nap(&process, 1s, true, &times)));
  tasks.push_back(nap(&process, 2s, false, &times));
  process.spawn(gather(&process, std::move(tasks), &result, &times));
  queue.run_until(1min);
  CHECK(times == Times{2s, 3s, 4s, 4s});
  CHECK_FALSE(result);
}

TEST_CASE("a ring cuts one sleep short, and its timer does not end the next") {
  EventQueue queue;
  Process process(queue);
  Alarm alarm(process);
  Times times;
  process.spawn(wait_twice(&process, &alarm, &times));
  queue.at(4s, [&] { alarm.ring(); });
  queue.run_until(1min);
  CHECK(times == Times{4s, 14s});
}

TEST_CASE("a long chain of tasks that end at once does not grow the stack") {
  EventQueue queue;
  Process process(queue);
  int sum = 0;
  process.spawn(add_up(&sum));
  queue.run_until(1s);
  CHECK(sum == 200'000);
}

TEST_CASE("a named stream does not depend on what was drawn before") {
  Random used(3);
  used.next();
  CHECK(used.stream("boot").next() == Random(3).stream("boot").next());
  CHECK(used.stream("boot").next() != used.stream("create").next());
  CHECK(Random(3).stream("boot").next() != Random(4).stream("boot").next());
}

TEST_CASE("durations read as Go's do, and print back") {
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_duration("1.5d") == 36h);
  CHECK(parse_duration("53.4s") == 53400ms);
  for (const char* wrong : {"", "10", "s", "1.2.3s", "5 m", "99999999d"}) CHECK_FALSE(parse_duration(wrong));
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const Duration length(random.below(uint64_t{1} << random.below(44)));
    CHECK(parse_duration(format_duration(length)) == length);
  }
}

}  // namespace
}  // namespace scalerace
