#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "input/words.h"
#include "models/common/explain/explainer.h"
#include "models/hpa/controller.h"
#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"
#include "models/hpa/surge.h"
#include "models/hpa/sync_rule.h"

namespace scalerace::hpa {
namespace {

using namespace explain;

class HpaExplainer final : public Explainer {
 public:
  using Explainer::Explainer;

  void remember(const Record& record) override {
    if (const auto* request = record.as<record::Request>(); request != nullptr && record.actor == kActor) {
      if (request->workload.valid()) memories_[request->workload].last_request = record.at;
    } else if (const auto* write = record.as<record::ReplicasChanged>();
               write != nullptr && write->from != write->to) {
      Memory& memory = memories_[write->workload];
      memory.last_write = record;
      memory.behind_write = record.actor == kActor ? memory.behind_sync : std::nullopt;
    } else if (record.is<HpaSynced>()) {
      remember_sync(record);
    }
  }

  std::optional<Answer> explain_replicas(WorkloadId workload) const override {
    const std::optional<HpaSpec> spec = query.then.spec(workload).hpa;
    if (!spec) return std::nullopt;
    Answer answer{.subject = query.names.of(workload)};
    add_obstacles({}, answer.reasons);
    const LastRecord* last = query.then.last<HpaSynced>({}, workload);
    add_metrics_faults(workload, last, answer.reasons);
    add_late_sync(workload, answer.reasons);
    if (last == nullptr) {
      answer.summary = fmt::format("the HPA of {} has not synced yet", answer.subject);
      return answer;
    }
    const auto& sync = last->as<HpaSynced>();
    answer.summary = fmt::format("the HPA wants {} of {}", count_of(sync.desired, "replica"), answer.subject);
    answer.reasons.push_back(explain_rule(query, *spec, *last));
    add_origins(sync, answer.reasons);
    add_pods_set_aside(sync, answer.reasons);
    return answer;
  }

 private:
  struct Recommendation {
    Record sync;
    std::optional<Surge> surge;
  };

  struct Memory {
    std::map<int, Recommendation> by_count;      // the last sync that recommended each count
    std::optional<Recommendation> behind_sync;   // the one that the last sync went by
    std::optional<Recommendation> behind_write;  // the one that the present replicas came from
    std::optional<Record> last_write;
    Time last_request{};
  };

  const Settings& settings() const { return query.spec.settings.get<Settings>(); }
  const Memory& memory_of(WorkloadId workload) const {
    static const Memory kEmpty;
    const auto found = memories_.find(workload);
    return found == memories_.end() ? kEmpty : found->second;
  }

  void remember_sync(const Record& record) {
    const auto& sync = *record.as<HpaSynced>();
    Memory& memory = memories_[sync.workload];
    memory.behind_sync.reset();
    if (!read_metrics(sync)) return;
    const Recommendation own{record, surge_in(query, record)};
    memory.by_count.insert_or_assign(sync.recommended, own);
    if (sync.desired <= sync.recommended || sync.rule == HpaRule::kMinReplicas) {
      memory.behind_sync = own;
      return;
    }
    // The window holds the latest recommendation that is high enough.
    const auto held = std::max_element(
        memory.by_count.lower_bound(sync.desired), memory.by_count.end(),
        [](const auto& one, const auto& other) { return one.second.sync.id < other.second.sync.id; });
    if (held != memory.by_count.end()) memory.behind_sync = held->second;
  }

  // Where the count comes from, if not from this sync's metrics.
  void add_origins(const HpaSynced& sync, Reasons& reasons) const {
    const Memory& memory = memory_of(sync.workload);
    if (memory.behind_sync && is_any(sync.rule, HpaRule::kStabilized, HpaRule::kMaxReplicas) &&
        sync.desired > sync.recommended) {
      const Record& held = memory.behind_sync->sync;
      reasons.push_back({"earlier-recommendation",
                         kActor,
                         fmt::format("recommended {} when the metric was at {}% of its target",
                                     held.as<HpaSynced>()->recommended, held.as<HpaSynced>()->ratio),
                         {},
                         held.at});
      reasons.back().lasts = false;
    }
    if (memory.behind_sync && memory.behind_sync->surge) {
      reasons.push_back(explain_surge(query, *memory.behind_sync->surge));
    } else if (memory.behind_write && memory.behind_write->surge && sync.desired == sync.current &&
               is_any(sync.rule, HpaRule::kTolerated, HpaRule::kStabilized)) {
      reasons.push_back(explain_surge(query, *memory.behind_write->surge));
    }
    if (!memory.last_write || memory.last_write->actor == kActor) return;
    const bool unseen = memory.last_write->id > query.then.last<HpaSynced>({}, sync.workload)->record.id;
    if (!unseen && !is_any(sync.rule, HpaRule::kAboveMax, HpaRule::kBelowMin, HpaRule::kScaledToZero)) return;
    reasons.push_back(
        blamed(query.moment(*memory.last_write, "other-writer"), Blame::kOrigin,
               fmt::format("someone else set the replicas to {}{}",
                           memory.last_write->as<record::ReplicasChanged>()->to,
                           unseen || sync.rule != HpaRule::kScaledToZero ? "" : ", which turns an HPA off")));
  }

  // Pods without a sample are assumed to use whatever makes the change smallest.
  void add_pods_set_aside(const HpaSynced& sync, Reasons& reasons) const {
    const bool damped = sync.missing > 0 || (sync.unready > 0 && sync.ratio > 100);
    const auto plain = static_cast<int>((int64_t{sync.ratio} * sync.counted + 99) / 100);
    const bool far_off = std::abs(sync.ratio - 100) > 100 * settings().flags.tolerance + 1;
    if (!damped || !far_off || (plain == sync.recommended && sync.rule != HpaRule::kTolerated)) return;
    if (!is_any(sync.rule, HpaRule::kMetrics, HpaRule::kTolerated)) return;
    const int pending = query.state.of(sync.workload).pending_pods;
    const bool by_pending =
        pending > 0 && sync.missing > 0 && release_of(settings().version).pending_pods_lack_metrics;
    const std::string pods = count_of(sync.missing + (sync.ratio > 100 ? sync.unready : 0), "pod");
    Reason reason{"pods-without-metrics", kActor,
                  fmt::format("assumed that {} without a usable sample use {}", pods,
                              sync.ratio > 100 ? "nothing" : "all that they may")};
    const char* damping = sync.missing > 0 ? "pods without metrics damp the change"
                                           : "pods that are pending or still starting damp the change";
    if (by_pending) reason.message += "; before 1.16 a pending pod is one of those";
    for (Reason& other : reasons) {
      if (other.rule == name_of(HpaRule::kTolerated)) other.blame = Blame::kNone;
    }
    reasons.push_back(blamed(reason, Blame::kRule,
                             by_pending ? "it counts pending pods as fully used" : damping,
                             by_pending ? SettingValues{{"hpa.version", "1.16.0"}} : SettingValues()));
  }

  void add_metrics_faults(WorkloadId workload, const LastRecord* last, Reasons& reasons) const {
    const bool felt = last != nullptr && (last->as<HpaSynced>().rule == HpaRule::kMetricsFailed ||
                                          last->as<HpaSynced>().missing > 0);
    for (const ObservedFault& fault : query.state.faults().in_force()) {
      if (fault.event().workload != workload) continue;
      reasons.push_back(blamed(query.reason(fault), felt ? Blame::kOrigin : Blame::kNone,
                               fault.event().kind == EventKind::kMetricsOutage
                                   ? "its metrics API is down"
                                   : "some pods report no metrics",
                               without_event(fault.began)));
    }
  }

  // All HPAs share the controller's workers.
  void add_late_sync(WorkloadId workload, Reasons& reasons) const {
    Flags flags = settings().flags;
    const Time last = memory_of(workload).last_request;
    if (query.focus.at <= last + 2 * flags.sync_period) return;
    const auto hpas = static_cast<int>(workloads_with_hpa(query.spec).size());
    if (hpas <= flags.workers) return;
    constexpr std::string_view kFlag = "concurrent-horizontal-pod-autoscaler-syncs";
    constexpr int kMostWorkers = 10'000;
    const SettingList all = declare(flags);
    const Version since = std::ranges::find(all, kFlag, &Setting::name)->since;
    SettingValues lift{{fmt::format("hpa.flags.{}", kFlag), std::to_string(std::min(hpas, kMostWorkers))}};
    if (settings().version < since) lift.insert(lift.begin(), {"hpa.version", to_string(since)});
    reasons.push_back(blamed(
        {"sync-overdue", kActor,
         fmt::format("has not synced this HPA for {}: {} share {}", format_rounded(query.focus.at - last),
                     count_of(hpas, "HPA"), count_of(flags.workers, "worker")),
         values_of(all, settings().version, {"horizontal-pod-autoscaler-sync-period", kFlag})},
        Blame::kOrigin, "its sync is overdue, because the controller's workers are busy", lift));
  }

  std::map<WorkloadId, Memory> memories_;
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<HpaExplainer>(model, query);
}

}  // namespace scalerace::hpa
