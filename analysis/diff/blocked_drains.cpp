#include "analysis/diff/blocked_drains.h"

namespace scalerace {
namespace {

constexpr Duration kLastingBlock = 15min;

std::map<std::string, Duration> blocked_by_subject(const BlockedTime& blocked) {
  std::map<std::string, Duration> sums;
  for (const auto& [block, time] : blocked) sums[block.subject] += time;
  return sums;
}

}  // namespace

void DrainWatch::on_record(const Record& record) {
  if (const auto* deleting = record.as<record::MachineDeleting>())
    return release(deleting->machine, record.at);
  const std::optional<DrainBlocker> blocker = traits_of(record).drain_blocker;
  if (!blocker) return;
  const Topic topic = topic_of(record);
  const MachineId machine = topic.machines.front();
  if (*blocker == DrainBlocker::kNone) return release(machine, record.at);
  const DrainBlock block{topic.workload.valid() ? names_->of(topic.workload) : names_->of(topic.group),
                         *blocker};
  if (const auto old = kept_.find(machine); old != kept_.end() && old->second.block != block)
    release(machine, record.at);
  kept_.try_emplace(machine, Kept{block, record.at});
}

void DrainWatch::release(MachineId machine, Time now) {
  const auto found = kept_.find(machine);
  if (found == kept_.end()) return;
  const Duration length = now - found->second.since;
  if (length >= kLastingBlock) total_[found->second.block] += length;
  kept_.erase(found);
}

BlockedTime DrainWatch::finish(Time end) {
  while (!kept_.empty()) release(kept_.begin()->first, end);
  return std::move(total_);
}

std::vector<DrainBlock> new_blocks(const BlockedTime& base, const BlockedTime& head) {
  std::map<std::string, Duration> before = blocked_by_subject(base);
  std::map<std::string, Duration> after = blocked_by_subject(head);
  std::vector<DrainBlock> blocks;
  for (const auto& [block, time] : head) {
    if (after[block.subject] / 2 > before[block.subject]) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace scalerace
