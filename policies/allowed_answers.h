#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scalerace/policy.h"

// The kinds of answer that decisions take, each with its rules.
namespace scalerace::policies {

// The rule that an answer breaks, as a sentence for the policy's author. It is empty for a valid answer.
using BrokenRule = std::optional<std::string>;

struct TrueOrFalse {
  static BrokenRule check(bool /*answer*/) { return std::nullopt; }
};

struct CountUpTo {
  int most;
  BrokenRule check(int answer, std::string_view subject = "It") const;
};

struct GroupAmong {
  const std::vector<ExpansionOption>& options;
  BrokenRule check(GroupId answer) const;
};

struct MachinesAmong {
  const std::vector<MachineView>& machines;
  std::optional<int> count{};
  BrokenRule check(const std::vector<MachineId>& answer, std::string_view subject = "It") const;
};

struct AnyRemoval {
  const RemovalQuestion& question;
  BrokenRule check(const RemovalAnswer& answer) const;
};

// The switches by their names in the exchange.
inline constexpr std::array<std::pair<std::string_view, bool RemovalProtocol::*>, 6> kProtocolSwitches{{
    {"ledger", &RemovalProtocol::ledger},
    {"liveReads", &RemovalProtocol::live_reads},
    {"keepUntilGone", &RemovalProtocol::keep_until_gone},
    {"removeRecorded", &RemovalProtocol::remove_recorded},
    {"recordOwnRemovals", &RemovalProtocol::record_own_removals},
    {"liftStrayTaints", &RemovalProtocol::lift_stray_taints},
}};

BrokenRule validate(const std::optional<RemovalProtocol>& protocol);

}  // namespace scalerace::policies
