#include "import/manifests/groups/groups.h"
#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"

namespace scalerace::manifests {
namespace {

// A tag spells the flag without its dashes.
std::string flag_of_option(std::string_view option) {
  autoscaler::GroupFlags flags;
  for (const Setting& setting : autoscaler::declare(flags)) {
    std::string squeezed(setting.name);
    std::erase(squeezed, '-');
    if (squeezed == lower_case(option)) return std::string(setting.name);
  }
  return std::string(option);
}

// Upstream: AwsManager.GetAsgOptions.
void read_option_tag(std::string_view option, const Value& value, Group& group, Reading& reading) {
  const std::string flag = flag_of_option(option);
  if (flag != "max-node-provision-time")
    return offer_flag(group, flag, reading.needed.value(value, option), reading.notes);
  reading.notes.ignore(group.path("flags." + flag), "the autoscaler's AWS provider does not read this tag",
                       value);
}

// The eksctl group that the tags name, else the group of the ASG's own name.
Group& group_of_asg(const std::string& name, const Labels& tags, const Value& asg, Cluster& cluster) {
  std::string pool;
  for (const char* tag :
       {"eks:nodegroup-name", "alpha.eksctl.io/nodegroup-name", "kops.k8s.io/instancegroup"}) {
    if (pool.empty() && tags.contains(tag)) pool = tags.at(tag);
  }
  const auto declared = std::ranges::find_if(cluster.groups, [&](const Group& group) {
    return group.real_name_is_guess && !pool.empty() && group.pool == pool;
  });
  if (declared != cluster.groups.end()) declared->real_name = name;
  const size_t known = cluster.groups.size();
  Group& group = group_called(cluster, name, asg);
  group.only_an_asg = cluster.groups.size() > known;
  if (group.pool.empty()) group.pool = pool;
  return group;
}

void read_termination_policies(const Value& policies, Group& group, Notes& notes) {
  std::vector<std::string> unmodelled;
  for (const Value& policy : policies.items()) {
    if (!parse_enum<asg::TerminationPolicy>(policy.text())) {
      unmodelled.push_back(policy.text());
    } else if (group.fields["asg"]["terminationPolicy"].is_null()) {
      group.fields.edit("asg").set("terminationPolicy", policy);
    }
  }
  if (unmodelled.empty()) return;
  notes.ignore(group.path("TerminationPolicies"),
               fmt::format("instances do not differ by {}", fmt::join(unmodelled, " or ")), policies);
}

// The labels that EKS, eksctl and kOps put on the nodes of a group with these tags.
void offer_labels_of_maker(std::span<const Member> tags, const Value& asg, Group& group) {
  for (const auto& [key, value] : tags) {
    if (is_one_of(key, {"alpha.eksctl.io/cluster-name", "alpha.eksctl.io/nodegroup-name",
                        "kops.k8s.io/instancegroup"}))
      offer_label(group, key, value);
    if (key != "eks:nodegroup-name") continue;
    offer_label(group, "eks.amazonaws.com/nodegroup", value);
    offer_label(group, "eks.amazonaws.com/capacityType",
                text_at(group.fields["capacityType"].text() == "spot" ? "SPOT" : "ON_DEMAND", asg));
  }
}

}  // namespace

Group& read_exported_asg(const std::string& name, const Value& asg, Reading& reading) {
  Labels tags;
  for (const Value& tag : asg["Tags"].items()) tags[tag["Key"].text()] = tag["Value"].text();
  Group& group = group_of_asg(name, tags, asg, reading.cluster);
  group.provider = asg::kProvider;
  group.asg_tags = std::move(tags);
  // Where eksctl declares the bounds, applying its file sets the ASG's too.
  if (group.fields["min"].is_null()) put(group.fields.edit("asg"), "min", asg["MinSize"]);
  offer(group, "min", asg["MinSize"]);
  offer(group, "max", asg["MaxSize"]);
  group.size = reading.needed.count_in(asg, "DesiredCapacity");
  group.size_is_live = group.size.has_value();
  const Value& overrides = asg["MixedInstancesPolicy"]["LaunchTemplate"]["Overrides"];
  const Value type =
      first_given({first_item(overrides)["InstanceType"], first_item(asg["Instances"])["InstanceType"]});
  offer_machine_type(group, type, overrides, reading.notes);
  offer_zones(group, asg["AvailabilityZones"]);
  read_termination_policies(asg["TerminationPolicies"], group, reading.notes);
  std::vector<Member> written;
  for (const Value& tag : asg["Tags"].items()) written.push_back({tag["Key"].text(), tag["Value"]});
  group.told.reset();  // the real tags count, whatever eksctl's file says
  read_node_template_tags(written, group, reading);
  const Value& distribution = asg["MixedInstancesPolicy"]["InstancesDistribution"];
  offer_distribution(group, distribution["OnDemandBaseCapacity"],
                     distribution["OnDemandPercentageAboveBaseCapacity"],
                     distribution["SpotAllocationStrategy"], reading);
  offer_suspended_processes(group, asg["SuspendedProcesses"], "SuspendedProcesses", reading.notes);
  offer_labels_of_maker(written, asg, group);
  for (const Value& instance : asg["Instances"].items()) {
    group.instances.insert(instance["InstanceId"].text());
    if (!instance["LifecycleState"].text().starts_with("Terminat"))
      ++group.running[{instance["AvailabilityZone"].text(), instance["InstanceType"].text()}];
  }
  if (is_true(asg["CapacityRebalance"]) && !group.asg_tags->contains("eks:nodegroup-name")) {
    reading.notes.ignore(group.path("CapacityRebalance"),
                         "an interrupted instance is replaced only once it is gone",
                         asg["CapacityRebalance"]);
  }
  for (const char* field : {"WarmPoolConfiguration", "MaxInstanceLifetime"}) {
    if (is_blank(asg[field]) || asg[field].text() == "0") continue;
    reading.notes.ignore(group.path(field), "not modelled", asg[field]);
  }
  return group;
}

void read_node_template_tags(std::span<const Member> tags, Group& group, Reading& reading) {
  constexpr std::string_view kPrefix = "k8s.io/cluster-autoscaler/node-template/";
  std::set<std::string_view> label_names;
  std::vector<Member> labels;
  Value taints;
  for (const auto& [key, value] : tags) {
    if (!key.starts_with(kPrefix)) continue;
    const auto [what, name] = cut(std::string_view(key).substr(kPrefix.size()), '/');
    if (what == "label" && label_names.insert(name).second) labels.push_back({std::string(name), value});
    // The autoscaler passes over a taint that does not end in an effect.
    if (what == "taint" && parse_enum<TaintEffect>(after_last(value.text(), ':')))
      taints.push_back(taint_from_text(name, value));
    if (what == "autoscaling-options") read_option_tag(name, value, group, reading);
    if (what != "resources") continue;
    if (const std::optional<Quantity> amount = reading.needed.quantity(value, name))
      group.tagged[std::string(name)] = *amount;
  }
  if (!group.told) group.told = Group::Told();
  group.told->labels = merge_patch(group.told->labels, Value::map(labels));
  for (const Value& taint : taints.items()) group.told->taints.push_back(taint);
  offer_labels(group, Value::map(std::move(labels)));
  offer_taints(group, taints);
}

void read_auto_scaling_groups(Reading& reading) {
  for (const auto& [id, asg] : reading.inventory.all("AutoScalingGroup"))
    read_exported_asg(id.name, asg, reading);
}

}  // namespace scalerace::manifests
