#pragma once

#include "import/terraform/groups.h"

namespace scalerace::manifests::terraform {

// Joins an AWS group to its subnets, launch template and further tags: by id in any of the files, or by the
// references of its own plan.
class AwsLinks {
 public:
  explicit AwsLinks(const Inventory& inventory);

  // `path` is the attribute that lists the subnets' ids.
  void offer_zones_of_subnets(const Value& resource, std::string_view path, Group& group, Notes& notes) const;

  // The values of its launch template or launch configuration: a null if it has none, and a hidden value
  // if that is not found.
  Value launch_template(const Value& resource, const Group& group, Notes& notes) const;

  // The resources of a type, such as `aws_autoscaling_group_tag`, that name the group's ASG.
  std::vector<Value> attached_to(const Value& resource, const std::string& asg_name,
                                 std::string_view type) const;

 private:
  using Key = std::pair<std::string, std::string>;

  Value find(std::string_view kind, const Value& id) const;

  std::map<Key, Value> by_id_;                     // by kind, and id or name
  std::map<Key, std::vector<Value>> attachments_;  // by type, and the ASG's name or its resource's address
};

// The disk and the kubelet's settings that a launch template gives. Returns whether it has user data.
bool read_launch_template(const Value& values, Group& group, Reading& reading);

// One part of the user data, which is reported as `name`: a script, a NodeConfig or Bottlerocket's settings.
void read_node_setup(const Value& body, const std::string& name, Group& group, Reading& reading);

}  // namespace scalerace::manifests::terraform
