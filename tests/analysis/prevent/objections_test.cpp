#include <doctest/doctest.h>

#include "analysis/prevent/challenge.h"
#include "running/policy_choice.h"

// Each way in which a change can end a violation and still be no remedy.
namespace scalerace::prevent {
namespace {

class Case {
 public:
  explicit Case(const std::string& scenario)
      : load_{scenario},
        source_(load_),
        request_{[this](const std::vector<Override>& further) {
          Subject subject(source_, load_, further);
          NamedPolicy policy = PolicyChoice().for_scenario(subject.scenario());
          return Variant{std::move(subject), std::move(policy)};
        }},
        incident_(request_.load({}), 1) {}

  Challenge replayed(const std::string& path, const std::string& value) const {
    Challenge challenge(incident_, {RemedyKind::kSetting, {{path, value}}}, request_);
    challenge.replay();
    return challenge;
  }

  Flaw flaw_of(const std::string& path, const std::string& value) const {
    return replayed(path, value).remedy.objection.value().flaw;
  }

 private:
  LoadRequest load_;
  ScenarioSource source_;
  PreventRequest request_;
  Incident incident_;
};

TEST_CASE("stopping or postponing the scaling is no remedy") {
  const Case hang("scenarios/recordings/mcm/2021-long-hang.yaml");
  CHECK(hang.flaw_of("autoscaler.flags.scale-down-enabled", "false") == Flaw::kHoldsScaling);
  CHECK(hang.flaw_of("autoscaler.flags.scale-down-unneeded-time", "15m") == Flaw::kHoldsScaling);
  CHECK(hang.flaw_of("autoscaler.flags.max-nodes-total", "100") == Flaw::kNoEffect);
  CHECK(hang.flaw_of("autoscaler.flags.scan-interval", "soon") == Flaw::kRefused);
  CHECK(hang.replayed("policy", "intent-ledger").stands());

  const Case race("scenarios/recordings/mcm/2024-scale-down.yaml");
  CHECK(race.flaw_of("nodeGroups.0.min", "5") == Flaw::kHoldsScaling);
  // It keeps one of the three empty nodes.
  CHECK(race.flaw_of("nodeGroups.0.min", "4") == Flaw::kHoldsScaling);
}

TEST_CASE("changing what a check allows is no remedy") {
  const Case cooldown("scenarios/recordings/mcm/2021-delay-after-delete.yaml");
  CHECK(cooldown.flaw_of("autoscaler.flags.scale-down-delay-after-delete", "0s") == Flaw::kHidesIt);
}

TEST_CASE("a remedy may not bring another violation") {
  const Case shortage("scenarios/recordings/asg/asg-at-minimum-skip-placeholders-asg-min-0.yaml");
  Challenge unpatched = shortage.replayed("policy", "stock");
  unpatched.search({200}, {});
  CHECK(unpatched.remedy.objection.value().why.starts_with("it leads to autoscaler-stuck"));
}

TEST_CASE("a change that only dodges a fault falls when that fault is aimed anew") {
  const Case lost_reply("scenarios/recordings/mcm/2025-lost-reply.yaml");
  // The fault is then used up by the scale-up.
  Challenge dodged = lost_reply.replayed("events.2.at", "0s");
  REQUIRE(dodged.stands());
  Challenge searched = dodged;

  dodged.aim_anew(10);
  CHECK(dodged.remedy.objection.value().why ==
        "double-scale-down returns when the same faults are aimed anew");
  searched.search({1000}, {});
  CHECK(searched.remedy.objection.value().flaw == Flaw::kReturns);
  CHECK_FALSE(searched.refutation.value().trial.faults.empty());
}

}  // namespace
}  // namespace scalerace::prevent
