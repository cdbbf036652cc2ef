#pragma once

#include "import/manifests/groups/groups.h"
#include "import/terraform/attributes.h"

// The readers of each cloud's node groups, and what they share.
namespace scalerace::manifests::terraform {

void read_aws(Reading& reading);
void read_gke(Reading& reading);
void read_aks(Reading& reading);

constexpr std::string_view kNoBound = "that bound is not taken from Terraform";
constexpr std::string_view kNoSize = "the size is not taken from Terraform";
constexpr std::string_view kNoType = "the machine type is unknown";

// Without data sources, which only look something up.
std::vector<Value> managed_resources(const Inventory& inventory, std::string_view type);

// The one cluster of this type that is managed, or else looked up. A null if there is none.
Value cluster_resource(const Inventory& inventory, std::string_view type);

// The prefix of a generated name, else the name, else a name from the address. So a group keeps its name when
// a plan replaces it.
std::string name_of_group(const Value& resource, std::string_view name, std::string_view prefix);

// From blocks of `key`, `value` and an `effect` such as `NO_SCHEDULE`.
Value taints_of_blocks(const Value& blocks);

// Unless an earlier reader has set the cluster's version.
void offer_version(const Value& version, Reading& reading);

// For a pool that no autoscaler changes.
void fix_size(Group& group, std::optional<int> size);

}  // namespace scalerace::manifests::terraform
