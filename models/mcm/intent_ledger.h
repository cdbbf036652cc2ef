#pragma once

#include <memory>

#include "models/mcm/deployment_controller.h"
#include "models/mcm/set_controller.h"

// The intent ledger is this project's proposal, and no release has it. It is Gardener's ledger with more
// switches, each of which a policy can turn on alone: see docs/policies.md.
namespace scalerace::mcm {

inline bool is_intent_ledger(const RemovalProtocol& protocol) {
  return protocol.ledger && protocol != RemovalProtocol{.ledger = true};
}

std::unique_ptr<NodeProvider> make_intent_provider(const ProviderHost& host, ControlPlane& plane,
                                                   cluster::Cluster& cluster);
std::unique_ptr<DeploymentController> make_intent_deployment_controller(ManagerContext& context,
                                                                        const RemovalProtocol& protocol);
// Only `remove_recorded` needs it.
std::unique_ptr<SetController> make_intent_set_controller(ManagerContext& context,
                                                          const RemovalProtocol& protocol);

}  // namespace scalerace::mcm
