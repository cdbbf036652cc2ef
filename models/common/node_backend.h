#pragma once

#include <memory>
#include <vector>

#include "models/common/node_provider.h"
#include "sim/ensure.h"

namespace scalerace {

// The cloud's half of a provider. It outlives every restart; a NodeProvider is the autoscaler's half.
class NodeBackend {
 public:
  virtual ~NodeBackend() = default;

  virtual std::unique_ptr<NodeProvider> connect(const ProviderHost& host) = 0;

  // What an operator does. False if the provider refuses the size.
  virtual bool resize(GroupId group, int size, RecordId cause) = 0;
  // False if the provider refuses it while another is under way.
  virtual bool roll_out(const action::Rollout& /*rollout*/, RecordId /*cause*/) {
    throw InternalError("a rollout that a provider lacks is refused when it is read");
  }
  virtual void instances_lost(GroupId /*group*/, const std::vector<MachineId>& /*instances*/,
                              RecordId /*cause*/) {}
  // The cloud has given notice that it will take the instance back.
  virtual void instance_noticed(GroupId /*group*/, MachineId /*instance*/, RecordId /*notice*/) {}
};

}  // namespace scalerace
