#include "import/manifests/complete_offerings.h"

#include <ranges>

#include "scenarios/format/fields/declarations.h"

namespace scalerace::manifests {
namespace {

bool is_from(const Value& value, const Value& original) {
  return !original.is_null() && value == original && place_of(value) == place_of(original);
}

bool has_zone(const Value& fields, const std::string& zone) {
  return std::ranges::any_of(fields["zones"].items(), [&](const Value& one) { return one.text() == zone; });
}

bool has_other_type(const Value& fields, const std::string& type) {
  return std::ranges::any_of(fields["otherTypes"].items(),
                             [&](const Value& one) { return one["machineType"].text() == type; });
}

// The real instances, less what the group's fields leave no choice in.
std::map<OfferingFilter, int> running_in(const Value& fields, const Group& origin) {
  const bool has_both =
      fields["capacityType"].text() == "spot" && is_from(fields["onDemand"], origin.fields["onDemand"]);
  std::map<OfferingFilter, int> running;
  for (const auto& [kind, count] : origin.running) {
    if (!is_blank(fields["zones"]) && !kind.zone.empty() && !has_zone(fields, kind.zone)) continue;
    running[{has_zone(fields, kind.zone) ? kind.zone : "",
             has_other_type(fields, kind.machine_type) ? kind.machine_type : "",
             has_both ? kind.capacity_type : std::nullopt}] += count;
  }
  return running;
}

// Whether all are of the first type, and fill the zones in turn.
bool is_default_start(const std::map<OfferingFilter, int>& running, const Value& zones) {
  int total = 0;
  for (const auto& [kind, count] : running) {
    if (!kind.machine_type.empty() || kind.capacity_type) return false;
    total += count;
  }
  auto left = static_cast<int>(zones.items().size());
  for (const Value& zone : zones.items()) {
    const int share = (total + left - 1) / left;
    const auto found = running.find({zone.text()});
    if ((found == running.end() ? 0 : found->second) != share) return false;
    total -= share;
    --left;
  }
  return true;
}

std::set<std::string> taint_names(const Value& taints) {
  std::set<std::string> names;
  for (const Value& taint : taints.items())
    names.insert(fmt::format("{}{}={}:{}", taint.text(), taint["key"].text(), taint["value"].text(),
                             taint["effect"].text()));
  return names;
}

}  // namespace

void drop_replaced_offerings(Value& fields, const Group& origin) {
  for (const auto& [own, other] : {std::pair{"zone", "zones"}, std::pair{"zones", "zone"}}) {
    if (!fields[other].is_null() && is_from(fields[own], origin.fields[own])) fields.erase(own);
  }
  if (fields["machineType"] != origin.fields["machineType"] &&
      is_from(fields["otherTypes"], origin.fields["otherTypes"]))
    fields.erase("otherTypes");
  if (fields["capacityType"].text() != "spot" && is_from(fields["onDemand"], origin.fields["onDemand"]))
    fields.erase("onDemand");
}

void complete_initial_nodes(Value& fields, const Group& origin) {
  const std::map<OfferingFilter, int> running = running_in(fields, origin);
  if (!fields["initialNodes"].is_null() || is_default_start(running, fields["zones"])) return;
  // With another size, the real numbers could leave a zone empty.
  int total = 0;
  for (const int count : running | std::views::values) total += count;
  if (parse_number(fields["size"].text()).value_or(0) < total) return;
  for (const auto& [kind, count] : running) {
    Value entry = Value::map().placed_at(fields);
    if (!kind.zone.empty()) entry.set("zone", text_at(kind.zone, fields));
    if (!kind.machine_type.empty()) entry.set("machineType", text_at(kind.machine_type, fields));
    if (kind.capacity_type) entry.set("capacityType", text_at(name_of(*kind.capacity_type), fields));
    entry.set("count", integer_at(count, fields));
    fields.edit("initialNodes").push_back(entry);
  }
}

void complete_template_labels(Value& fields, const Group& origin) {
  if (!origin.told) return;
  const Value node = fields["node"];
  if (fields["template"]["labels"].is_null()) {
    Value labels = origin.told->labels;
    for (const auto& [key, value] : node["labels"].members()) {
      if (!is_from(value, origin.fields["node"]["labels"][key])) labels.set(key, value);
    }
    fields.edit("template").set("labels", labels.placed_at(fields));
  }
  const bool has_own_taints =
      !is_from(node["taints"], origin.fields["node"]["taints"]) && !node["taints"].is_null();
  if (fields["template"]["taints"].is_null() && !has_own_taints &&
      taint_names(node["taints"]) != taint_names(origin.told->taints))
    fields.edit("template").set("taints", origin.told->taints.placed_at(fields));
}

void complete_template_size(Value& fields, const Value& own_node, const ResourceList& known,
                            const std::set<std::string>& requested) {
  constexpr int kTemplatePods = 110;
  ResourceList told = known;
  told.try_emplace("pods", Quantity::whole(kTemplatePods));
  for (const std::string& resource : requested) {
    if (scalerace::fields::is_extended_resource(resource)) told.try_emplace(resource);
  }
  const Value amounts = resources_at(told, fields);
  for (const auto& [resource, amount] : amounts.members()) {
    if (own_node[resource].is_null() && fields["template"][resource].is_null() &&
        fields["node"][resource].text() != amount.text())
      fields.edit("template").set(resource, amount);
  }
}

}  // namespace scalerace::manifests
