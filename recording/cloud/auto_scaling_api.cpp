#include "recording/cloud/auto_scaling_api.h"

#include <fmt/format.h>

#include "input/text.h"
#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "recording/flags.h"

namespace scalerace::recording {
namespace {

// Any type of the autoscaler's own list serves, since tags override its size.
constexpr const char* kLaunchConfiguration =
    "<member><LaunchConfigurationName>any</LaunchConfigurationName>"
    "<InstanceType>m5.large</InstanceType></member>";

Response refusal(std::string_view code, std::string_view message) {
  return xml_response(400, element("ErrorResponse", element("Error", text_element("Code", code) +
                                                                         text_element("Message", message))));
}

std::string template_tag(std::string_view kind, std::string_view key, std::string_view value) {
  return element(
      "member", text_element("Key", fmt::format("k8s.io/cluster-autoscaler/node-template/{}/{}", kind, key)) +
                    text_element("Value", value));
}

}  // namespace

// The call takes effect at once, so that it is known which of the autoscaler's loops made it.
AutoScalingApi::AutoScalingApi(Context& context)
    : context_(context),
      groups_(context.environment, context.simulated, context.scenario.settings.get<asg::Settings>()),
      port_(serve(context.loop, [this](const Request& request, const auto& reply) {
        context_.loop.after(context_.random.draw(context_.scenario.api.latency),
                            [reply, response = answer(parse_form(request.body))] { reply->send(response); });
      })) {}

Response AutoScalingApi::answer(Form form) {
  context_.facts.add(autoscaler::kActor, record::CloudCalled{});
  if (!groups_.bucket().take_token(context_.queue.now())) return refusal("Throttling", "Rate exceeded");
  const std::string action = form["Action"];
  const GroupId group = context_.names.group(form["AutoScalingGroupName"]);
  Result result;
  if (action == "DescribeAutoScalingGroups") {
    result = describe_groups(form);
  } else if (action == "DescribeLaunchConfigurations") {
    result = element("LaunchConfigurations", kLaunchConfiguration);
  } else if (action == "DescribeScalingActivities" && group.valid()) {
    result = describe_activities(group);
  } else if (action == "SetDesiredCapacity" && group.valid()) {
    result = set_desired_capacity(group, value_of(form["DesiredCapacity"]));
  } else if (action == "TerminateInstanceInAutoScalingGroup" &&
             form["ShouldDecrementDesiredCapacity"] == "true") {
    result = terminate(machine_with_instance_id(form["InstanceId"]));
  } else {
    declare_void(
        fmt::format("the autoscaler made a call to AWS that the stand-in does not know: {}", action));
  }
  if (result) return xml_response(200, element(action + "Response", element(action + "Result", *result)));
  return refusal("ValidationError",
                 "The instance is not in service, or the size is outside the group's limits");
}

// The autoscaler is given its groups by name, so it never asks for all.
AutoScalingApi::Result AutoScalingApi::describe_groups(const Form& form) const {
  std::string members;
  for (const auto& [field, name] : form) {
    const GroupId group = context_.names.group(name);
    if (field.starts_with("AutoScalingGroupNames.") && group.valid())
      members += element("member", describe_group(group));
  }
  return element("AutoScalingGroups", members);
}

std::string AutoScalingApi::describe_group(GroupId group) const {
  const NodeGroupSpec& spec = context_.catalog.spec(group);
  const asg::Description& now = groups_.describe(group);
  std::string instances;
  for (const MachineId instance : now.instances) {
    instances += element(
        "member",
        text_element("InstanceId", instance_id(instance)) +
            text_element("AvailabilityZone",
                         availability_zone(context_.catalog.offering(groups_.shape(instance)).zone)) +
            text_element("LifecycleState", now.terminating.contains(instance) ? "Terminating" : "InService") +
            text_element("HealthStatus", "Healthy"));
  }
  std::string zones;
  for (const std::string& zone : zones_of(spec)) zones += text_element("member", availability_zone(zone));
  return text_element("AutoScalingGroupName", context_.names.of(group)) +
         text_element("LaunchConfigurationName", "any") +
         text_element("MinSize", std::to_string(spec.settings.get<asg::GroupSettings>().min)) +
         text_element("MaxSize", std::to_string(spec.max)) +
         text_element("DesiredCapacity", std::to_string(now.desired)) + element("AvailabilityZones", zones) +
         element("Instances", instances) + element("Tags", tags(group));
}

// They describe a group that the autoscaler has never seen with a node.
std::string AutoScalingApi::tags(GroupId group) const {
  const NodeGroupSpec& spec = context_.catalog.spec(group);
  const Version version = context_.scenario.settings.get<autoscaler::Settings>().version;
  const NodeSpec node = advertised_node(context_.catalog, group, asg::autoscaler_build(version).asks_eks);
  std::string all;
  for (const auto& [key, value] : node.labels) all += template_tag("label", key, value);
  for (const Taint& taint : node.taints)
    all += template_tag("taint", taint.key, fmt::format("{}:{}", taint.value, name_of(taint.effect)));
  for (const auto& [resource, amount] : node.allocatable)
    all += template_tag("resources", resource, to_string(amount));
  for (auto [flag, value] : own_autoscaler_flags(context_.scenario, spec)) {
    std::erase(flag, '-');
    all += template_tag("autoscaling-options", flag, value);
  }
  return all;
}

// The autoscaler counts a failure only if it began after its own write, and our clock lags a little.
AutoScalingApi::Result AutoScalingApi::describe_activities(GroupId group) const {
  const Time failed = groups_.describe(group).last_failure;
  if (failed < 0s) return element("Activities", "");
  return element(
      "Activities",
      element("member", text_element("StartTime", timestamp(failed - context_.queue.now() + 20ms)) +
                            text_element("StatusCode", "Failed") +
                            text_element("StatusMessage", "There is not enough capacity in this zone.")));
}

AutoScalingApi::Result AutoScalingApi::set_desired_capacity(GroupId group, int desired) {
  const int lowered = groups_.describe(group).desired - desired;
  bool made = false;
  const auto write = [&](const Origin& origin) { return made = groups_.set_desired(group, desired, origin); };
  if (lowered > 0) {
    context_.facts.add_removal({.group = group, .reason = reason_without_node(group), .nameless = lowered},
                               kNever, write);
  } else {
    write({.actor = autoscaler::kActor, .size_reason = SizeReason::kScaleUp});
  }
  return made ? Result("") : std::nullopt;
}

AutoScalingApi::Result AutoScalingApi::terminate(MachineId instance) {
  const MachineState* machine = instance.valid() ? context_.facts.state().find(instance) : nullptr;
  if (machine == nullptr) return std::nullopt;
  const GroupId group = machine->group;
  bool made = false;
  context_.facts.add_removal(
      {group, {}, machine->registered ? SizeReason::kUnneeded : SizeReason::kUnregistered, {instance}},
      kNever, [&](const Origin& origin) { return made = groups_.terminate(group, instance, origin); });
  if (!made) return std::nullopt;
  return element("Activity",
                 text_element("Description", "Terminating EC2 instance: " + instance_id(instance)));
}

SizeReason AutoScalingApi::reason_without_node(GroupId group) const {
  const asg::Description& now = groups_.describe(group);
  return now.failure.valid() && now.failure > now.cause ? SizeReason::kCreateError
                                                        : SizeReason::kUnregistered;
}

}  // namespace scalerace::recording
