#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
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
  BrokenRule check(int answer, std::string_view subject = "It") const {
    if (answer >= 0 && answer <= most) return std::nullopt;
    return fmt::format("{} must be a whole number from 0 to {}.", subject, most);
  }
};

struct GroupAmong {
  const std::vector<ExpansionOption>& options;
  BrokenRule check(GroupId answer) const {
    if (std::ranges::count(options, answer, &ExpansionOption::group) > 0) return std::nullopt;
    return "It must be the group of one of the options.";
  }
};

// `Machine` is a MachineView or a ScaleDownCandidate, and `field` is the list's name in the exchange.
template <class Machine>
struct MachinesAmong {
  const std::vector<Machine>& machines;
  std::string_view field;
  std::optional<int> count{};
  BrokenRule check(const std::vector<MachineId>& answer, std::string_view subject = "It") const {
    std::set<MachineId> left;
    for (const Machine& machine : machines) left.insert(machine.id);
    if (!std::ranges::all_of(answer, [&](MachineId machine) { return left.erase(machine) == 1; }))
      return fmt::format("{0} must name only {1} from `{1}`, and none of them twice.", subject, field);
    if (!count || std::ssize(answer) == *count) return std::nullopt;
    return fmt::format("{} must name exactly `count` machines: {}, not {}.", subject, *count, answer.size());
  }
};

template <class Machine>
MachinesAmong<Machine> among(const std::vector<Machine>& machines, std::string_view field,
                             std::optional<int> count = std::nullopt) {
  return {machines, field, count};
}

// The most that the HPA's own calculation gives.
constexpr int kLargestRecommendation = 1'000'000'000;

// For what a policy is only told.
struct NoAnswer {};

struct AnyRemoval {
  const RemovalQuestion& question;
  BrokenRule check(const RemovalAnswer& answer) const {
    if (BrokenRule rule = CountUpTo{question.replicas}.check(answer.replicas, "`replicas`")) return rule;
    if (std::ranges::find_first_of(answer.record, question.recorded) != answer.record.end())
      return "`record` must not name a machine that is in `recorded` already.";
    return among(question.machines, "machines").check(answer.record, "`record`");
  }
};

// The switches by their names in the exchange.
inline constexpr std::array<std::pair<std::string_view, bool RemovalProtocol::*>, 8> kProtocolSwitches{{
    {"ledger", &RemovalProtocol::ledger},
    {"liveReads", &RemovalProtocol::live_reads},
    {"keepUntilGone", &RemovalProtocol::keep_until_gone},
    {"removeRecorded", &RemovalProtocol::remove_recorded},
    {"recordOwnRemovals", &RemovalProtocol::record_own_removals},
    {"liftStrayTaints", &RemovalProtocol::lift_stray_taints},
    {"recordScaleUps", &RemovalProtocol::record_scale_ups},
    {"keepPlaceholders", &RemovalProtocol::keep_placeholders},
}};

inline BrokenRule validate(const std::optional<RemovalProtocol>& protocol) {
  if (!protocol || protocol->ledger || *protocol == RemovalProtocol{}) return std::nullopt;
  return "The other switches do not work without a ledger. Set `ledger` to true.";
}

}  // namespace scalerace::policies
