#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scalerace/values.h"

namespace scalerace {

// What an actor is for. Checks and pages go by this, not by its name.
enum class Role : uint8_t { kScenario, kPodScaler, kNodeScaler, kProvider, kSurroundings };

// FNV-1a, so that a digest depends on names and not on the order of any list.
constexpr uint64_t hash_of_name(std::string_view name) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return hash;
}

// A member of a constant that is known by its address, so that a copy of that constant does not compile.
struct NoCopy {
  NoCopy() = default;
  NoCopy(const NoCopy&) = delete;
  NoCopy& operator=(const NoCopy&) = delete;
};

// Each model declares its own as constants.
struct ActorInfo {
  std::string_view name;   // in files and reports
  std::string_view title;  // in a sentence
  Role role{};
  std::optional<Component> component{};  // what a policy calls it, if it asks one
  uint64_t hash = hash_of_name(name);
  NoCopy no_copy{};
};

namespace actors {
inline constexpr ActorInfo kCloud{"cloud", "the cloud", Role::kSurroundings};
// The scheduler, the kubelets and the workload controllers.
inline constexpr ActorInfo kCluster{"cluster", "the cluster", Role::kSurroundings};
// Whoever does a scenario's events.
inline constexpr ActorInfo kOperator{"operator", "an operator", Role::kScenario};
}  // namespace actors

// Who did something: a controller's process, or a part of its surroundings.
class Actor {
 public:
  constexpr Actor() = default;
  constexpr Actor(const ActorInfo& info) : info_(&info) {}

  constexpr const ActorInfo* operator->() const { return info_; }
  bool operator==(const Actor&) const = default;
  auto operator<=>(const Actor& other) const { return info_->name <=> other->name; }

 private:
  const ActorInfo* info_ = &actors::kCluster;
};

constexpr std::string_view name_of(Actor actor) { return actor->name; }

}  // namespace scalerace
