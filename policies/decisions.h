#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <type_traits>

#include "policies/allowed_answers.h"
#include "scalerace/policy.h"

// Every decision that a policy can answer. Layers, the checks on a library user's policy and the exchange
// with programs are all made from this table, so a new decision needs only its struct and its virtual
// function in scalerace/policy.h, and an entry here.
//
// An entry has the virtual function, its question, its name in the exchange, the component that asks, the
// answers that are allowed to the question `q`, and the fields of the exchange. `group` must come before any
// machine, because a machine is named after its group.
// clang-format off
#define SCALERACE_DECISIONS(DECISION)                                                                       \
  DECISION(removal, RemovalQuestion, "removal", kAutoscaler, AnyRemoval{q},                                 \
           f("group", q.group), f("replicas", q.replicas), f("min", q.min), f("attempt", q.attempt),        \
           f("recorded", q.recorded), f("machines", q.machines))                                            \
  DECISION(upcoming, UpcomingQuestion, "upcoming", kAutoscaler, CountUpTo{q.target},                        \
           f("group", q.group), f("target", q.target), f("ready", q.ready), f("unready", q.unready),        \
           f("longUnregistered", q.long_unregistered), f("departing", q.departing), f("failed", q.failed),  \
           f("withheld", q.withheld), f("awaited", q.awaited), f("expected", q.expected))                   \
  DECISION(starts_cooldown, CooldownQuestion, "cooldown", kAutoscaler, TrueOrFalse{},                       \
           f("drains", q.drains))                                                                           \
  DECISION(existing_nodes, ShrinkQuestion, "shrink", kAutoscaler, CountUpTo{q.instances + q.placeholders},  \
           f("group", q.group), f("instances", q.instances), f("placeholders", q.placeholders),             \
           f("unfulfillable", q.unfulfillable))                                                             \
  DECISION(expected_to_register, MissingInstanceQuestion, "missingInstance", kAutoscaler, TrueOrFalse{},    \
           f("group", q.group), f("hasStatus", q.has_status), f("errored", q.errored))                      \
  DECISION(bound_replicas, HpaBoundsQuestion, "hpaBounds", kHpa, CountUpTo{q.max_replicas},                 \
           f("workload", q.workload), f("recommendation", q.recommendation), f("current", q.current),       \
           f("minReplicas", q.min_replicas), f("maxReplicas", q.max_replicas))                              \
  DECISION(expand, ExpansionQuestion, "expansion", kAutoscaler, GroupAmong{q.options},                      \
           f("options", q.options))                                                                         \
  DECISION(victims, VictimsQuestion, "victims", kMcm, among(q.machines, "machines", q.count),               \
           f("group", q.group), f("count", q.count), f("machines", q.machines))                             \
  DECISION(scale_up, ScaleUpQuestion, "scaleUp", kAutoscaler, CountUpTo{q.max - q.target},                  \
           f("group", q.group), f("target", q.target), f("max", q.max), f("nodes", q.nodes),                \
           f("pods", q.pods), f("oldestPending", q.oldest_pending), f("status", q.status))                  \
  DECISION(scale_down, ScaleDownQuestion, "scaleDown", kAutoscaler, among(q.nodes, "nodes"),                \
           f("group", q.group), f("target", q.target), f("min", q.min), f("reason", q.reason),              \
           f("nodes", q.nodes), f("status", q.status))                                                      \
  DECISION(recommendation, RecommendationQuestion, "recommendation", kHpa,                                  \
           CountUpTo{kLargestRecommendation},                                                               \
           f("workload", q.workload), f("current", q.current), f("ready", q.ready),                         \
           f("recommendation", q.recommendation), f("minReplicas", q.min_replicas),                         \
           f("maxReplicas", q.max_replicas), f("metrics", q.metrics))                                       \
  DECISION(written, TargetWritten, "written", kAutoscaler, NoAnswer{},                                      \
           f("group", q.group), f("from", q.from), f("to", q.to), f("outcome", q.outcome))
// clang-format on

namespace scalerace::policies {

// The fields of the structs inside questions.
void fields_of(const MachineView& m, auto&& f) {
  f("name", m.id), f("phase", m.phase), f("deleting", m.deleting), f("marked", m.marked);
  f("created", m.created);
}
void fields_of(const ExpansionOption& o, auto&& f) {
  f("group", o.group), f("nodes", o.nodes), f("pods", o.pods), f("waste", o.waste);
}
void fields_of(const ScaleDownCandidate& c, auto&& f) {
  f("name", c.id), f("pods", c.pods), f("utilisation", c.utilisation), f("marked", c.marked);
}
void fields_of(const MetricReading& m, auto&& f) {
  f("name", m.name), f("value", m.value), f("target", m.target);
}
void fields_of(const GroupStatus& s, auto&& f) {
  f("replicas", s.replicas), f("readyReplicas", s.ready_replicas);
  if (s.generation) f("generation", *s.generation);
  if (s.observed_generation) f("observedGeneration", *s.observed_generation);
}

template <class Question>
struct Decision;

#define SCALERACE_DEFINE(method, Question, name, asker, allowed, ...)                   \
  template <>                                                                           \
  struct Decision<Question> {                                                           \
    static constexpr auto kMethod = &Policy::method;                                    \
    static constexpr std::string_view kMethodName = "`" #method "`";                    \
    static constexpr std::string_view kName = name;                                     \
    static constexpr Component kAsker = Component::asker;                               \
    static auto allowed_answers([[maybe_unused]] const Question& q) { return allowed; } \
  };                                                                                    \
  void fields_of(const Question& q, auto&& f) { __VA_ARGS__; }
SCALERACE_DECISIONS(SCALERACE_DEFINE)
#undef SCALERACE_DEFINE

#define SCALERACE_NAME(method, Question, ...) Decision<Question>::kName,
inline constexpr std::array kDecisionNames{SCALERACE_DECISIONS(SCALERACE_NAME)};
#undef SCALERACE_NAME

// It is empty if the policy leaves the question to the layer below.
template <class Question>
using AnswerTo = std::invoke_result_t<decltype(Decision<Question>::kMethod), Policy&, const Question&>;

// What a policy is told, and does not answer.
template <class Question>
concept Notice = std::is_void_v<AnswerTo<Question>>;

template <class Question>
AnswerTo<Question> ask(Policy& policy, const Question& question) {
  return (policy.*Decision<Question>::kMethod)(question);
}

// The validator for answers from outside the project. The models trust the answers that reach them.
template <class Question>
BrokenRule validate(const Question& question, const AnswerTo<Question>& answer) {
  return answer ? Decision<Question>::allowed_answers(question).check(*answer) : std::nullopt;
}

// A policy that treats all decisions alike: each goes to the function template `Derived::answer`.
template <class Derived>
class GenericPolicy : public Policy {
 public:
#define SCALERACE_OVERRIDE(method, Question, ...)             \
  AnswerTo<Question> method(const Question& question) final { \
    return static_cast<Derived*>(this)->answer(question);     \
  }
  SCALERACE_DECISIONS(SCALERACE_OVERRIDE)
#undef SCALERACE_OVERRIDE
};

}  // namespace scalerace::policies
