#pragma once

#include "trace/facts.h"

// What MCM's manager did with its MachineSets.
namespace scalerace::mcm {

struct MachineSetResized {
  static constexpr std::string_view kName = "machine-set-resized";
  GroupId group;
  MachineSetId set;
  int from = 0;
  int to = 0;

  void fields(auto&& f) const { f("group", group), f("set", set), f("from", from), f("to", to); }
};
std::string describe(const MachineSetResized&, const Narration&);
Weight weigh(const MachineSetResized&, const Record&);
ChainUse chain_use(const MachineSetResized&, const Record&);

// MCM's MachineSet controller is about to create or delete machines.
struct MachineSetActed {
  static constexpr std::string_view kName = "machine-set-acted";
  GroupId group;
  MachineSetId set;
  int replicas = 0;
  int active = 0;   // as its cache has them
  Duration late{};  // since the replicas were written, if this is the first pass to see them

  void fields(auto&& f) const {
    f("group", group), f("set", set), f("replicas", replicas), f("active", active), f("late", late);
  }
};
std::string describe(const MachineSetActed&, const Narration&);
Weight weigh(const MachineSetActed&, const Record&);
Traits traits(const MachineSetActed&);

struct MachineSetFrozen {
  static constexpr std::string_view kName = "machine-set-frozen";
  GroupId group;
  bool frozen = false;

  void fields(auto&& f) const { f("group", group), f("frozen", frozen); }
};
std::string describe(const MachineSetFrozen&, const Narration&);
Weight weigh(const MachineSetFrozen&, const Record&);

}  // namespace scalerace::mcm
