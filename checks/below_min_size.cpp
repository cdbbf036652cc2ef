#include <fmt/format.h>

#include "checks/check.h"

namespace scalerace {
namespace {

class BelowMinSize : public Handling<Check, record::TargetChanged> {
 public:
  explicit BelowMinSize(CheckContext& in) : Handling(in, CheckKind::kBelowMinSize) {}

  void on(const Record& record, const record::TargetChanged& write) override {
    const NodeGroupSpec& group = context.catalog.spec(write.group);
    if (!by_node_scaler(write) || write.to >= write.from) return;
    const int min = state.bounds(write.group).min;
    if (write.to >= min) return;
    report({.at = record.at,
            .since = record.at,
            .subject = group.name,
            .message = fmt::format("{} lowered the target of {} from {} to {}, below its minimum of {}",
                                   record.actor->title, group.name, write.from, write.to, min),
            .group = write.group,
            .evidence = {record.id}});
  }
};

}  // namespace

std::unique_ptr<Check> check_below_min_size(CheckContext& context) {
  return std::make_unique<BelowMinSize>(context);
}

}  // namespace scalerace
