#include "policies/registry.h"

namespace scalerace::policies {
namespace {

class Layered : public Policy {
 public:
  Layered(std::unique_ptr<Policy> base, std::unique_ptr<Policy> over)
      : base_(std::move(base)), over_(std::move(over)) {}

  std::optional<RemovalProtocol> removal_protocol() override { return ask(&Policy::removal_protocol); }
  std::optional<bool> upcoming_reads_live() override { return ask(&Policy::upcoming_reads_live); }
  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    // An answer belongs to its protocol: one that is overridden takes its answers with it.
    return over_->removal_protocol() ? over_->removal(question) : ask(&Policy::removal, question);
  }
  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    return ask(&Policy::upcoming, question);
  }
  std::optional<bool> starts_cooldown(const CooldownQuestion& question) override {
    return ask(&Policy::starts_cooldown, question);
  }
  std::optional<int> existing_nodes(const ShrinkQuestion& question) override {
    return ask(&Policy::existing_nodes, question);
  }
  std::optional<bool> expected_to_register(const MissingInstanceQuestion& question) override {
    return ask(&Policy::expected_to_register, question);
  }
  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    return ask(&Policy::bound_replicas, question);
  }
  std::optional<GroupId> expand(const ExpansionQuestion& question) override {
    return ask(&Policy::expand, question);
  }
  std::optional<std::vector<MachineId>> victims(const VictimsQuestion& question) override {
    return ask(&Policy::victims, question);
  }

  void begin(const RunContext& run) override {
    base_->begin(run);
    over_->begin(run);
  }
  void restarted(Component component) override {
    base_->restarted(component);
    over_->restarted(component);
  }

 private:
  template <class Answer, class... Question>
  Answer ask(Answer (Policy::*decision)(const Question&...), const Question&... question) {
    Answer answer = (*over_.*decision)(question...);
    return answer ? answer : (*base_.*decision)(question...);
  }

  std::unique_ptr<Policy> base_;
  std::unique_ptr<Policy> over_;
};

}  // namespace

std::unique_ptr<Policy> layer(std::unique_ptr<Policy> base, std::unique_ptr<Policy> over) {
  return std::make_unique<Layered>(std::move(base), std::move(over));
}

}  // namespace scalerace::policies
