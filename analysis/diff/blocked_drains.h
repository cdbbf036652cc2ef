#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "models/objects/names.h"
#include "trace/trace.h"

namespace scalerace {

// Why a node scaler keeps a node that it would otherwise drain.
struct DrainBlock {
  std::string subject;  // the workload of the pod; for a node's own annotation, its group
  DrainBlocker verdict{};

  auto operator<=>(const DrainBlock&) const = default;
};

// The time for which nodes were kept, summed over the nodes.
using BlockedTime = std::map<DrainBlock, Duration>;

// Measures a run's lasting blocks. Any disruption budget blocks for a while as pods start; that is left out.
class DrainWatch : public Observer {
 public:
  explicit DrainWatch(const Names& names) : names_(&names) {}

  Kinds kinds() const override { return ~record::fact_kinds() | kinds_of<record::MachineDeleting>(); }
  void on_record(const Record& record) override;
  BlockedTime finish(Time end);

 private:
  struct Kept {
    DrainBlock block;
    Time since;
  };

  void release(MachineId machine, Time now);

  const Names* names_;
  std::map<MachineId, Kept> kept_;
  BlockedTime total_;
};

// The head's blocks whose subject keeps nodes for over twice as long as in the base.
std::vector<DrainBlock> new_blocks(const BlockedTime& base, const BlockedTime& head);

}  // namespace scalerace
