#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "models/cluster/provisioner.h"

namespace scalerace::cluster {

// The attach/detach controller, where it makes a pod wait: a volume stays attached to a node whose kubelet
// cannot report that it is unmounted. Any other attach or detach takes no time.
class Attachments {
 public:
  explicit Attachments(Environment& environment) : environment_(environment) {}

  // The pod's volumes stay on its node until `release`.
  void hold(const Pod& pod, RecordId cause);
  // Its kubelet has unmounted them, or the machine's provider has detached them.
  void release(const Pod& pod) { detach_after(0s, pod); }
  // The pod is about to go with nobody to unmount them, so the detach will have to be forced.
  void abandon(const Pod& pod, RecordId cause);

  // Whether one of the pod's volumes is held. If so, `retry` is called once that one is free.
  bool delays(const Pod& pod, std::function<void()> retry);

 private:
  using Volume = std::pair<ClaimId, int>;  // with its ordinal
  struct Hold {
    PodId pod;  // not valid once it is gone
    GroupId group;
    MachineId node;
    RecordId cause;
    std::vector<std::function<void()>> waiting{};
  };

  std::vector<Volume> volumes_of(const Pod& pod) const;
  void detach_after(Duration wait, const Pod& pod);

  Environment& environment_;
  std::map<Volume, Hold> holds_;
};

}  // namespace scalerace::cluster
