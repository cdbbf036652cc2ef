#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "tests/analysis/explore/searching.h"
#include "tests/support/build_type.h"

namespace scalerace::testing {
namespace {

enum class Safeguard {
  kLedger,
  kLiveReads,
  kKeepUntilGone,
  kRemoveRecorded,
  kRecordOwnRemovals,
  kLiftStrayTaints,
  kMinimum,
  kLiveUpcoming
};
constexpr auto enum_names(Safeguard) {
  return std::array{"ledger",          "live-reads",          "keep-until-gone",
                    "remove-recorded", "record-own-removals", "lift-stray-taints",
                    "minimum",         "live-upcoming"};
}

// intent-ledger, less some of its safeguards.
class Weakened : public Policy {
 public:
  explicit Weakened(std::vector<Safeguard> missing) : missing_(std::move(missing)) {}

  std::optional<RemovalProtocol> removal_protocol() override {
    using enum Safeguard;
    RemovalProtocol protocol = ledger_->removal_protocol().value();
    protocol.ledger = has(kLedger);
    protocol.live_reads = has(kLiveReads);
    protocol.keep_until_gone = has(kKeepUntilGone);
    protocol.remove_recorded = has(kRemoveRecorded);
    protocol.record_own_removals = has(kRecordOwnRemovals);
    protocol.lift_stray_taints = has(kLiftStrayTaints);
    return protocol;
  }

  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    if (!has(Safeguard::kLedger)) return std::nullopt;
    RemovalQuestion asked = question;
    if (!has(Safeguard::kMinimum)) asked.min = 0;
    return ledger_->removal(asked);
  }

  std::optional<bool> upcoming_reads_live() override { return has(Safeguard::kLiveUpcoming); }
  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    return ledger_->upcoming(question);
  }

 private:
  bool has(Safeguard safeguard) const { return std::ranges::count(missing_, safeguard) == 0; }

  std::vector<Safeguard> missing_;
  std::unique_ptr<Policy> ledger_ = policy_named("intent-ledger").make();
};

struct Tooth {
  std::vector<Safeguard> missing;
  CheckKind breaks;
  std::string scenario;
  std::vector<std::string> overrides{};
};

// Only a run that the whole policy survives shows that the safeguards were missed.
void check_is_found(const Tooth& tooth) {
  constexpr size_t kMostFamilies = 2000;
  const Subject subject = healthy(tooth.scenario, tooth.overrides);
  const NamedPolicy weakened{"weakened", [&] { return std::make_unique<Weakened>(tooth.missing); }};
  const explore::Search search(subject, weakened, {.runs = kMostFamilies * explore::kFamilyRuns});
  const explore::TrialRunner whole(subject, policy_named("intent-ledger"), false);
  const std::string without(name_of(tooth.missing.front()));
  for (size_t family = 0; family < kMostFamilies; ++family) {
    for (const auto& [shape, finding] : search.run_family(family).shapes) {
      if (shape.goal != tooth.breaks || whole.meets(whole.run(finding.trial), shape.goal)) continue;
      fmt::print("without {}: {} in run {}, with {}\n", without, name_of(tooth.breaks), finding.run + 1,
                 fmt::join(shape.causes, " + "));
      return;
    }
  }
  FAIL_CHECK("nothing breaks without " << without);
}

}  // namespace

TEST_CASE("the search finds the break when a safeguard is taken away") {
  using enum Safeguard;
  using enum CheckKind;
  check_is_found({{kLedger}, kDoubleScaleDown, "up-and-down"});
  check_is_found({{kKeepUntilGone}, kDoubleScaleDown, "up-and-down"});
  check_is_found({{kMinimum}, kBelowMinSize, "up-and-down", {"nodeGroups.workers.min=5"}});
  // Lifting stray taints reads the same live state in every loop, and so covers for it.
  check_is_found({{kLiveUpcoming, kLiftStrayTaints}, kOverprovisioning, "resized", {"duration=10m"}});
  if (!is_optimised()) return;
  check_is_found({{kRemoveRecorded}, kStrandedNode, "down-then-up"});
  check_is_found({{kLiftStrayTaints}, kStrandedNode, "down-then-up"});
  check_is_found({{kRecordOwnRemovals}, kWrongNodeRemoved, "down-then-up"});
  // Keeping a name until its Machine is gone covers for it, unless a write is retried after that.
  check_is_found({{kLiveReads},
                  kDoubleScaleDown,
                  "up-and-down",
                  {"duration=14m", "nodeGroups.workers.deleteTime=1s",
                   "events=[{at: 1m, do: scale, workload: web, replicas: 7}, {at: 8m, do: scale, workload: "
                   "web, replicas: 6},"
                   " {at: 9m, do: api-fault, client: autoscaler, mode: lost-reply, resource: "
                   "machinedeployments, count: 1}]"}});
}

}  // namespace scalerace::testing
