#include "models/cluster/node_scorer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace scalerace::cluster {
namespace {

constexpr int kBestScore = 100;
constexpr int kTaintWeight = 3;
constexpr int kPreferenceWeight = 2;
constexpr size_t kMemos = 8;

// What a workload gets if it has no constraints of its own.
constexpr std::array kDefaultSpread{SpreadConstraint{Topology::kHostname, 3, false},
                                    SpreadConstraint{Topology::kZone, 5, false}};

size_t sample_size(int nodes) {
  const int percent = std::max(5, 50 - nodes / 125);
  return static_cast<size_t>(std::max(100, nodes * percent / 100));
}

// In thousandths. Integer arithmetic, because std::log may differ in its last bit between libraries.
int natural_log(int number) {
  const int whole = static_cast<int>(std::bit_width(static_cast<unsigned>(number))) - 1;
  int64_t rest = (int64_t{number} << 20) >> whole;
  int64_t log2 = whole;
  for (int bit = 0; bit < 12; ++bit) {
    rest = rest * rest >> 20;
    const int64_t carry = rest >> 21;
    log2 = log2 * 2 + carry;
    rest >>= carry;
  }
  return static_cast<int>(log2 * 693147 / 4096000);
}

double share_used(int64_t allocatable, int64_t free, int64_t request) {
  if (allocatable <= 0) return 0;
  return std::min(1.0, static_cast<double>(allocatable - free + request) / static_cast<double>(allocatable));
}

}  // namespace

NodeScorer::NodeScorer(const Catalog& catalog, const NodeTable& table, SchedulerProfile profile, Random ties,
                       bool skip_nothing)
    : catalog_(catalog),
      table_(table),
      profile_(profile),
      ties_(ties),
      skip_nothing_(skip_nothing),
      resource_scores_(kMemos, NodeMemo<ResourceScore>(table)) {}

Slot NodeScorer::pick(WorkloadId workload) {
  sample(workload);
  if (sample_.size() <= 1) return sample_.empty() ? kNoSlot : sample_.front();
  raw_.resize(sample_.size());
  score_taints(workload);
  score_node_affinity(workload);
  score_anti_affinity(workload);
  score_spread(workload);
  return best();
}

// Each node's total starts as its resource score.
void NodeScorer::sample(WorkloadId workload) {
  sample_.clear();
  total_.clear();
  const size_t enough = sample_size(table_.nodes());
  const int pod_size = catalog_.pod_size(workload);
  NodeMemo<ResourceScore>& memo = resource_scores_[static_cast<size_t>(pod_size) % kMemos];
  const Slot last = table_.roomy().go_round(next_start_, [&](Slot slot) {
    const ResourceScore* known = memo.find(slot);
    if (known == nullptr || known->pod_size != pod_size || skip_nothing_) {
      known = &memo.note(slot, {pod_size, score_resources(workload, slot)});
    }
    if (!known->score || !table_.allows(workload, slot)) return false;
    sample_.push_back(slot);
    total_.push_back(*known->score);
    return sample_.size() == enough;
  });
  if (last != kNoSlot) next_start_ = last + 1;
}

std::optional<int16_t> NodeScorer::score_resources(WorkloadId workload, Slot slot) const {
  const Resources& request = catalog_.request(workload);
  const Resources& free = table_.free(slot);
  if (!free.holds(request)) return std::nullopt;
  const Resources& allocatable = catalog_.allocatable(table_.group(slot));
  const double cpu = share_used(allocatable.cpu(), free.cpu(), request.cpu());
  const double memory = share_used(allocatable.memory(), free.memory(), request.memory());
  const auto score = [](double share) { return static_cast<int>(share * kBestScore); };
  return static_cast<int16_t>(profile_ == SchedulerProfile::kBinPacking
                                  ? (score(cpu) + score(memory)) / 2
                                  : (score(1 - cpu) + score(1 - memory)) / 2 +
                                        score(1 - std::abs(cpu - memory) / 2));
}

void NodeScorer::score_taints(WorkloadId workload) {
  for (size_t index = 0; index < sample_.size(); ++index) {
    const Slot slot = sample_[index];
    raw_[index] = catalog_.match(workload, table_.group(slot)).disliked_taints + table_.soft_taints(slot);
  }
  const int most = std::ranges::max(raw_);
  if (most == 0) return;
  for (size_t index = 0; index < sample_.size(); ++index) {
    total_[index] -= kTaintWeight * (kBestScore * raw_[index] / most);
  }
}

void NodeScorer::score_node_affinity(WorkloadId workload) {
  if (catalog_.spec(workload).affinity.preferred_nodes.empty()) return;
  for (size_t index = 0; index < sample_.size(); ++index) {
    raw_[index] = catalog_.match(workload, table_.group(sample_[index])).preference;
  }
  const int most = std::max(1, std::ranges::max(raw_));
  for (size_t index = 0; index < sample_.size(); ++index) {
    total_[index] += kPreferenceWeight * (kBestScore * raw_[index] / most);
  }
}

void NodeScorer::score_anti_affinity(WorkloadId workload) {
  const std::vector<AntiAffinity>& rules = catalog_.spec(workload).affinity.anti;
  if (std::ranges::none_of(rules, [](const AntiAffinity& rule) { return rule.weight.has_value(); })) return;
  for (size_t index = 0; index < sample_.size(); ++index) {
    const Slot slot = sample_[index];
    raw_[index] = 0;
    for (const AntiAffinity& rule : rules) {
      raw_[index] += rule.weight.value_or(0) *
                     table_.spread().pods_in(workload, rule.topology, slot, table_.group(slot));
    }
  }
  const auto [least, most] = std::ranges::minmax(raw_);
  if (least == most) return;
  for (size_t index = 0; index < sample_.size(); ++index) {
    total_[index] +=
        kPreferenceWeight * static_cast<int>(int64_t{kBestScore} * (most - raw_[index]) / (most - least));
  }
}

void NodeScorer::score_spread(WorkloadId workload) {
  const WorkloadSpec& spec = catalog_.spec(workload);
  std::ranges::fill(raw_, 0);
  const auto add = [&](const SpreadConstraint& rule) {
    if (rule.required || (rule.topology == Topology::kZone && catalog_.zones() == 0)) return;
    const int64_t weight = natural_log(domains_in_sample(rule.topology) + 2);
    for (size_t index = 0; index < sample_.size(); ++index) {
      const Slot slot = sample_[index];
      const int pods = table_.spread().pods_in(workload, rule.topology, slot, table_.group(slot));
      raw_[index] += static_cast<int>((pods * weight + 500) / 1000) + rule.max_skew - 1;
    }
  };
  std::ranges::for_each(spec.spread, add);
  const bool has_selector = spec.kind == WorkloadKind::kDeployment || spec.kind == WorkloadKind::kStatefulSet;
  if (spec.spread.empty() && has_selector) std::ranges::for_each(kDefaultSpread, add);
  const auto [least, most] = std::ranges::minmax(raw_);
  if (least == most) return;
  for (size_t index = 0; index < sample_.size(); ++index) {
    total_[index] += kPreferenceWeight * (kBestScore * (most + least - raw_[index]) / most);
  }
}

int NodeScorer::domains_in_sample(Topology topology) const {
  return topology == Topology::kHostname ? static_cast<int>(sample_.size()) : catalog_.zones();
}

Slot NodeScorer::best() {
  const int top = std::ranges::max(total_);
  uint64_t skip = ties_.below(static_cast<uint64_t>(std::ranges::count(total_, top)));
  size_t index = 0;
  while (total_[index] != top || skip-- > 0) ++index;
  return sample_[index];
}

}  // namespace scalerace::cluster
