#include <fmt/format.h>

#include "checks/check.h"

namespace scalerace {
namespace {

class BelowMinSize : public Check {
 public:
  explicit BelowMinSize(CheckContext& in) : Check(in, CheckKind::kBelowMinSize) {}

  Kinds kinds() const override { return kinds_of<record::TargetChanged>(); }

  void on_record(const Record& record) override {
    const auto& write = *record.as<record::TargetChanged>();
    const NodeGroupSpec& group = context.catalog.spec(write.group);
    if (!by_node_scaler(write) || write.to >= write.from || write.to >= group.min) return;
    report({.at = record.at,
            .since = record.at,
            .subject = group.name,
            .message = fmt::format("{} lowered the target of {} from {} to {}, below its minimum of {}",
                                   record.actor->title, group.name, write.from, write.to, group.min),
            .group = write.group,
            .evidence = {record.id}});
  }
};

}  // namespace

std::unique_ptr<Check> check_below_min_size(CheckContext& context) {
  return std::make_unique<BelowMinSize>(context);
}

}  // namespace scalerace
