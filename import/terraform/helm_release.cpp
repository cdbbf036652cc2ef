#include "import/manifests/groups/autoscaler.h"
#include "import/terraform/attributes.h"
#include "import/terraform/objects.h"

namespace scalerace::manifests::terraform {
namespace {

// The others, such as credentials and the service account's role, are often hidden and never matter.
bool is_read_parameter(std::string_view name) {
  take(name, "cluster-autoscaler.");
  return is_one_of(name.substr(0, name.find_first_of(".[")),
                   {"extraArgs", "customArgs", "autoscalingGroups", "autoDiscovery", "expanderPriorities",
                    "replicaCount", "cloudProvider"}) ||
         name == "image.tag";
}

// Gathers a release in the form of `autoscaler_release_in`.
class ReleaseBuilder {
 public:
  ReleaseBuilder(const Value& resource, Notes& notes)
      : values_(resource["values"]),
        address_(resource["address"].text()),
        notes_(notes),
        release_(Value::map().placed_at(resource)) {}

  Value build() {
    add_values();
    // The provider applies them in this order.
    for (const char* attribute : {"set", "set_string", "set_list", "set_sensitive", "set_wo"})
      add_parameters(attribute);
    if (lacks_a_group_) leave_out_groups();
    add_version();
    if (const Value renderer = known_at(values_, "postrender.binary_path"); !renderer.is_null())
      release_.edit("unread").set("postrender", text_at("postrender", renderer));
    return release_;
  }

 private:
  void leave_out(std::string_view what, const Value& hidden) {
    release_.set("isPartial", Value::boolean(true));
    notes_.assumptions.add_about(
        address_,
        fmt::format("{} {}, so the autoscaler runs without it. Give such values in a file, with -f.",
                    backticked(what), why_hidden(hidden)));
  }

  void add_values() {
    const Value& texts = values_["values"];
    enforce_entry_limit(texts.items().size(), texts);
    for (const Value& text : texts.is_list() ? texts.items() : std::span(&texts, 1)) {
      if (is_hidden(text)) {
        leave_out("values", text);
      } else if (const Value layer = parse_embedded(text, "values"); layer.is_map()) {
        release_.set("values", merged_helm_values(release_["values"], layer));
      }
    }
  }

  void add_parameters(const char* attribute) {
    const Value& all = values_[attribute];
    if (is_hidden(all)) return leave_out(attribute, all);
    for (const Value& entry : all.items()) {
      if (const Value name = attribute_at(entry, "name"); is_hidden(name)) {
        leave_out(attribute, name);
      } else if (is_read_parameter(name.text())) {
        add_parameter(name, entry);
      }
    }
  }

  void add_parameter(const Value& name, const Value& entry) {
    Value value = entry["value"];
    if (const Value hidden = first_hidden(value); !hidden.is_null()) {
      lacks_a_group_ = lacks_a_group_ || contains(name.text(), "autoscalingGroups");
      return leave_out(name.text(), hidden);
    }
    if (value.is_list()) {
      std::vector<std::string_view> items;
      for (const Value& item : value.items()) items.emplace_back(item.text());
      value = text_at(fmt::format("{{{}}}", fmt::join(items, ",")), value);
    }
    release_.edit("parameters")
        .push_back(Value::map({{"name", name},
                               {"value", value},
                               {"forceString", Value::boolean(entry["type"].text() == "string")}})
                       .placed_at(entry));
  }

  // With only some groups listed, the others would count as not autoscaled.
  void leave_out_groups() {
    release_.set("parameters", with_children(release_["parameters"], [](const Value& parameter) {
                   const bool is_of_group = contains(parameter["name"].text(), "autoscalingGroups");
                   return is_of_group ? std::nullopt : std::optional(parameter);
                 }));
    if (release_["values"].find("autoscalingGroups")) release_.edit("values").erase("autoscalingGroups");
    notes_.assumptions.add_about(address_,
                                 "`autoscalingGroups` is left out, so each group has its own bounds.");
  }

  void add_version() {
    const Value& chart = values_["chart"];
    const std::string& path = chart.text();
    const bool is_local = known_at(values_, "repository").is_null() && !is_hidden(values_["repository"]) &&
                          (path.starts_with('.') || path.starts_with('/') || contains(path, "charts/")) &&
                          !contains(path, "://");
    if (is_local) {
      release_.set("isPartial", Value::boolean(true));
      notes_.assumptions.add_about(address_, "its chart is a local one, whose own values.yaml is not read.");
    }
    // A version that is not set is unknown in a plan, and Helm then takes the newest.
    const bool is_newest = !is_local && !path.ends_with(".tgz") && values_["version"].text() != kSensitive;
    put(release_, "version",
        first_given({known_at(values_, "version"), is_newest ? text_at("*", chart) : Value()}));
  }

  Value values_;
  std::string address_;
  Notes& notes_;
  Value release_;
  bool lacks_a_group_ = false;
};

}  // namespace

Value autoscaler_release_of(const Value& resource, Notes& notes) {
  const Value& values = resource["values"];
  const Value chart = first_given({known_at(values, "chart"), known_at(values, "name")});
  if (!contains(chart.text(), "cluster-autoscaler")) return {};
  return ReleaseBuilder(resource, notes).build();
}

}  // namespace scalerace::manifests::terraform
