#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>

// The plain values that the other headers share.
namespace scalerace {

// Simulated time, counted from the start of the run. What happened before the run has a negative time.
using Time = std::chrono::microseconds;

// A position in a table, typed so that one kind cannot stand for another. Ids are never used twice, and
// rise with the time of creation.
template <class Tag, class Number = int32_t>
struct Id {
  Number value = -1;

  static constexpr Id at(size_t index) { return {static_cast<Number>(index)}; }
  constexpr bool valid() const { return value >= 0; }
  constexpr size_t index() const { return static_cast<size_t>(value); }
  auto operator<=>(const Id&) const = default;
};

using GroupId = Id<struct GroupTag>;        // position in the scenario's nodeGroups
using WorkloadId = Id<struct WorkloadTag>;  // position in the scenario's workloads
using MachineId = Id<struct MachineTag>;    // a cloud instance, its Machine and its Node alike

// The processes that faults can be injected into.
enum class Component : uint8_t { kAutoscaler, kMcm, kMachineController, kHpa };

}  // namespace scalerace
