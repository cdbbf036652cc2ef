#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "models/common/node_provider.h"
#include "models/objects/api_objects.h"

// MCM's objects in the API server, cut down to what its controllers decide by.
namespace scalerace::mcm {

struct LedgerEntry {
  MachineId machine;
  Time recorded{};  // kNever for a bare name
  DeletionReason reason = DeletionReason::kNamed;

  bool operator==(const LedgerEntry&) const = default;
};
using Ledger = std::vector<LedgerEntry>;

inline const LedgerEntry* find_entry(const Ledger& ledger, MachineId machine) {
  const auto entry = std::ranges::find(ledger, machine, &LedgerEntry::machine);
  return entry == ledger.end() ? nullptr : &*entry;
}

struct MachineCounts {
  int all = 0;        // terminating ones included
  int available = 0;  // Running

  bool operator==(const MachineCounts&) const = default;
};

struct MachineDeployment {
  static constexpr Resource kResource = Resource::kMachineDeployments;

  struct Spec {
    int replicas = 0;
    int revision = 0;
    IntOrPercent max_surge;
    IntOrPercent max_unavailable;
    Ledger ledger;
    std::vector<RecordedScaleUp> scale_ups;
    Time scaler_stamp = kLongAgo;  // the autoscaler's last write to the ledger
    bool frozen = false;

    bool operator==(const Spec&) const = default;
  };
  struct Status {
    int observed_generation = 1;
    MachineCounts machines;
    int updated = 0;
    bool rolling = false;  // a Progressing condition that says neither complete nor paused
    bool frozen = false;

    bool operator==(const Status&) const = default;
  };

  GroupId id;
  uint32_t version = 0;
  int generation = 1;  // counts changes to the replicas and the template
  RecordId cause;      // of the replicas
  Spec spec;
  Status status;
};

struct MachineSet {
  static constexpr Resource kResource = Resource::kMachineSets;

  struct Spec {
    int replicas = 0;
    int desired = 0;     // the MachineDeployment's replicas when it last wrote this
    int with_surge = 0;  // and those with its surge
    bool finalizer = false;
    bool outdated = false;  // its nodes have been given the rollout's taint
    Ledger ledger;
    Time scaler_stamp = kLongAgo;
    bool frozen = false;

    bool operator==(const Spec&) const = default;
  };
  struct Status {
    int observed_replicas = 0;
    MachineCounts machines;
    bool frozen = false;

    bool operator==(const Status&) const = default;
  };

  MachineSetId id;
  GroupId group;
  uint32_t version = 0;
  int revision = 0;
  RecordId cause;  // of the replicas
  Time resized = kLongAgo;
  Spec spec;
  Status status;
};

// What the machine controller does next to a machine that is being deleted.
enum class DeletionStage : uint8_t { kNone, kResolveNode, kDrain, kDeleteVm, kDeleteNode, kRemoveFinalizer };

struct Machine {
  static constexpr Resource kResource = Resource::kMachines;

  struct Spec {
    bool finalizer = false;
    bool has_provider_id = false;
    bool marked = false;  // priority 1
    std::optional<Time> marked_at;

    bool operator==(const Spec&) const = default;
  };
  struct Status {
    MachinePhase phase = MachinePhase::kNew;
    Time since{};
    bool create_error = false;  // the last operation was a create that the cloud refused
    DeletionStage stage = DeletionStage::kNone;
    Time unready_since = kNever;  // its copy of the node's Ready condition, not updated once it is deleted

    bool operator==(const Status&) const = default;
  };

  MachineId id;
  GroupId group;
  MachineSetId set;
  uint32_t version = 0;
  Time created{};
  std::optional<Time> deleted;  // the deletion timestamp
  RecordId cause;
  Spec spec;
  Status status;

  bool active() const {
    return status.phase != MachinePhase::kFailed && status.phase != MachinePhase::kTerminating;
  }
  Instance instance() const {
    return {id, -1, true, status.create_error, cause, created, status.phase == MachinePhase::kUnknown};
  }
  MachineView view() const { return {id, status.phase, deleted.has_value(), spec.marked, created}; }
};

inline GroupId group_of(const MachineDeployment& deployment) { return deployment.id; }

}  // namespace scalerace::mcm
