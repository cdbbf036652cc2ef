#include "recording/cloud/ec2_api.h"

#include <fmt/format.h>

#include "input/text.h"
#include "models/mcm/settings.h"

namespace scalerace::recording {
namespace {

Response ec2_result(const std::string& action, std::string_view xml) {
  return xml_response(200, element(action + "Response", xml));
}

// AWS sends a shortage as a 500, which the SDK would try again twice. The scenario's `createTime` is the
// whole call.
Response ec2_error(std::string_view code) {
  return xml_response(
      400, element("Response", element("Errors", element("Error", text_element("Code", code) +
                                                                      text_element("Message", code)))));
}

// In a list of pairs such as Tag.1.Key and Tag.1.Value, the value that goes with `key`.
std::string value_beside(Form& form, std::string_view key, std::string_view value_field) {
  for (const auto& [field, value] : form) {
    const bool is_key = field.ends_with(".Key") || field.ends_with(".Name");
    if (is_key && value == key) return form[fmt::format("{}.{}", before_last(field, '.'), value_field)];
  }
  return "";
}

}  // namespace

ObjectNames::Machine machine_called(Context& context, GroupId group, const std::string& name) {
  if (context.names.machine(name).id.valid()) return context.names.machine(name);
  cluster::Cloud& cloud = context.simulated.cloud;
  const ObjectNames::Machine machine{group,
                                     context.settling ? cloud.settle(group, mcm::kManager) : cloud.new_id()};
  context.names.add(name, machine);
  if (!context.settling)
    context.facts.add(mcm::kManager, record::MachineChanged{group, machine.id, MachineChange::kCreated},
                      {context.facts.last_write(group)});
  return machine;
}

Ec2Api::Ec2Api(Context& context)
    : context_(context), port_(serve(context.loop, [this](const Request& request, const auto& reply) {
        answer(parse_form(request.body), reply);
      })) {}

void Ec2Api::answer(Form form, const std::shared_ptr<Reply>& reply) {
  const std::string action = form["Action"];
  if (action == "RunInstances" || action == "TerminateInstances")
    context_.facts.add(mcm::kMachineController, record::CloudCalled{});
  if (action == "DescribeImages")
    return reply->send(
        ec2_result(action, "<imagesSet><item><rootDeviceName>/dev/xvda</rootDeviceName></item></imagesSet>"));
  if (action == "DescribeInstances") return reply->send(describe(form));
  if (action == "TerminateInstances") return terminate(machine_with_instance_id(form["InstanceId.1"]), reply);
  const Instance instance{context_.names.group(value_beside(form, kGroupTag, "Value")),
                          value_beside(form, "Name", "Value")};
  if (action == "RunInstances" && instance.group.valid()) return run_instance(instance, reply);
  declare_void(
      fmt::format("the machine controller made a call to AWS that the stand-in does not know: {}", action));
}

void Ec2Api::run_instance(const Instance& instance, const std::shared_ptr<Reply>& reply) {
  cluster::Cloud& cloud = context_.simulated.cloud;
  const MachineId id = machine_called(context_, instance.group, instance.machine).id;
  context_.loop.after(
      context_.settling ? 0s : cloud.draw_create_time(instance.group), [this, &cloud, instance, id, reply] {
        if (const Fault* shortage = cloud.suffers(instance.group, CloudFaultMode::kOutOfCapacity)) {
          context_.facts.add(mcm::kMachineController,
                             record::MachineChanged{instance.group, id, MachineChange::kCreateError},
                             {shortage->began});
          return reply->send(ec2_error("InsufficientInstanceCapacity"));
        }
        if (!cloud.exists(id)) cloud.launch(id, instance.group, {});
        instances_[id] = instance;
        reply->send(ec2_result("RunInstances", instances_set(id)));
      });
}

void Ec2Api::terminate(MachineId id, const std::shared_ptr<Reply>& reply) {
  if (!instances_.contains(id)) return reply->send(ec2_error("InvalidInstanceID.NotFound"));
  context_.loop.after(context_.simulated.cloud.draw_delete_time(instances_.at(id).group), [this, id, reply] {
    context_.simulated.cloud.terminate(id, {});
    instances_.erase(id);
    reply->send(ec2_result("TerminateInstances", ""));
  });
}

Response Ec2Api::describe(Form form) const {
  const std::string name = value_beside(form, "tag:Name", "Value.1");
  const std::string wanted = form["InstanceId.1"];
  std::string reservations;
  for (const auto& [id, instance] : instances_) {
    if ((name.empty() || name == instance.machine) && (wanted.empty() || wanted == instance_id(id)))
      reservations += element("item", instances_set(id));
  }
  if (!wanted.empty() && reservations.empty()) return ec2_error("InvalidInstanceID.NotFound");
  return ec2_result("DescribeInstances", element("reservationSet", reservations));
}

std::string Ec2Api::instances_set(MachineId id) const {
  const std::string& name = instances_.at(id).machine;
  const std::string tags =
      element("tagSet", element("item", text_element("key", "Name") + text_element("value", name)));
  return element(
      "instancesSet",
      element("item", text_element("instanceId", instance_id(id)) + text_element("privateDnsName", name) +
                          element("instanceState", text_element("name", "running")) + tags));
}

}  // namespace scalerace::recording
