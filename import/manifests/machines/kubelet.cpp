#include <algorithm>

#include "import/manifests/machines/machine_types.h"
#include "models/asg/settings.h"

namespace scalerace {
namespace {

constexpr int kKubeletMaxPods = 110;

constexpr Quantity mebibytes_of(int64_t count) { return Quantity::whole(count << 20); }

// Each interface keeps one address for itself. The two further pods use the host's network.
int pods_with_addresses(int interfaces, int addresses, int pods_per_address = 1) {
  return addresses > 0 ? interfaces * (addresses - 1) * pods_per_address + 2 : kKubeletMaxPods;
}

// EKS works out the limit of a managed group from the CNI's settings, and caps it.
int managed_max_pods(const MachineType& machine, int cpus, const KubeletSettings& settings) {
  const int pods = pods_with_addresses(machine.interfaces - (settings.custom_networking ? 1 : 0),
                                       machine.addresses, settings.prefix_delegation ? 16 : 1);
  return std::min(pods, cpus > 30 ? 250 : 110);
}

// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
Quantity eks_reserved_cpu(int cpus) {
  return {60 + 10 * std::clamp(cpus - 1, 0, 1) + 5 * std::clamp(cpus - 2, 0, 2) +
          5 * std::max(cpus - 4, 0) / 2};
}

void add_eks_defaults(KubeletSettings& settings, const MachineType& machine, bool is_managed) {
  const auto cpus = static_cast<int>(std::min<int64_t>(machine.capacity.at("cpu").milli / 1000, 10'000));
  const int ami_pods = pods_with_addresses(machine.interfaces, machine.addresses);
  const bool is_set_by_eks = is_managed && !settings.has_custom_ami;
  const int pods =
      settings.max_pods.value_or(is_set_by_eks ? managed_max_pods(machine, cpus, settings) : ami_pods);
  settings.max_pods = pods;
  // Amazon Linux reserves memory for the pods of its own limit, whatever `maxPods` says.
  const int64_t reserved_for = settings.is_bottlerocket ? std::min(pods, 1'000'000) : ami_pods;
  settings.kube_reserved.insert({{"cpu", eks_reserved_cpu(cpus)},
                                 {"memory", mebibytes_of(11 * reserved_for + 255)},
                                 {"ephemeral-storage", mebibytes_of(1024)}});
  settings.eviction_hard.insert({"ephemeral-storage", {.percent = 10}});
}

void take_from(ResourceList& resources, const std::string& name, Quantity amount) {
  if (const auto found = resources.find(name); found != resources.end())
    found->second.milli = std::max<int64_t>(found->second.milli - amount.milli, 0);
}

}  // namespace

ResourceList allocatable_of(const MachineType& machine, Provider provider, bool is_managed,
                            const KubeletSettings& settings) {
  ResourceList left = machine.capacity;
  if (settings.disk) left["ephemeral-storage"] = *settings.disk;
  KubeletSettings all = settings;
  all.eviction_hard.insert({"memory", {mebibytes_of(100)}});
  if (provider == asg::kProvider) {
    // The kernel keeps about 4%.
    left["memory"] = mebibytes_of((left["memory"].milli / 1000 >> 20) * 96 / 100);
    add_eks_defaults(all, machine, is_managed);
  } else {
    all.kube_reserved.insert({{"cpu", Quantity{80}}, {"memory", mebibytes_of(1024)}});
    all.eviction_hard.insert({"ephemeral-storage", {.percent = 5}});
  }
  for (const auto& [name, threshold] : all.eviction_hard) {
    if (!left.contains(name)) continue;
    const double share = static_cast<double>(left[name].milli) / 1000 * threshold.percent / 100;
    take_from(left, name, Quantity::whole(static_cast<int64_t>(share)));
    take_from(left, name, threshold.amount);
  }
  for (const auto& [name, amount] : all.kube_reserved) take_from(left, name, amount);
  for (const auto& [name, amount] : all.system_reserved) take_from(left, name, amount);
  left["pods"] = Quantity::whole(all.max_pods.value_or(kKubeletMaxPods));
  return left;
}

}  // namespace scalerace
