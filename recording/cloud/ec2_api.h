#pragma once

#include <map>
#include <memory>
#include <string>

#include "recording/cloud/instances.h"
#include "recording/context.h"

namespace scalerace::recording {

// The calls of AWS's EC2 API that MCM's provider for AWS makes, in front of the model's cloud.
class Ec2Api {
 public:
  explicit Ec2Api(Context& context);
  Ec2Api(const Ec2Api&) = delete;
  Ec2Api& operator=(const Ec2Api&) = delete;

  std::string url() const { return url_of(port_); }

  // A MachineClass puts this tag on its instances, with the group's name.
  static constexpr const char* kGroupTag = "group";

 private:
  struct Instance {
    GroupId group;
    std::string machine;
  };

  void answer(Form form, const std::shared_ptr<Reply>& reply);
  void run_instance(const Instance& instance, const std::shared_ptr<Reply>& reply);
  void terminate(MachineId id, const std::shared_ptr<Reply>& reply);
  Response describe(Form form) const;
  std::string instances_set(MachineId id) const;

  Context& context_;
  std::map<MachineId, Instance> instances_;
  uint16_t port_;
};

// Its id is made when a Machine's name is first met.
ObjectNames::Machine machine_called(Context& context, GroupId group, const std::string& name);

}  // namespace scalerace::recording
