// bench_ns3 SCHEDULER TASKS EVENTS: tasks that each sleep a random time, until that many events have run.
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <cstdint>
#include <string>

namespace {

struct Sleepers {
  int64_t left = 0;
  uint64_t random = 1;

  void wake() {
    random = random * 6364136223846793005U + 1442695040888963407U;
    if (--left > 0) ns3::Simulator::Schedule(ns3::NanoSeconds(1 + (random >> 44U)), &Sleepers::wake, this);
  }
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  ns3::Simulator::SetScheduler(ns3::ObjectFactory(arguments[1]));
  Sleepers sleepers{std::stoll(arguments[3])};
  for (int task = std::stoi(arguments[2]); task > 0; --task) sleepers.wake();
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
}
