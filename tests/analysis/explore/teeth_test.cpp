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
  kRecordScaleUps,
  kKeepPlaceholders,
  kMinimum,
  kUpcoming
};
constexpr auto enum_names(Safeguard) {
  return std::array{"ledger",
                    "liveReads",
                    "keepUntilGone",
                    "removeRecorded",
                    "recordOwnRemovals",
                    "liftStrayTaints",
                    "recordScaleUps",
                    "keepPlaceholders",
                    "the minimum",
                    "its count of upcoming nodes"};
}

// intent-ledger, less one of its safeguards.
class Weakened : public Policy {
 public:
  explicit Weakened(Safeguard missing) : missing_(missing) {}

  std::optional<RemovalProtocol> removal_protocol() override {
    using enum Safeguard;
    return RemovalProtocol{has(kLedger),         has(kLiveReads),         has(kKeepUntilGone),
                           has(kRemoveRecorded), has(kRecordOwnRemovals), has(kLiftStrayTaints),
                           has(kRecordScaleUps), has(kKeepPlaceholders)};
  }

  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    if (!has(Safeguard::kLedger)) return std::nullopt;
    RemovalQuestion asked = question;
    if (!has(Safeguard::kMinimum)) asked.min = 0;
    return ledger_->removal(asked);
  }

  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    return has(Safeguard::kUpcoming) ? ledger_->upcoming(question) : std::nullopt;
  }

 private:
  bool has(Safeguard safeguard) const { return safeguard != missing_; }

  Safeguard missing_;
  std::unique_ptr<Policy> ledger_ = policy_named("intent-ledger").make();
};

// The whole policy is the baseline, so a finding shows that the safeguard was missed.
void check_is_found(Safeguard missing, const auto& clusters) {
  constexpr size_t kMostFamilies = 3000;
  const NamedPolicy weakened{"weakened", [&] { return std::make_unique<Weakened>(missing); }};
  const explore::Search search(
      clusters, weakened,
      {.runs = kMostFamilies * explore::kFamilyRuns, .baseline = policy_named("intent-ledger")});
  for (size_t family = 0; family < kMostFamilies; ++family) {
    for (const auto& [shape, finding] : search.run_family(family).shapes) {
      if (!shape.goal.check) continue;
      fmt::print("without {}: {} in run {}, with {}\n", name_of(missing), shape.goal.name(), finding.run + 1,
                 shape.causes.empty() ? "no fault" : fmt::format("{}", fmt::join(shape.causes, " + ")));
      return;
    }
  }
  FAIL_CHECK("nothing breaks without " << name_of(missing));
}

}  // namespace

TEST_CASE("the search finds the break when any one safeguard is taken away") {
  using enum Safeguard;
  const explore::Generated on_mcm{.provider = "mcm"};
  check_is_found(kLedger, on_mcm);
  if (!is_optimised()) return;
  for (const Safeguard missing : {kKeepUntilGone, kRemoveRecorded, kRecordOwnRemovals, kLiftStrayTaints,
                                  kRecordScaleUps, kMinimum, kUpcoming, kLiveReads})
    check_is_found(missing, on_mcm);
  check_is_found(kKeepPlaceholders, explore::Generated{.provider = "aws-asg"});
}

}  // namespace scalerace::testing
