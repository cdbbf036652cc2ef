#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "checks/check.h"
#include "checks/group_openings.h"

namespace scalerace {
namespace {

class PendingTooLong : public Check {
 public:
  explicit PendingTooLong(CheckContext& in)
      : Check(in, CheckKind::kPendingTooLong),
        after_(in.settings.pending_after),
        openings_(in),
        queues_(in.catalog.workloads().size()) {}

  Kinds kinds() const override {
    return GroupOpenings::kinds() | context.scaler->kinds() | kinds_of<record::PodChanged>();
  }

  void on_record(const Record& record) override {
    if (const auto* pod = record.as<record::PodChanged>()) return on_pod(record, *pod);
    openings_.apply(record);
    review_by(record.at + after_);
  }

 private:
  struct Waiting {
    PodId pod;
    Time since{};
    RecordId created;
  };
  struct Queue {
    std::vector<Waiting> pods;  // oldest first, with some that no longer wait
    bool reported = false;
  };

  void on_pod(const Record& record, const record::PodChanged& pod) {
    Queue& queue = queues_[pod.workload.index()];
    const auto pending = static_cast<size_t>(state.of(pod.workload).pending_pods);
    if (pending == 0) {
      queue.pods.clear();
      queue.reported = false;
    }
    if (pod.change != PodChange::kCreated || pod.bound || !deserves_a_node(pod.workload)) return;
    if (queue.pods.size() > 2 * pending) drop_the_served(queue);
    queue.pods.push_back({pod.pod, record.at + context.terms.new_pod_delay, record.id});
    review_by(queue.pods.back().since + after_);
  }

  bool deserves_a_node(WorkloadId workload) const {
    return !context.catalog.is_daemon_set(workload) &&
           context.catalog.spec(workload).priority >= context.terms.least_priority;
  }

  void drop_the_served(Queue& queue) const {
    std::erase_if(queue.pods, [this](const Waiting& waiting) {
      const PodState* pod = state.find(waiting.pod);
      return pod == nullptr || !pod->pending;
    });
  }

  void review(Time now) override {
    for (size_t index = 0; index < queues_.size(); ++index) {
      Queue& queue = queues_[index];
      if (queue.reported) continue;
      drop_the_served(queue);
      if (!queue.pods.empty()) review_queue(WorkloadId::at(index), queue, now);
    }
  }

  void review_queue(WorkloadId workload, Queue& queue, Time now) {
    const Waiting& oldest = queue.pods.front();
    for (size_t index = 0; index < context.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      if (!has_lasted(std::max(oldest.since, openings_.open_since(group, workload)), after_, now)) continue;
      queue.reported = true;
      return report({.at = now,
                     .since = oldest.since,
                     .subject = context.names.of(workload),
                     .message = fmt::format(
                         "pod {} had no node for {}, though it fits {}, whose target is {} of at most {}",
                         context.names.of(workload, oldest.pod), format_duration(after_),
                         context.names.of(group), *state.of(group).target, context.catalog.spec(group).max),
                     .group = group,
                     .workload = workload,
                     .evidence = {oldest.created, context.scaler->on_pending_pods(workload),
                                  openings_.last_news(group)}});
    }
  }

  Duration after_;
  GroupOpenings openings_;
  std::vector<Queue> queues_;
};

}  // namespace

std::unique_ptr<Check> check_pending_too_long(CheckContext& context) {
  return std::make_unique<PendingTooLong>(context);
}

}  // namespace scalerace
