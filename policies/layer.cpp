#include "policies/decisions.h"
#include "policies/registry.h"

namespace scalerace::policies {
namespace {

class Layered : public GenericPolicy<Layered> {
 public:
  Layered(std::unique_ptr<Policy> base, std::unique_ptr<Policy> over)
      : base_(std::move(base)), over_(std::move(over)) {}

  template <class Question>
  AnswerTo<Question> answer(const Question& question) {
    // A removal answer only makes sense with its own protocol, so a layer that sets the protocol hides the
    // removal answers below it.
    if (std::is_same_v<Question, RemovalQuestion> && over_->removal_protocol()) return ask(*over_, question);
    return first_answer(Decision<Question>::kMethod, question);
  }
  template <Notice Told>
  AnswerTo<Told> answer(const Told& notice) {
    ask(*over_, notice);
    ask(*base_, notice);
  }

  std::optional<RemovalProtocol> removal_protocol() override {
    return first_answer(&Policy::removal_protocol);
  }
  std::optional<bool> upcoming_reads_live() override { return first_answer(&Policy::upcoming_reads_live); }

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
  Answer first_answer(Answer (Policy::*decision)(const Question&...), const Question&... question) {
    Answer upper = (*over_.*decision)(question...);
    return upper ? upper : (*base_.*decision)(question...);
  }

  std::unique_ptr<Policy> base_;
  std::unique_ptr<Policy> over_;
};

}  // namespace

std::unique_ptr<Policy> layer(std::unique_ptr<Policy> base, std::unique_ptr<Policy> over) {
  return std::make_unique<Layered>(std::move(base), std::move(over));
}

}  // namespace scalerace::policies
