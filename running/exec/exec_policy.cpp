#include "running/exec/exec_policy.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <type_traits>

#include "input/suggest.h"
#include "policies/decisions.h"
#include "running/exec/child_process.h"
#include "running/exec/replies.h"
#include "running/exec/secrets.h"

namespace scalerace::exec {
namespace {

constexpr const char* kTimeoutVariable = "SCALERACE_POLICY_TIMEOUT";
constexpr size_t kLongestLineShown = 2000;

Duration reply_timeout() {
  const char* text = std::getenv(kTimeoutVariable);
  if (text == nullptr || *text == '\0') return 10s;
  const std::optional<Duration> timeout = parse_duration(text);
  if (timeout && *timeout > 0s) return *timeout;
  throw InputError({kTimeoutVariable}, backticked(text) + " is not a duration above zero",
                   "Write it as 30s or 5m.");
}

std::string shown(std::string_view line) {
  if (line.empty()) return "nothing";
  return std::string(line.substr(0, kLongestLineShown)) + (line.size() > kLongestLineShown ? "..." : "");
}

// The command of an `exec:` policy. All runs share it, from any thread.
class Program {
 public:
  Program(std::string command, Launch launch) : command_(std::move(command)), launch_(std::move(launch)) {
    idle_.push_back(start([this](const Json& reply) { declaration_ = read_declaration(reply); }));
  }

  const Declaration& declaration() const { return declaration_; }

  // A process that has made its declaration, and remembers no question.
  std::unique_ptr<Channel> acquire() {
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Channel> process = std::move(idle_.back());
      idle_.pop_back();
      return process;
    }
    return start([this](const Json& reply) {
      if (read_declaration(reply) == declaration_) return;
      refuse_reply("changed its declaration", "Declare the same at every start.");
    });
  }

  // Ends the process, unless the program is stateless: then it is kept for reuse.
  void release(std::unique_ptr<Channel> process) {
    if (!process || !declaration_.stateless) return;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(process));
  }

  // Sends a message and hands the reply to `read`. What goes wrong in either becomes a PolicyFailure, which
  // says that it happened on `occasion`.
  void exchange(Channel& process, const Json& message, const std::string& occasion,
                const std::function<void(const Json& reply)>& read) const {
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    try {
      read(parse_reply(process.exchange(line)));
    } catch (const InputError& error) {
      throw PolicyFailure(
          InputError({"exec:" + hide_environment(command_)}, std::string("the program ") + error.what(),
                     error.hint()),
          {"when:     " + occasion, "sent:     " + shown(line), "received: " + shown(process.received())});
    }
  }

 private:
  std::unique_ptr<Channel> start(const std::function<void(const Json& reply)>& read) const {
    auto process = launch_();
    exchange(*process, {{"version", kProtocolVersion}}, "at its start", read);
    return process;
  }

  std::string command_;
  Launch launch_;
  Declaration declaration_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Channel>> idle_;
};

// Writes a question as JSON, and notes the names in it, so that the answer can be read.
struct QuestionWriter {
  const RunContext& run;
  AnswerReader reader;
  GroupId current_group;  // of the machines that follow

  template <class T>
  Json write(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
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
  Json write(WorkloadId workload) { return run.name(workload); }
  Json write(GroupId group) {
    current_group = group;
    return reader.groups.emplace(run.name(group), group).first->first;
  }
  Json write(MachineId machine) {
    return reader.machines.emplace(run.name(current_group, machine), machine).first->first;
  }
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
    QuestionWriter writer{*run_};
    send(Decision::kName, Decision::kAsker, writer.write(question), [&](const Json& value) {
      writer.reader.read(value, given.emplace());
      if (const auto rule = policies::validate(question, given)) refuse_value(value, "the answer", *rule);
    });
    return given;
  }
  template <policies::Notice Told>
  policies::AnswerTo<Told> answer(const Told& notice) {
    using Decision = policies::Decision<Told>;
    if (!program_->declaration().decisions.contains(Decision::kName)) return;
    send(Decision::kName, Decision::kAsker, QuestionWriter{*run_}.write(notice),
         [](const Json& value) { refuse_value(value, "the answer", "It must be null."); });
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

PolicyFactory exec_policy(const std::string& command, Launch launch) {
  const auto program = std::make_shared<Program>(command, std::move(launch));
  return [program] { return std::make_unique<ExecPolicy>(program); };
}

PolicyFactory exec_policy(const std::string& command) {
  const Duration timeout = reply_timeout();
  return exec_policy(command, [=] { return std::make_unique<ChildProcess>(command, timeout); });
}

}  // namespace scalerace::exec
