#pragma once

#include <string_view>

#include "scenarios/import/manifests/cluster.h"

// Finding and reading the autoscaler's own configuration.
namespace scalerace::manifests {

constexpr std::string_view kStatusConfigMap = "cluster-autoscaler-status";
constexpr std::string_view kPriorityConfigMap = "cluster-autoscaler-priority-expander";

bool is_autoscaler_image(std::string_view image);
bool is_autoscaler_container(const Value& container);
bool is_modelled_flag(std::string_view name);

// The values of the autoscaler's chart, if the document is or holds them; else a null.
Value autoscaler_values_in(const Value& document);
// The same for a Flux HelmRelease or an Argo CD Application.
Value autoscaler_values_of_release(const Value& object);

void read_autoscaler_container(const Value& container, Reading& reading);
// Words as on a command line: `--a=b`, `--a b`, `--a`.
void read_autoscaler_arguments(const std::vector<Value>& arguments, Reading& reading);
void read_autoscaler_flag(std::string_view name, const Value& value, Reading& reading);
void read_autoscaler_tag(const Value& tag, Reading& reading);

}  // namespace scalerace::manifests
