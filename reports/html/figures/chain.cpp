#include "reports/html/figures/chain.h"

#include <algorithm>
#include <map>
#include <span>

#include "input/words.h"
#include "reports/html/drawing/row.h"

namespace scalerace::html {
namespace {

constexpr Duration kShortestIncident = 10s;
constexpr size_t kOpenChanges = 12;

struct StepRow {
  Markup number;
  const Record* record = nullptr;
  std::string message;
  std::vector<Belief> beliefs;
  std::string log_line;
};

Markup belief_cell(const std::vector<Belief>& beliefs, std::string Belief::* side, std::string_view style) {
  Markup items;
  for (const Belief& belief : beliefs) {
    if (!items.empty()) items.add(", ");
    items.add("<span class='{}'>{}</span>", belief.mistaken() ? "mistaken" : "", belief.*side);
  }
  return Markup("<td class='{}'>{}</td>", style, items);
}

Markup step_table(std::span<const StepRow> rows, const RunView& run) {
  const bool any_belief = std::ranges::any_of(rows, [](const StepRow& row) { return !row.beliefs.empty(); });
  Markup table("<table class='steps'><thead><tr><th>Time</th><th>Who</th><th>What happened</th>");
  if (any_belief) table.add("<th>It believed</th><th>In truth</th>");
  table.add("</tr></thead><tbody>");
  for (const StepRow& row : rows) {
    table.add("<tr><td class='time'>{}{}</td><td class='who'>{}</td><td class='what'>{}", row.number,
              run.whole.format(row.record->at), run.who(row.record->actor), row.message);
    table.add(run.source(row.record->id));
    if (!row.log_line.empty()) table.add("<code>{}</code>", row.log_line);
    table.add("</td>");
    if (any_belief) {
      const bool right = !row.beliefs.empty() && std::ranges::none_of(row.beliefs, &Belief::mistaken);
      table.add("{}{}", belief_cell(row.beliefs, &Belief::believed, "belief"),
                right ? Markup("<td class='truth'>the same</td>")
                      : belief_cell(row.beliefs, &Belief::truth, "truth"));
    }
    table.add("</tr>");
  }
  return table.add("</tbody></table>");
}

bool leads_to(const Chain& chain, size_t cause, size_t effect) {
  return std::ranges::any_of(chain[effect].causes,
                             [&](size_t each) { return each == cause || leads_to(chain, cause, each); });
}

// A write that matches the decision before it needs only that decision's reason.
std::string with_decision(const Record& write, const Record& decision, const Names& names) {
  const auto* change = write.as<record::ReplicasChanged>();
  const Traits traits = traits_of(decision);
  if (change == nullptr || traits.reason == nullptr) return narrate(write, names);
  const bool as_decided = traits.believed.replicas == change->from && traits.desired_replicas == change->to;
  return narrate(write, names) +
         (as_decided ? ": " + traits.reason(decision) : "; it had " + narrate(decision, names));
}

// Whether the actor saw an error for a write that had committed.
bool lost_reply(const Record& record, const RunView& run) {
  if (const auto* request = record.as<record::Request>())
    return request->committed && request->status != Status::kOk;
  const auto* end = record.as<record::RemovalEnded>();
  if (end == nullptr || end->outcome != Outcome::kApiError || !end->removal.valid()) return false;
  return std::ranges::any_of(run.activity.changes, [end](const Change& change) {
    const auto* write = change.write.as<record::TargetChanged>();
    return write != nullptr && write->removal == end->removal;
  });
}

bool subtracts_again(const Record& write, const RunView& run) {
  return std::ranges::any_of(run.judgement.violations, [&](const Violation& violation) {
    const Narrated* step =
        violation.check == CheckKind::kDoubleScaleDown ? violating_step(violation) : nullptr;
    return step != nullptr && step->record.id == write.id;
  });
}

std::string join_mistaken(const std::vector<Belief>& beliefs, std::string Belief::* side) {
  std::string text;
  for (const Belief& belief : beliefs) {
    if (belief.mistaken()) text += (text.empty() ? "" : ", ") + belief.*side;
  }
  return text;
}

}  // namespace

std::vector<Belief> beliefs_of(const Record& record, const RunView& run) {
  if (!record.is<record::TargetChanged, record::ReplicasChanged>()) return beliefs_in(record, record.at, run);
  // No record holds this belief, but the check is defined by it.
  if (record.is<record::TargetChanged>() && subtracts_again(record, run))
    return {{"not yet subtracted", "already subtracted"}};
  const std::vector<Change>& changes = run.activity.changes;
  const auto change = std::ranges::find(changes, record.id, [](const Change& each) { return each.write.id; });
  if (change == changes.end() || !change->belief) return {};
  return beliefs_in(*change->belief, record.at, run);
}

std::vector<Belief> beliefs_in(const Record& record, Time at, const RunView& run) {
  if (lost_reply(record, run)) return {{"the write failed", "the write committed"}};
  const Beliefs believed = traits_of(record).believed;
  std::vector<Belief> beliefs;
  // In `words`, {0} is the count and {1} the plural's s.
  const auto compare = [&](std::optional<int> count, const StepSeries& series, const char* words,
                           int slack = 0) {
    if (!count || series.empty()) return;
    const auto say = [&](int64_t value) {
      return fmt::format(fmt::runtime(words), value, value == 1 ? "" : "s");
    };
    const int64_t truth = value_at(series, at - 1us);
    beliefs.push_back({say(std::clamp<int64_t>(truth, *count, *count + slack)), say(truth)});
  };
  if (const GroupId group = group_of(record); group.valid()) {
    const GroupHistory& history = run.activity.groups.at(group.index());
    const std::string path = "nodeGroups." + run.names().of(group);
    compare(believed.target, run.series(path + ".target"), "target {0}");
    // The series also counts the Ready nodes that the controller counts as deleted.
    compare(believed.ready_nodes, run.series(path + ".readyNodes"), "{0} Ready", believed.deleted_nodes);
    compare(believed.upcoming_nodes, history.booting_machines, "{0} node{1} on the way");
    compare(believed.active_machines, history.working_machines, "{0} active machine{1}");
  }
  if (const WorkloadId workload = workload_of(record); workload.valid()) {
    const std::string path = "workloads." + run.names().of(workload);
    compare(believed.pending_pods, run.series(path + ".pendingPods"), "{0} pending pod{1}");
    compare(believed.replicas, run.series(path + ".replicas"), "{0} replica{1}");
  }
  return beliefs;
}

std::string correction(const std::vector<Belief>& beliefs) {
  const std::string truth = join_mistaken(beliefs, &Belief::truth);
  return truth.empty() ? "" : "in truth: " + truth;
}

std::string correction(const Record& record, const std::vector<Belief>& beliefs) {
  const std::string believed = join_mistaken(beliefs, &Belief::believed);
  if (believed.empty() || !record.is<record::TargetChanged, record::ReplicasChanged>())
    return correction(beliefs);
  return fmt::format("believed: {}; {}", believed, correction(beliefs));
}

const Narrated* violating_step(const Violation& violation) {
  const auto step = std::find_if(violation.causes.rbegin(), violation.causes.rend(),
                                 [&](const Narrated& cause) { return cause.record.at <= violation.at; });
  return step == violation.causes.rend() ? nullptr : &*step;
}

Chain chain_of(const Violation& violation, const RunView& run) {
  Chain chain;
  std::map<RecordId, size_t> positions;
  for (const Narrated& cause : violation.causes) {
    ChainStep step{&cause, {}, beliefs_of(cause.record, run), &cause == violating_step(violation)};
    std::vector<size_t> all;
    for (const RecordId id : cause.record.causes) {
      if (positions.contains(id)) all.push_back(positions[id]);
    }
    // An arrow that other arrows already spell out would only add a line.
    std::ranges::copy_if(all, std::back_inserter(step.causes), [&](size_t one) {
      return std::ranges::none_of(all, [&](size_t other) { return leads_to(chain, one, other); });
    });
    if (cause.record.id.valid()) positions[cause.record.id] = chain.size();
    chain.push_back(std::move(step));
  }
  return chain;
}

TimeAxis incident_axis(const Violation& violation, const RunView& run) {
  const std::vector<Narrated>& causes = violation.causes;
  const Time last = causes.empty() ? violation.at : std::max(violation.at, causes.back().record.at);
  Time first = causes.empty() ? violation.at : causes.front().record.at;
  for (size_t index = 1; index <= causes.size() / 2 && index < causes.size(); ++index) {
    const Time at = causes[index].record.at;
    if (last - at >= kShortestIncident / 2 && at - causes[index - 1].record.at > 2 * (last - at)) first = at;
  }
  const Duration span = std::max(last - first, kShortestIncident);
  TimeAxis axis = run.whole;
  axis.from = std::max(axis.from, last - span - span / 12);
  axis.to = std::min(axis.to, last + span / 5);
  return axis;
}

Markup chain_table(const Chain& chain, const RunView& run) {
  if (chain.empty()) return {};
  std::vector<StepRow> rows;
  for (const ChainStep& step : chain) {
    const Record& record = step.told->record;
    rows.push_back({number_disc(rows.size() + 1, step.violates), &record, step.told->message, step.beliefs,
                    run.lines != nullptr ? run.lines->text_of(record.id) : ""});
  }
  return step_table(rows, run);
}

Markup changes_table(const RunView& run) {
  std::vector<StepRow> rows;
  for (const Change& change : run.activity.changes) {
    StepRow& row = rows.emplace_back(StepRow{{}, &change.write, narrate(change.write, run.names())});
    row.beliefs = beliefs_of(change.write, run);
    if (change.belief) row.message = with_decision(change.write, *change.belief, run.names());
  }
  if (rows.empty()) return Markup("<p>Nobody changed a target or a replica count.</p>");
  const size_t open = std::min(rows.size(), kOpenChanges);
  Markup tables = step_table(std::span(rows).first(open), run);
  if (open < rows.size()) {
    tables.add("<details><summary>{}</summary>{}</details>",
               count_of(static_cast<int64_t>(rows.size() - open), "later change"),
               step_table(std::span(rows).subspan(open), run));
  }
  if (const int64_t unlisted = run.activity.change_count - std::ssize(rows); unlisted > 0) {
    tables.add("<p class='folded'>Not listed: {} after these. <code>--trace</code> writes them all.</p>",
               count_of(unlisted, "change"));
  }
  return tables;
}

}  // namespace scalerace::html
