#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/enum_names.h"

namespace scalerace {

enum class CapacityType : uint8_t { kOnDemand, kSpot };
constexpr auto enum_names(CapacityType) { return std::array{"on-demand", "spot"}; }

// What one launch asks the cloud for.
struct Offering {
  std::string zone;
  std::string machine_type;
  CapacityType capacity_type = CapacityType::kOnDemand;
};

// Some offerings. A field that is empty stands for all.
struct OfferingFilter {
  std::string zone;
  std::string machine_type;
  std::optional<CapacityType> capacity_type;

  bool covers(const Offering& offering) const;
  // Such as ` (spot m5.large in eu-west-1a)`, to follow a group's name. Empty if it covers all.
  std::string in_words() const;
  auto operator<=>(const OfferingFilter&) const = default;
};

// A filter in four bytes, for a record. Equal filters share one entry of a table that lasts as long as the
// process. Entries are numbered on first use, so no result may depend on their order.
class InternedFilter {
 public:
  InternedFilter() = default;
  explicit InternedFilter(const OfferingFilter& filter);

  const OfferingFilter* operator->() const;
  const OfferingFilter& operator*() const { return *operator->(); }
  bool operator==(const InternedFilter&) const = default;

 private:
  uint32_t index_ = 0;
};

}  // namespace scalerace
