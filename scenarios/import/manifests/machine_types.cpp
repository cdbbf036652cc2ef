#include "scenarios/import/manifests/machine_types.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "scenarios/format/parse.h"
#include "scenarios/import/text.h"

namespace scalerace {
namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20;
constexpr int64_t kMebibytesPerGibibyte = 1024;

struct Shape {
  int cpus = 0;
  int64_t mebibytes = 0;
  int gpus = 0;
  int eks_pods = 110;  // what the network interfaces of an AWS type have addresses for
};

// Takes the number that `text` starts with off it; 0 if there is none that a machine could have.
int take_number(std::string_view& text) {
  const int number = value_of(take_digits(text));
  return number > 0 && number <= 1024 ? number : 0;
}

Shape shape_of(int cpus, int mebibytes_per_cpu) { return {cpus, int64_t{cpus} * mebibytes_per_cpu}; }

int aws_cpus(std::string_view size) {
  if (size == "medium") return 1;
  if (size == "large") return 2;
  if (size == "xlarge") return 4;
  const int times = take_number(size);
  return size == "xlarge" ? 4 * times : 0;
}

int aws_pods(int cpus) {
  if (cpus <= 2) return cpus == 1 ? 8 : 29;
  if (cpus <= 8) return 58;
  return cpus <= 48 ? 234 : 737;
}

// Where a type has other network interfaces than most of its size.
int irregular_aws_pods(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, int>, 13> kPods{{{"t2.xlarge", 44},
                                                                    {"t2.2xlarge", 44},
                                                                    {"t3a.small", 8},
                                                                    {"m4.large", 20},
                                                                    {"m4.16xlarge", 234},
                                                                    {"m5zn.12xlarge", 737},
                                                                    {"i3en.3xlarge", 58},
                                                                    {"g4dn.xlarge", 29},
                                                                    {"g4dn.2xlarge", 29},
                                                                    {"g4dn.4xlarge", 29},
                                                                    {"g4dn.8xlarge", 58},
                                                                    {"g4dn.16xlarge", 58},
                                                                    {"g5.16xlarge", 234}}};
  const auto* found = std::ranges::find(kPods, name, &std::pair<std::string_view, int>::first);
  return found != kPods.end() ? found->second : 0;
}

Shape aws_burstable(std::string_view family, std::string_view size) {
  constexpr std::array<std::string_view, 7> kSizes{"nano",  "micro",  "small",  "medium",
                                                   "large", "xlarge", "2xlarge"};
  constexpr std::array kPods{4, 4, 11, 17, 35, 58, 58};
  const auto step = static_cast<size_t>(std::ranges::find(kSizes, size) - kSizes.begin());
  if (step == kSizes.size()) return {};
  Shape shape{std::max(2, aws_cpus(size)), int64_t{512} << step, 0, kPods[step]};
  if (family == "t2" && step < 3) shape.cpus = 1;
  return shape;
}

int aws_mebibytes_per_cpu(std::string_view family) {
  if (family == "c5n") return 2688;
  if (family == "m4") return 4096;
  if (family == "r4" || family == "i3") return 7808;
  if (family == "i3en" || family == "i4i") return 8192;
  std::string_view rest = family.substr(1);
  if (take_number(rest) < 5) return 0;
  if (family[0] == 'c') return 2048;
  if (family[0] == 'm') return 4096;
  return family[0] == 'r' ? 8192 : 0;
}

// Only the sizes with one GPU are regular.
Shape aws_graphics(int cpus) {
  if (cpus != 4 && cpus != 8 && cpus != 16 && cpus != 32 && cpus != 64) return {};
  return {cpus, int64_t{cpus} * 4096, 1, aws_pods(cpus)};
}

Shape aws_shape(std::string_view family, std::string_view size) {
  if (is_one_of(family, {"t2", "t3", "t3a", "t4g"})) return aws_burstable(family, size);
  if (is_one_of(family, {"g4dn", "g5", "g6"})) return aws_graphics(aws_cpus(size));
  Shape shape = shape_of(aws_cpus(size), aws_mebibytes_per_cpu(family));
  if (family == "c5n" && shape.cpus >= 36) shape.mebibytes = kMebibytesPerGibibyte * 96 * shape.cpus / 36;
  shape.eks_pods = aws_pods(shape.cpus);
  return shape;
}

// 8 GiB a core, until the host's memory runs out.
Shape azure_e_shape(int cpus, std::string_view features, int generation) {
  int64_t gibibytes = int64_t{8} * cpus;
  if (generation == 3) gibibytes = std::min<int64_t>(gibibytes, 432);
  if (generation == 4) gibibytes = std::min<int64_t>(gibibytes, contains(features, "a") ? 672 : 504);
  if (generation == 5) gibibytes = std::min<int64_t>(gibibytes, contains(features, "p") ? 208 : 672);
  return {cpus, gibibytes * kMebibytesPerGibibyte};
}

// From `d8s` and `v5`.
Shape azure_shape(std::string_view size, std::string_view version) {
  if (size.empty() || !version.starts_with('v')) return {};
  const char family = size[0];
  size.remove_prefix(1);
  version.remove_prefix(1);
  take(size, "s");
  const int cpus = take_number(size);
  const int generation = take_number(version);
  // In D v2 the number is a step, each twice the last.
  if (family == 'd' && generation == 2)
    return cpus >= 1 && cpus <= 5 ? shape_of(1 << (cpus - 1), 3584) : Shape{};
  if (size.starts_with('-')) return {};  // some of its cores are switched off
  if (family == 'f' && generation == 2) return shape_of(cpus, 2048);
  if (generation < 3) return {};
  if (family == 'd') return shape_of(cpus, contains(size, "l") ? 2048 : 4096);
  return family == 'e' ? azure_e_shape(cpus, size, generation) : Shape{};
}

Shape gcp_shape(std::string_view family, std::string_view ratio, std::string_view count) {
  const int cpus = take_number(count);
  const bool first = family == "n1";
  if (!count.empty() || (!first && !is_one_of(family, {"e2", "n2", "n2d"}))) return {};
  if (ratio == "standard") return shape_of(cpus, first ? 3840 : 4096);
  if (ratio == "highmem" && family == "n2" && cpus == 128) return {cpus, 864 * kMebibytesPerGibibyte};
  if (ratio == "highmem") return shape_of(cpus, first ? 6656 : 8192);
  return ratio == "highcpu" ? shape_of(cpus, first ? 921 : 1024) : Shape{};
}

std::optional<Shape> shape_by_name(std::string_view machine_type) {
  const std::string name = lower_case(machine_type);
  Shape shape;
  if (const auto aws = tokens_of(name, "."); aws.size() == 2) {
    shape = aws_shape(aws[0], aws[1]);
    if (const int pods = irregular_aws_pods(name)) shape.eks_pods = pods;
  } else if (const auto azure = tokens_of(name, "_"); azure.size() == 3 && azure[0] == "standard") {
    shape = azure_shape(azure[1], azure[2]);
  } else if (const auto gcp = tokens_of(name, "-"); gcp.size() == 3) {
    shape = gcp_shape(gcp[0], gcp[1], gcp[2]);
  }
  return shape.mebibytes > 0 ? std::optional(shape) : std::nullopt;
}

ResourceList capacity_of(const Shape& shape) {
  ResourceList capacity{{"cpu", Quantity::whole(shape.cpus)},
                        {"memory", Quantity::whole(shape.mebibytes * kMebibyte)}};
  if (shape.gpus > 0) capacity["nvidia.com/gpu"] = Quantity::whole(shape.gpus);
  return capacity;
}

// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
Quantity eks_reserved_cpu(int cpus) {
  return {60 + 10 * std::clamp(cpus - 1, 0, 1) + 5 * std::clamp(cpus - 2, 0, 2) +
          5 * std::max(cpus - 4, 0) / 2};
}

}  // namespace

// AWS marks Graviton with a `g` after the generation, and Azure its own with a `p` after the cores.
bool is_arm(std::string_view machine_type) {
  const std::string name = lower_case(machine_type);
  std::string_view rest = name;
  take_while(rest, std::not_fn(is_digit));
  take_digits(rest);
  if (contains(name, ".")) return rest.starts_with('g') || name.starts_with("a1.");
  if (name.starts_with("standard_")) return rest.starts_with('p');
  return is_one_of(cut(name, '-').first, {"t2a", "c4a", "n4a"});
}

std::optional<ResourceList> machine_capacity(std::string_view machine_type) {
  const std::optional<Shape> shape = shape_by_name(machine_type);
  return shape ? std::optional(capacity_of(*shape)) : std::nullopt;
}

ResourceList less_reserve(ResourceList capacity, const KubeletReserve& reserve) {
  const auto take = [&](const char* resource, int64_t milli) {
    capacity[resource].milli = std::max<int64_t>(capacity[resource].milli - milli, 0);
  };
  take("cpu", reserve.cpu.milli);
  take("memory", capacity["memory"].milli / 100 / 1000 * std::min(reserve.eviction_percent, 100) * 1000);
  take("memory", reserve.memory.milli);
  take("memory", reserve.eviction_memory.milli);
  capacity["pods"] = Quantity::whole(reserve.max_pods);
  return capacity;
}

std::optional<ResourceList> machine_allocatable(std::string_view machine_type, Provider provider,
                                                std::optional<int> max_pods) {
  std::optional<Shape> shape = shape_by_name(machine_type);
  if (!shape) return std::nullopt;
  KubeletReserve reserve;
  if (provider == Provider::kAwsAsg) {
    shape->mebibytes = shape->mebibytes * 96 / 100;  // the kernel's share
    reserve.cpu = eks_reserved_cpu(shape->cpus);
    reserve.memory = Quantity::whole((11 * int64_t{max_pods.value_or(shape->eks_pods)} + 255) * kMebibyte);
    reserve.max_pods = shape->eks_pods;
  }
  reserve.max_pods = max_pods.value_or(reserve.max_pods);
  return less_reserve(capacity_of(*shape), reserve);
}

}  // namespace scalerace
