#pragma once

#include "import/manifests/inventory.h"
#include "import/terraform/secrets.h"

// The resources that put objects into the cluster.
namespace scalerace::manifests::terraform {

// Adds what a `helm_release`, or a resource of the `kubernetes` or `kubectl` provider, installs.
void add_objects(const Value& resource, const SensitiveTexts& secrets, Inventory& inventory, Notes& notes);

// A `helm_release` of the autoscaler's chart in the form of `autoscaler_release_in`; a null for other charts.
Value autoscaler_release_of(const Value& resource, Notes& notes);

// `Deployment` for `kubernetes_deployment` and `kubernetes_deployment_v1`. Empty for a type that is not read.
std::string_view kind_of_type(std::string_view type);
// Such a resource as its Kubernetes object.
Value object_of_typed(std::string_view type, const Value& values);

}  // namespace scalerace::manifests::terraform
