#include "policies/allowed_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace scalerace::policies {

BrokenRule CountUpTo::check(int answer, std::string_view subject) const {
  if (answer >= 0 && answer <= most) return std::nullopt;
  return fmt::format("{} must be a whole number from 0 to {}.", subject, most);
}

BrokenRule GroupAmong::check(GroupId answer) const {
  if (std::ranges::count(options, answer, &ExpansionOption::group) > 0) return std::nullopt;
  return "It must be the group of one of the options.";
}

BrokenRule MachinesAmong::check(const std::vector<MachineId>& answer, std::string_view subject) const {
  std::set<MachineId> left;
  for (const MachineView& machine : machines) left.insert(machine.id);
  if (!std::ranges::all_of(answer, [&](MachineId machine) { return left.erase(machine) == 1; }))
    return fmt::format("{} must name only machines from `machines`, and none of them twice.", subject);
  if (!count || std::ssize(answer) == *count) return std::nullopt;
  return fmt::format("{} must name exactly `count` machines: {}, not {}.", subject, *count, answer.size());
}

BrokenRule AnyRemoval::check(const RemovalAnswer& answer) const {
  if (BrokenRule rule = CountUpTo{question.replicas}.check(answer.replicas, "`replicas`")) return rule;
  if (std::ranges::find_first_of(answer.record, question.recorded) != answer.record.end())
    return "`record` must not name a machine that is in `recorded` already.";
  return MachinesAmong{question.machines}.check(answer.record, "`record`");
}

BrokenRule validate(const std::optional<RemovalProtocol>& protocol) {
  if (!protocol || protocol->ledger || *protocol == RemovalProtocol{}) return std::nullopt;
  return "The other switches do not work without a ledger. Set `ledger` to true.";
}

}  // namespace scalerace::policies
