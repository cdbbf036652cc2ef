// EKS managed node groups and Auto Scaling groups.
#include "import/terraform/aws_links.h"
#include "models/asg/settings.h"

namespace scalerace::manifests::terraform {
namespace {

constexpr int kEksDiskGibibytes = 20;

// An ARN is `arn:aws:eks:REGION:...`. From version 6 of the provider, a resource has its own `region`.
Value region_of_resource(const Value& resource) {
  const Value arn = known_at(resource["values"], "arn");
  const std::vector<std::string_view> parts = split(arn.text(), ':');
  if (parts.size() > 3 && !parts[3].empty()) return text_at(parts[3], arn);
  const Value& values = resource["values"];
  if (values["region"].text() == kSensitive) return {};
  return first_given({known_at(values, "region"), known_at(resource, "region")});
}

// An ASG's tags, in the form of AWS's export.
struct AsgTags {
  Value list = Value::list();
  bool is_whole = true;

  void add(const Attributes& attributes, std::string_view path) {
    const Value known = attributes.entries(path);
    is_whole = is_whole && first_hidden(attribute_at(attributes.values(), path)).is_null();
    for (const Value& tag : known.items())
      list.push_back(Value::map({{"Key", tag["key"]}, {"Value", tag["value"]}}).placed_at(tag));
  }

  bool have_key_with(std::initializer_list<std::string_view> parts) const {
    return std::ranges::any_of(list.items(),
                               [&](const Value& tag) { return contains_any(tag["Key"].text(), parts); });
  }

  bool name_a_cluster() const {
    return have_key_with({"kubernetes.io/", "k8s.io/", "eks:", "KubernetesCluster"});
  }

  // kOps makes ASGs for its control plane and its bastions too.
  bool name_another_role() const {
    return have_key_with({"k8s.io/role/"}) && !have_key_with({"k8s.io/role/node"});
  }
};

// One override of a mixed policy, in the form of AWS's export.
Value exported_override(const Value& entry) {
  Value exported = Value::map().placed_at(entry);
  put(exported, "InstanceType", known_at(entry, "instance_type"));
  put(exported, "WeightedCapacity", known_at(entry, "weighted_capacity"));
  return exported;
}

Value exported_policy(const Attributes& asg) {
  const auto share = [&](const char* name, std::string_view instead) {
    return asg.get(fmt::format("mixed_instances_policy.instances_distribution.{}", name), instead);
  };
  Value policy = Value::map();
  if (is_blank(known_at(asg.values(), "mixed_instances_policy"))) return policy;
  const Value overrides =
      asg.get("mixed_instances_policy.launch_template.override", "its types are left out");
  for (const Value& entry : overrides.items()) {
    if (!asg.of(entry).get("instance_type", "that type is left out").is_null())
      policy.edit("LaunchTemplate").edit("Overrides").push_back(exported_override(entry));
  }
  const Value percent = share("on_demand_percentage_above_base_capacity", "all instances are on demand");
  if (percent.is_null() || percent.text() == "100") return policy;
  return policy.with(
      "InstancesDistribution",
      Value::map({{"OnDemandPercentageAboveBaseCapacity", percent},
                  {"OnDemandBaseCapacity", share("on_demand_base_capacity", "it is taken to be 0")},
                  {"SpotAllocationStrategy", share("spot_allocation_strategy", "it is AWS's default")}}));
}

void read_instance_refresh(const Attributes& asg, Group& group) {
  constexpr std::string_view kInstead = "an instance refresh has AWS's default";
  const bool has_own = !is_blank(attribute_at(asg.values(), "instance_refresh.preferences"));
  const Attributes given =
      asg.of(asg.get(has_own ? "instance_refresh.preferences" : "instance_maintenance_policy", kInstead));
  const auto set = [&](const char* field, int number, const char* unit = "") {
    group.fields.edit("asg").set(field,
                                 Value::plain(fmt::format("{}{}", number, unit)).placed_at(group.fields));
  };
  // A state has -1 or 0 for what is not set.
  if (const int least = given.count("min_healthy_percentage", kInstead).value_or(-1); least >= 0)
    set("minHealthyPercentage", least);
  if (const int most = given.count("max_healthy_percentage", kInstead).value_or(0); most > 100)
    set("maxHealthyPercentage", most);
  std::optional<int> warmup = given.count("instance_warmup", kInstead);
  if (const int usual = asg.count("default_instance_warmup", kInstead).value_or(0); !warmup && usual > 0)
    warmup = usual;
  if (!warmup) warmup = asg.count("health_check_grace_period", kInstead);
  if (warmup) set("instanceWarmup", *warmup, "s");
  given.report("checkpoint_percentages", group.path("checkpoint_percentages"),
               "an instance refresh does not pause");
}

class AwsReader {
 public:
  explicit AwsReader(Reading& reading)
      : reading_(reading),
        notes_(reading.notes),
        links_(reading.inventory),
        cluster_(cluster_resource(reading.inventory, "aws_eks_cluster")) {}

  void read() {
    read_cluster();
    for (const Value& resource : managed_resources(reading_.inventory, "aws_eks_node_group"))
      read_node_group(resource);
    const bool has_managed_groups = !reading_.cluster.groups.empty();
    for (const Value& resource : managed_resources(reading_.inventory, "aws_autoscaling_group"))
      read_auto_scaling_group(resource);
    for (const size_t position : untied_) {
      Group& group = reading_.cluster.groups[position];
      group.seems_foreign = has_managed_groups || has_tied_asg_ || !cluster_.is_null();
      if (!group.seems_foreign)
        notes_.assumptions.add_about(group.name,
                                     "no tag ties it to a cluster, but it is taken to hold nodes.");
    }
    report_loose_tags();
  }

 private:
  void read_cluster() {
    const Attributes cluster(cluster_["values"], cluster_["address"].text(), notes_);
    offer_version(cluster.get("version", "it is not taken from Terraform"), reading_);
    cluster.report("compute_config", "terraform.compute_config", "EKS Auto Mode is not modelled");
    for (const Value& profile : managed_resources(reading_.inventory, "aws_eks_fargate_profile"))
      notes_.ignore("terraform.aws_eks_fargate_profile", "only node groups give pods room",
                    profile["values"]);
    network_.prefix_delegation =
        known_at(cluster.values(), "kubernetes_network_config.ip_family").text() == "ipv6";
    for (const Value& addon : managed_resources(reading_.inventory, "aws_eks_addon")) read_addon(addon);
  }

  // The pods of the usual ones are among the system pods.
  void read_addon(const Value& resource) {
    const Attributes addon(resource["values"], resource["address"].text(), notes_);
    const std::string name = addon.get("addon_name", "the add-on is left out").text();
    if (name == "vpc-cni") {
      const Value values = addon.get("configuration_values", "the CNI is taken to have its defaults");
      read_vpc_cni_values(parse_embedded(values, "configuration_values"), network_);
    } else if (name == "coredns") {
      addon.report("configuration_values", "terraform.aws_eks_addon.coredns",
                   "its `configuration_values` are not applied");
    } else if (!is_one_of(name, {"", "kube-proxy", "aws-ebs-csi-driver"})) {
      notes_.ignore("terraform.aws_eks_addon." + name, "the add-on's pods are not added", addon.values());
    }
  }

  void add_attached_tags(const Value& resource, const std::string& asg_name, const std::string& subject,
                         AsgTags& tags) {
    for (const Value& tag : links_.attached_to(resource, asg_name, "aws_autoscaling_group_tag")) {
      tags.add(Attributes(tag["values"], subject, notes_), "tag");
      used_tags_.insert(tag["address"].text());
    }
  }

  void report_loose_tags() {
    for (const Value& tag : managed_resources(reading_.inventory, "aws_autoscaling_group_tag")) {
      if (!used_tags_.contains(tag["address"].text()))
        notes_.assumptions.add_about(tag["address"].text(),
                                     "its ASG is not found in the files, so the tag is left out.");
    }
  }

  void report_other_scalers(const Value& resource, const std::string& asg_name, const Group& group) {
    for (const char* type : {"aws_autoscaling_policy", "aws_autoscaling_schedule"}) {
      const std::vector<Value> attached = links_.attached_to(resource, asg_name, type);
      if (!attached.empty())
        notes_.ignore(group.path(type), "it does not change the group's size", attached.front()["values"]);
    }
  }

  void read_node_group(const Value& resource) {
    const Value& values = resource["values"];
    Group& group = add_group(reading_.cluster,
                             name_of_group(resource, "node_group_name", "node_group_name_prefix"), resource);
    const Attributes eks(values, group.name, notes_);
    const std::string asg_name = known_at(values, "resources.autoscaling_groups.name").text();
    group.pool = first_given({known_at(values, "node_group_name"), text_at(group.name, resource)}).text();
    group.provider = asg::kProvider;
    offer(group, "managed", Value::boolean(true).placed_at(resource));
    group.real_name_is_guess = asg_name.empty();
    group.real_name = asg_name.empty() ? guessed_asg_name(group.pool) : asg_name;
    offer(group, "min", eks.get("scaling_config.min_size", kNoBound));
    offer(group, "max", eks.get("scaling_config.max_size", kNoBound));
    group.size = eks.count("scaling_config.desired_size", kNoSize);
    offer_version(known_at(values, "version"), reading_);
    links_.offer_zones_of_subnets(resource, "subnet_ids", group, notes_);
    read_node_labels(eks, resource, group);
    const bool has_user_data = read_machines(eks, resource, group);
    read_update_config(eks, group);
    read_node_group_tags(resource, asg_name, has_user_data, group);
    eks.report("node_repair_config", group.path("node_repair_config"));
    report_other_scalers(resource, asg_name, group);
  }

  static void read_node_labels(const Attributes& eks, const Value& resource, Group& group) {
    const Value capacity = first_given(
        {eks.get("capacity_type", "it is taken to be ON_DEMAND"), text_at("ON_DEMAND", resource)});
    if (capacity.text() == "SPOT") offer(group, "capacityType", text_at("spot", capacity));
    offer_labels(group, eks.entries("labels"));
    offer_labels(group, Value::map({{"eks.amazonaws.com/nodegroup", text_at(group.pool, resource)},
                                    {"eks.amazonaws.com/capacityType", capacity}}));
    offer_label(group, kRegionLabel, region_of_resource(resource));
    offer_taints(group, taints_of_blocks(eks.entries("taint")));
    if (!eks.values()["ami_type"].text().starts_with("WINDOWS")) return;
    offer_label(group, "kubernetes.io/os", text_at("windows", resource));
    eks.report("ami_type", group.path("ami_type"),
               "the nodes have the reservations, pod limit and price of Linux");
  }

  // Returns whether they have user data.
  bool read_machines(const Attributes& eks, const Value& resource, Group& group) {
    const Value launch = links_.launch_template(resource, group, notes_);
    const Value& given = eks.values()["instance_types"];
    // Types that are not set are unknown in a plan.
    const bool is_unset = is_blank(given) || given.text() == kUnknown;
    Value types = is_unset ? Value() : eks.entries("instance_types");
    if (is_unset && !is_hidden(launch) && !is_hidden(launch["instance_type"])) {
      types.push_back(first_given({known_at(launch, "instance_type"), text_at("t3.medium", resource)}));
      if (known_at(launch, "instance_type").is_null())
        eks.assume("the files give no instance type, so it is EKS's t3.medium.");
    }
    if (!is_blank(types)) offer_machine_type(group, first_item(types), types, notes_);
    group.kubelet = network_;
    group.kubelet.is_bottlerocket = eks.values()["ami_type"].text().starts_with("BOTTLEROCKET");
    group.kubelet.has_custom_ami = eks.values()["ami_type"].text() == "CUSTOM";
    if (!is_hidden(launch) && !group.kubelet.has_custom_ami) set_disk(group, kEksDiskGibibytes);
    if (launch.is_null()) set_disk(group, eks.count("disk_size", "it is taken to be 20 GiB").value_or(0));
    return read_launch_template(launch, group, reading_) || is_hidden(launch);
  }

  static void read_update_config(const Attributes& eks, Group& group) {
    constexpr std::string_view kInstead = "an upgrade drains one node at a time";
    const Attributes config = eks.of(eks.get("update_config", kInstead));
    // A state has 0 for the one that is not set.
    const int percent = config.count("max_unavailable_percentage", kInstead).value_or(0);
    const int count = percent > 0 ? 0 : config.count("max_unavailable", kInstead).value_or(1);
    offer(group, "maxUnavailable",
          percent > 0 ? text_at(fmt::format("{}%", percent), group.fields)
                      : integer_at(std::max(count, 1), group.fields));
    if (const Value force = eks.get("force_update_version", "it is taken to be false"); is_true(force))
      group.fields.edit("asg").set("forceUpdate", force);
    if (const Value strategy = known_at(config.values(), "update_strategy"); !strategy.is_null())
      group.fields.edit("asg").set("updateStrategy", strategy);
  }

  // A group's own tags do not reach its ASG, but EKS tells the autoscaler those of resources.
  void read_node_group_tags(const Value& resource, const std::string& asg_name, bool has_user_data,
                            Group& group) {
    AsgTags tags;
    add_attached_tags(resource, asg_name, group.name, tags);
    std::vector<Member> told;
    for (const Value& tag : tags.list.items()) told.push_back({tag["Key"].text(), tag["Value"]});
    const std::string cluster =
        first_given({known_at(resource["values"], "cluster_name"), known_at(cluster_["values"], "name")})
            .text();
    if (tags.is_whole && !cluster.empty()) {
      Labels& all = group.asg_tags.emplace(to_labels(Value::map(told)));
      all.insert({{"k8s.io/cluster-autoscaler/enabled", "true"},
                  {"k8s.io/cluster-autoscaler/" + cluster, "owned"},
                  {"kubernetes.io/cluster/" + cluster, "owned"},
                  {"eks:cluster-name", cluster},
                  {"eks:nodegroup-name", group.pool}});
    }
    for (const Member& tag : resource["values"]["tags"].members()) {
      if (contains(tag.key, "/node-template/resources/") && !is_hidden(tag.value)) told.push_back(tag);
    }
    // Only user data can give the nodes more labels and taints than the group's own.
    const Value node = group.fields["node"];
    read_node_template_tags(told, group, reading_);
    if (!has_user_data) group.fields.set("node", node);
  }

  void read_auto_scaling_group(const Value& resource) {
    const Value& values = resource["values"];
    const std::string asg_name = known_at(values, "name").text();
    const std::string real_name = asg_name.empty() ? resource["address"].text() : asg_name;
    std::string name = name_of_group(resource, "name", "name_prefix");
    AsgTags tags;
    for (const char* path : {"tag", "tags"}) tags.add(Attributes(values, name, notes_), path);
    add_attached_tags(resource, asg_name, name, tags);
    if (tags.is_whole && tags.name_another_role())
      return notes_.assumptions.add_about(name, "left out, as its tag `k8s.io/role` is not that of nodes.");
    if (name != asg_name) {
      Group& added = add_group(reading_.cluster, name, resource);
      added.real_name = real_name;
      name = added.name;
    }
    const Attributes asg(values, name, notes_);
    Group& group = read_exported_asg(real_name, exported(asg, tags).placed_at(resource), reading_);
    if (asg_name.empty()) group.real_name = group.name;
    group.real_name_is_guess = asg_name.empty();
    group.size_is_live = false;  // an export of the nodes is newer
    if (!tags.is_whole) group.asg_tags.reset();
    tie_to_cluster(tags, group);
    offer_label(group, kRegionLabel, region_of_resource(resource));
    if (is_blank(known_at(values, "availability_zones")))
      links_.offer_zones_of_subnets(resource, "vpc_zone_identifier", group, notes_);
    read_instances(resource, group);
    read_instance_refresh(asg, group);
    asg.report("capacity_rebalance", group.path("capacity_rebalance"),
               "an interrupted instance is replaced only once it is gone");
    for (const char* field : {"warm_pool", "max_instance_lifetime"}) asg.report(field, group.path(field));
    asg.report("mixed_instances_policy.launch_template.override.instance_requirements",
               group.path("instance_requirements"), "types are not chosen by their attributes");
    report_other_scalers(resource, asg_name, group);
  }

  static Value exported(const Attributes& asg, const AsgTags& tags) {
    const bool has_zones =
        !is_hidden(asg.values()["availability_zones"]) || is_blank(asg.values()["vpc_zone_identifier"]);
    return Value::map({{"MinSize", asg.get("min_size", kNoBound)},
                       {"MaxSize", asg.get("max_size", kNoBound)},
                       {"DesiredCapacity", asg.get("desired_capacity", kNoSize)},
                       {"AvailabilityZones", has_zones ? asg.entries("availability_zones") : Value()},
                       {"TerminationPolicies", asg.entries("termination_policies")},
                       {"SuspendedProcesses", asg.entries("suspended_processes")},
                       {"MixedInstancesPolicy", exported_policy(asg)},
                       {"Tags", tags.list}});
  }

  // One configuration often holds a bastion or other servers too.
  void tie_to_cluster(const AsgTags& tags, Group& group) {
    const bool is_tied = tags.name_a_cluster();
    has_tied_asg_ = has_tied_asg_ || is_tied;
    group.only_an_asg = !is_tied || !reading_.inventory.all("Node").empty();
    if (!is_tied && tags.is_whole)
      untied_.push_back(static_cast<size_t>(&group - reading_.cluster.groups.data()));
  }

  void read_instances(const Value& resource, Group& group) {
    const Value launch = links_.launch_template(resource, group, notes_);
    if (is_hidden(launch)) return;
    if (group.fields["machineType"].is_null())
      offer(group, "machineType", Attributes(launch, group.name, notes_).get("instance_type", kNoType));
    if (known_at(launch, "instance_market_options.market_type").text() == "spot" ||
        !known_at(launch, "spot_price").is_null())
      offer(group, "capacityType", text_at("spot", launch));
    read_launch_template(launch, group, reading_);
  }

  Reading& reading_;
  Notes& notes_;
  AwsLinks links_;
  Value cluster_;
  KubeletSettings network_;
  std::set<std::string> used_tags_;
  std::vector<size_t> untied_;  // the groups that no tag ties to a cluster
  bool has_tied_asg_ = false;
};

}  // namespace

void read_aws(Reading& reading) { AwsReader(reading).read(); }

}  // namespace scalerace::manifests::terraform
