#include "checks/history.h"

namespace scalerace {
namespace {

// Under 4 MB. On a cluster of a thousand busy nodes that is still some hours.
constexpr size_t kRecordsKept = 32'768;

bool could_explain(const Record& record) {
  // Requests come by the million, so the usual one is told apart first.
  if (const auto* request = record.as<record::Request>()) {
    return (request->status != Status::kOk && request->status != Status::kNotFound) ||
           record.at - request->asked >= 500ms;
  }
  if (const auto* pod = record.as<record::PodChanged>()) {
    return pod->change == PodChange::kCreated || pod->change == PodChange::kUnschedulable ||
           pod->change == PodChange::kTerminating;
  }
  if (const auto* loop = record.as<record::LoopEnded>()) return loop->exit != LoopExit::kCompleted;
  return true;
}

}  // namespace

Kinds History::kinds() const { return kAllKinds & ~kinds_of<record::LoopStarted>(); }

void History::on_record(const Record& record) {
  if (!could_explain(record)) return;
  // It grows by steps, so that a short run does not pay for the whole.
  if (records_.full() && records_.size() < kRecordsKept)
    records_.set_capacity(std::clamp<size_t>(8 * records_.size(), 512, kRecordsKept));
  records_.push_back(record);
}

}  // namespace scalerace
