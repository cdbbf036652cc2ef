#include "running/exec/exec_policy.h"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <type_traits>

#include "policies/decisions.h"
#include "running/exec/program.h"
#include "running/exec/usage.h"

namespace scalerace::exec {
namespace {

// Writes a question as JSON, and notes the names in it, so that the answer can be read.
class QuestionWriter {
 public:
  explicit QuestionWriter(const RunContext& run) : run_(run) {}

  template <class T>
  Json write(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return name_of(value);
    } else {
      Json object = Json::object();
      policies::fields_of(value, [&](const char* name, const auto& field) { object[name] = write(field); });
      return object;
    }
  }
  template <class T>
  Json write(const std::vector<T>& values) {
    Json list = Json::array();
    for (const T& value : values) list.push_back(write(value));
    return list;
  }
  static Json write(Time time) { return to_seconds(time); }
  Json write(WorkloadId workload) { return run_.name(workload); }
  Json write(GroupId group) {
    group_ = group;
    return reader_.groups.emplace(run_.name(group), group).first->first;
  }
  Json write(MachineId machine) {
    return reader_.machines.emplace(run_.name(group_, machine), machine).first->first;
  }

  const AnswerReader& reader() const { return reader_; }

 private:
  const RunContext& run_;
  GroupId group_;  // of the machines that follow
  AnswerReader reader_;
};

// Sends one run's questions to a program. Each controller has its own process, which ends when the controller
// restarts, so the program cannot remember anything across a restart or a run.
class ExecPolicy : public policies::GenericPolicy<ExecPolicy> {
 public:
  explicit ExecPolicy(std::shared_ptr<Program> program) : program_(std::move(program)) {}
  ~ExecPolicy() override {
    for (auto& [component, session] : sessions_) end(session);
  }

  void begin(const RunContext& run) override {
    run_ = &run;
    counter_ = dynamic_cast<const CountingContext*>(&run);
    if (counter_ != nullptr) ++counter_->unasked_programs;
  }
  void restarted(Component component) override { end(sessions_[component]); }

  std::optional<RemovalProtocol> removal_protocol() override {
    return asked(program_->declaration().removal_protocol);
  }
  std::optional<bool> upcoming_reads_live() override {
    return asked(program_->declaration().upcoming_reads_live);
  }

  template <class Question>
  policies::AnswerTo<Question> answer(const Question& question) {
    using Decision = policies::Decision<Question>;
    policies::AnswerTo<Question> given;
    if (!program_->declaration().decisions.contains(Decision::kName)) return given;
    QuestionWriter writer(*run_);
    send(Decision::kName, Decision::kAsker, writer.write(question), [&](const Json& value) {
      writer.reader().read(value, given.emplace());
      if (const auto rule = policies::validate(question, given)) refuse_value(value, "the answer", *rule);
    });
    return given;
  }

 private:
  struct Session {
    std::unique_ptr<Channel> process;  // from its first question on
    int questions = 0;
  };

  void note_asked() {
    if (counter_ != nullptr) --std::exchange(counter_, nullptr)->unasked_programs;
  }
  template <class Switch>
  std::optional<Switch> asked(const std::optional<Switch>& declared) {
    if (declared) note_asked();
    return declared;
  }

  void end(Session& session) { program_->release(std::exchange(session, {}).process); }

  // `take` gets the answer, unless that is null.
  void send(std::string_view decision, Component asker, const Json& fields,
            const std::function<void(const Json&)>& take) {
    note_asked();
    Session& session = sessions_[asker];
    const int id = ++session.questions;
    Json message{{"id", id}, {"decision", decision}, {"at", to_seconds(run_->now())}, {"seed", run_->seed()}};
    message.update(fields);
    // The process is owned here during the exchange, so that one that fails is ended and never reused.
    std::unique_ptr<Channel> process = session.process ? std::move(session.process) : program_->acquire();
    const std::string occasion =
        fmt::format("at {} of {}, seed {}", format_rounded(run_->now()), run_->scenario(), run_->seed());
    program_->exchange(*process, message, occasion, [&](const Json& reply) {
      const Json& value = read_answer(reply, id);
      if (!value.is_null()) take(value);
    });
    session.process = std::move(process);
  }

  std::shared_ptr<Program> program_;
  const RunContext* run_ = nullptr;
  const CountingContext* counter_ = nullptr;  // until the program is asked
  std::map<Component, Session> sessions_;
};

}  // namespace

PolicyFactory policy_of(std::shared_ptr<Program> program) {
  return [program = std::move(program)] { return std::make_unique<ExecPolicy>(program); };
}

PolicyFactory exec_policy(const std::string& command) {
  return policy_of(std::make_shared<Program>(command));
}

}  // namespace scalerace::exec
