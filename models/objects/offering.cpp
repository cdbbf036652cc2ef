#include "models/objects/offering.h"

#include <map>
#include <mutex>
#include <vector>

namespace scalerace {
namespace {

struct FilterTable {
  std::mutex mutex;
  std::map<OfferingFilter, uint32_t> indexes{{{}, 0}};
  std::vector<const OfferingFilter*> filters{&indexes.begin()->first};
};

FilterTable& filter_table() {
  static FilterTable table;
  return table;
}

}  // namespace

bool OfferingFilter::covers(const Offering& offering) const {
  return (zone.empty() || zone == offering.zone) &&
         (machine_type.empty() || machine_type == offering.machine_type) &&
         (!capacity_type || capacity_type == offering.capacity_type);
}

std::string OfferingFilter::in_words() const {
  std::string words;
  if (capacity_type) words += " " + std::string(name_of(*capacity_type));
  if (!machine_type.empty()) words += " " + machine_type;
  if (!zone.empty()) words += " in zone " + zone;
  return words.empty() ? words : " (" + words.substr(1) + ")";
}

InternedFilter::InternedFilter(const OfferingFilter& filter) {
  FilterTable& table = filter_table();
  const std::scoped_lock lock(table.mutex);
  const auto [entry, is_new] = table.indexes.try_emplace(filter, static_cast<uint32_t>(table.filters.size()));
  if (is_new) table.filters.push_back(&entry->first);
  index_ = entry->second;
}

const OfferingFilter* InternedFilter::operator->() const {
  FilterTable& table = filter_table();
  const std::scoped_lock lock(table.mutex);
  return table.filters[index_];
}

}  // namespace scalerace
