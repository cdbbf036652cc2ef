#include <scalerace/simulator.h>

#include <iostream>

#include "count_once.h"

int main() try {
  auto simulator = scalerace::Simulator::load("double-scale-down", {"duration=5m"});
  simulator.add_policy({"count-once", [] { return std::make_unique<CountOnce>(); }});

  for (const char* policy : {"naive", "naive+count-once"}) {
    const scalerace::Simulator::Result result = simulator.run(policy, /*seed=*/1);
    std::cout << policy << ": " << result.metrics.at("evictions") << " evictions, target";
    for (const auto& point : result.series.at("nodeGroups.z3.target")) std::cout << ' ' << point.value;
    std::cout << '\n';
    for (const auto& violation : result.violations) std::cout << "  " << violation.check << '\n';
  }
} catch (const scalerace::BadInput& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
