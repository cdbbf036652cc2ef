#include "checks/history.h"

namespace scalerace {
namespace {

// Under 4 MB. On a cluster of a thousand busy nodes that is still some hours.
constexpr size_t kRecordsKept = 32'768;

}  // namespace

void History::on_record(const Record& record) {
  if (chain_use_of(record) == ChainUse::kNone) return;
  // It grows by steps, so that a short run does not pay for the whole.
  if (records_.full() && records_.size() < kRecordsKept)
    records_.set_capacity(std::clamp<size_t>(8 * records_.size(), 512, kRecordsKept));
  records_.push_back(record);
}

}  // namespace scalerace
