#include "running/exec/exec_policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <type_traits>

#include "input/words.h"
#include "running/exec/program.h"
#include "running/exec/usage.h"

namespace scalerace::exec {
namespace {

Component asker_of(Decision decision) {
  if (decision == Decision::kVictims) return Component::kMcm;
  return decision == Decision::kHpaBounds ? Component::kHpa : Component::kAutoscaler;
}

// Puts one run's questions to a program. Each life of a controller has a process of its own, so nothing that
// the program remembers can outlast a restart or a run.
class ExecPolicy : public Policy {
 public:
  explicit ExecPolicy(std::shared_ptr<Program> program) : program_(std::move(program)) {}
  ~ExecPolicy() override {
    for (auto& [component, life] : lives_) end(life);
  }

  void begin(const RunContext& run) override {
    run_ = &run;
    counter_ = dynamic_cast<const CountingContext*>(&run);
    if (counter_ != nullptr) ++counter_->unasked_programs;
  }
  void restarted(Component component) override { end(life_of(component)); }

  std::optional<RemovalProtocol> removal_protocol() override {
    return asked(program_->declaration().removal_protocol);
  }
  std::optional<bool> upcoming_reads_live() override {
    return asked(program_->declaration().upcoming_reads_live);
  }

  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    if (!declared(Decision::kRemoval)) return std::nullopt;
    const Json fields{{"group", run_->name(question.group)},
                      {"replicas", question.replicas},
                      {"min", question.min},
                      {"attempt", question.attempt},
                      {"recorded", names_of(question.group, question.recorded)},
                      {"machines", describe(question.group, question.machines)}};
    return ask(Decision::kRemoval, fields,
               [&](const Json& answer) { return read_removal(answer, question); });
  }

  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    if (!declared(Decision::kUpcoming)) return std::nullopt;
    const Json fields{{"group", run_->name(question.group)},
                      {"target", question.target},
                      {"ready", question.ready},
                      {"unready", question.unready},
                      {"longUnregistered", question.long_unregistered},
                      {"departing", question.departing}};
    return ask_count(Decision::kUpcoming, fields, question.target);
  }

  std::optional<bool> starts_cooldown(const CooldownQuestion& question) override {
    if (!declared(Decision::kCooldown)) return std::nullopt;
    return ask_truth(Decision::kCooldown, {{"drains", question.drains}});
  }

  std::optional<int> existing_nodes(const ShrinkQuestion& question) override {
    if (!declared(Decision::kShrink)) return std::nullopt;
    const Json fields{{"group", run_->name(question.group)},
                      {"instances", question.instances},
                      {"placeholders", question.placeholders},
                      {"unfulfillable", question.unfulfillable}};
    return ask_count(Decision::kShrink, fields, question.instances + question.placeholders);
  }

  std::optional<bool> expected_to_register(const MissingInstanceQuestion& question) override {
    if (!declared(Decision::kMissingInstance)) return std::nullopt;
    const Json fields{{"group", run_->name(question.group)},
                      {"hasStatus", question.has_status},
                      {"errored", question.errored}};
    return ask_truth(Decision::kMissingInstance, fields);
  }

  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    if (!declared(Decision::kHpaBounds)) return std::nullopt;
    const Json fields{{"workload", run_->name(question.workload)},
                      {"recommendation", question.recommendation},
                      {"current", question.current},
                      {"minReplicas", question.min_replicas},
                      {"maxReplicas", question.max_replicas}};
    return ask_count(Decision::kHpaBounds, fields, question.max_replicas);
  }

  std::optional<GroupId> expand(const ExpansionQuestion& question) override {
    if (!declared(Decision::kExpansion)) return std::nullopt;
    std::vector<std::string> groups;
    Json options = Json::array();
    for (const ExpansionOption& option : question.options) {
      groups.push_back(run_->name(option.group));
      options.push_back({{"group", groups.back()},
                         {"nodes", option.nodes},
                         {"pods", option.pods},
                         {"waste", option.waste}});
    }
    return ask(Decision::kExpansion, {{"options", options}}, [&](const Json& answer) {
      return question.options[read_choice(answer, "the group", groups)].group;
    });
  }

  std::optional<std::vector<MachineId>> victims(const VictimsQuestion& question) override {
    if (!declared(Decision::kVictims)) return std::nullopt;
    const Json fields{{"group", run_->name(question.group)},
                      {"count", question.count},
                      {"machines", describe(question.group, question.machines)}};
    return ask(Decision::kVictims, fields, [&](const Json& answer) {
      std::vector<MachineId> chosen = read_machines(answer, "the victims", question.group, question.machines);
      if (std::ssize(chosen) == question.count) return chosen;
      refuse_reply("named " + count_of(std::ssize(chosen), "victim"),
                   fmt::format("Name exactly `count` of them: {}.", question.count));
    });
  }

 private:
  struct Life {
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

  Life& life_of(Component component) { return lives_[component]; }
  void end(Life& life) { program_->release(std::exchange(life, {}).process); }
  bool declared(Decision decision) const { return program_->declaration().decisions.contains(decision); }

  // What `read` makes of the answer; empty if that is null.
  template <class Read, class Answer = std::invoke_result_t<Read, const Json&>>
  std::optional<Answer> ask(Decision decision, const Json& fields, const Read& read) {
    std::optional<Answer> result;
    put_question(decision, fields, [&](const Json& answer) { result = read(answer); });
    return result;
  }
  std::optional<bool> ask_truth(Decision decision, const Json& fields) {
    return ask(decision, fields, [](const Json& answer) { return read_truth(answer, "the answer"); });
  }
  std::optional<int> ask_count(Decision decision, const Json& fields, int most) {
    return ask(decision, fields,
               [most](const Json& answer) { return read_count(answer, "the answer", most); });
  }

  void put_question(Decision decision, const Json& fields, const std::function<void(const Json&)>& take) {
    note_asked();
    Life& life = life_of(asker_of(decision));
    const int id = ++life.questions;
    Json message{
        {"id", id}, {"decision", name_of(decision)}, {"at", to_seconds(run_->now())}, {"seed", run_->seed()}};
    message.update(fields);
    // Held here meanwhile, so that a process which fails is ended and never serves again.
    std::unique_ptr<Channel> process = life.process ? std::move(life.process) : program_->acquire();
    const std::string occasion =
        fmt::format("at {} of {}, seed {}", format_rounded(run_->now()), run_->scenario(), run_->seed());
    program_->exchange(*process, message, occasion, [&](const Json& reply) {
      const Json& answer = read_answer(reply, id);
      if (!answer.is_null()) take(answer);
    });
    life.process = std::move(process);
  }

  std::vector<std::string> names_of(GroupId group, const std::vector<MachineId>& machines) const {
    std::vector<std::string> all;
    all.reserve(machines.size());
    for (const MachineId machine : machines) all.push_back(run_->name(group, machine));
    return all;
  }

  Json describe(GroupId group, const std::vector<MachineView>& machines) const {
    Json all = Json::array();
    for (const MachineView& machine : machines) {
      all.push_back({{"name", run_->name(group, machine.id)},
                     {"phase", name_of(machine.phase)},
                     {"deleting", machine.deleting},
                     {"marked", machine.marked},
                     {"created", to_seconds(machine.created)}});
    }
    return all;
  }

  std::vector<MachineId> read_machines(const Json& value, std::string_view what, GroupId group,
                                       const std::vector<MachineView>& machines) const {
    std::vector<MachineId> offered(machines.size());
    std::ranges::transform(machines, offered.begin(), &MachineView::id);
    std::vector<MachineId> chosen;
    for (const size_t position : read_choices(value, what, names_of(group, offered))) {
      chosen.push_back(offered[position]);
    }
    return chosen;
  }

  RemovalAnswer read_removal(const Json& value, const RemovalQuestion& question) const {
    require_fields(value, "the answer", {"replicas"}, {"record"});
    RemovalAnswer answer{read_count(value.at("replicas"), "`replicas`", question.replicas)};
    const Json record = value.value("record", Json());
    if (!record.is_null())
      answer.record = read_machines(record, "`record`", question.group, question.machines);
    for (const MachineId machine : answer.record) {
      if (std::ranges::count(question.recorded, machine) == 0) continue;
      refuse_reply(fmt::format("recorded `{}` again", run_->name(question.group, machine)),
                   "Leave the names in `recorded` out of `record`.");
    }
    return answer;
  }

  std::shared_ptr<Program> program_;
  const RunContext* run_ = nullptr;
  const CountingContext* counter_ = nullptr;  // until the program is asked
  std::map<Component, Life> lives_;
};

}  // namespace

PolicyFactory policy_of(std::shared_ptr<Program> program) {
  return [program = std::move(program)] { return std::make_unique<ExecPolicy>(program); };
}

PolicyFactory exec_policy(const std::string& command) {
  return policy_of(std::make_shared<Program>(command));
}

}  // namespace scalerace::exec
