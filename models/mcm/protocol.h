#pragma once

#include "models/mcm/objects.h"
#include "models/objects/questions.h"

namespace scalerace::mcm {

// The policy's, or else that of the release: Gardener's ledger has none of the further safeguards.
inline RemovalProtocol protocol_of(Policy& policy, bool stock_ledger) {
  const RemovalProtocol protocol =
      policy.removal_protocol().value_or(RemovalProtocol{.ledger = stock_ledger});
  return protocol.ledger ? protocol : RemovalProtocol{};
}

}  // namespace scalerace::mcm
