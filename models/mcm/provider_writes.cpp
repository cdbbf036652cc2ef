#include <algorithm>

#include "models/mcm/provider.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kRetryEvery = 5s;
constexpr Duration kRetryFor = 60s;

// Whoever is not listed yet counts. Without a ledger nobody is ever listed.
RemovalAnswer stock_removal(const RemovalQuestion& question, const std::vector<MachineId>& machines,
                            bool ledger) {
  RemovalAnswer answer{question.replicas};
  for (const MachineId machine : machines) {
    if (std::ranges::count(question.recorded, machine) > 0) continue;
    --answer.replicas;
    if (ledger) answer.record.push_back(machine);
  }
  return ledger && answer.replicas < 0 ? RemovalAnswer{question.replicas} : answer;
}

}  // namespace

McmProvider::Write McmProvider::begin_write(GroupId group, const Origin& origin) const {
  const Time give_up = host_.program.now() + kRetryFor;
  return {group, origin, {}, release_.write_deadline ? give_up : kNever, give_up};
}

// Any error is retried, though the write may have committed.
Task<bool> McmProvider::pause_for_retry(Write* write, api::Response failure) {
  if (host_.program.now() + kRetryEvery >= write->give_up) co_return false;
  if (failure.status != Status::kConflict) write->origin.causes[1] = failure.record;
  co_await host_.program.process.sleep(kRetryEvery);
  co_return true;
}

Task<Outcome> McmProvider::locked(GroupId group, Task<Outcome> task) {
  if (protocol_.ledger) return of(group).mutex.hold_for(std::move(task));
  return task;
}

Task<Outcome> McmProvider::increase_size(GroupId group, int delta, Origin origin) {
  const int from = target(group);
  if (from + delta > host_.program.environment().catalog.spec(group).max) co_return Outcome::kAboveMaximum;
  const Write write = begin_write(group, origin);
  Task<Outcome> task = locked(group, set_replicas(write, from, from + delta));
  co_return co_await task;
}

Task<Outcome> McmProvider::decrease_target_size(GroupId group, int delta, Origin origin) {
  return locked(group,
                set_replicas(begin_write(group, origin), target(group), std::max(0, target(group) - delta)));
}

// Every attempt writes the same absolute number, which is harmless to repeat. With live reads, an order
// is dropped if the count has moved since it was planned: the next loop plans anew.
Task<Outcome> McmProvider::set_replicas(Write write, int from, int to) {
  while (true) {
    MachineDeployment wanted;
    api::Response response = co_await read_for_attempt(&write, &wanted, nullptr);
    if (response.ok()) {
      if (protocol_.live_reads && wanted.spec.replicas != from) co_return Outcome::kOk;
      wanted.spec.replicas = to;
      response = co_await put(wanted, &write);
    }
    if (response.ok()) co_return Outcome::kOk;
    const bool again = co_await pause_for_retry(&write, response);
    if (!again) co_return Outcome::kApiError;
  }
}

// The minimum is tested once, whatever the size of the batch. So is whether each machine still counts.
Task<Outcome> McmProvider::delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) {
  if (target(group) <= host_.program.environment().catalog.spec(group).min) co_return Outcome::kAtMinimum;
  if (release_.roll_guard && !protocol_.ledger && deployment(group).status.rolling)
    co_return Outcome::kRollingUpdate;
  Write write = begin_write(group, origin);
  for (const Instance& instance : instances) {
    const Machine* machine = machines_.find(instance.machine);
    if (protocol_.live_reads || (machine != nullptr && counts_for_removal(*machine)))
      write.machines.push_back(instance.machine);
  }
  if (write.machines.empty()) co_return Outcome::kOk;
  Task<Outcome> task = protocol_.ledger ? locked(group, delete_by_ledger(write)) : delete_by_marks(write);
  co_return co_await task;
}

Task<Outcome> McmProvider::delete_by_ledger(Write write) {
  if (deployment(write.group).status.rolling) co_return Outcome::kRollingUpdate;
  // The time for retries starts once the lock is held.
  Write lowering = begin_write(write.group, write.origin);
  lowering.machines = write.machines;
  const Outcome outcome = co_await lower_count(lowering);
  if (outcome == Outcome::kOk && !protocol_.remove_recorded) co_await cordon(write.group, write.machines);
  co_return outcome;
}

bool McmProvider::counts_for_removal(const Machine& machine) const {
  const bool failed =
      machine.status.phase == MachinePhase::kFailed && (release_.skips_failed || protocol_.ledger);
  const Node* node = host_.nodes.find(machine.id);
  const bool disabled = protocol_.ledger && node != nullptr && node->spec.scale_down_disabled;
  return !machine.deleted && !failed && !disabled;
}

// A machine that is marked already needs no write, but counts all the same.
Task<Outcome> McmProvider::delete_by_marks(Write write) {
  for (const MachineId machine : write.machines) {
    const Write marking = begin_write(write.group, write.origin);
    const bool marked = co_await set_mark(machine, true, marking);
    if (!marked) co_return Outcome::kApiError;
  }
  Write lowering = begin_write(write.group, write.origin);
  lowering.machines = write.machines;
  const Outcome outcome = co_await lower_count(lowering);
  if (outcome == Outcome::kOk || !release_.resets_marks) co_return outcome;
  Write resetting = begin_write(write.group, write.origin);
  resetting.give_up = kLongAgo;
  for (const MachineId machine : write.machines) co_await set_mark(machine, false, resetting);
  co_return outcome;
}

Task<bool> McmProvider::set_mark(MachineId machine, bool marked, Write write) {
  while (true) {
    const Machine* cached = machines_.find(machine);
    if (cached == nullptr || cached->spec.marked == marked) co_return true;
    Machine wanted = *cached;
    wanted.spec.marked = marked;
    const api::Reply<Machine> written =
        co_await control_.update(plane_.machines, wanted, write.origin, write.deadline);
    if (written.ok()) co_return true;
    const api::Response failure{written.status, written.record};
    const bool again = co_await pause_for_retry(&write, failure);
    if (!again) co_return false;
  }
}

// Each attempt reads the count again and subtracts from it, so a write whose reply was lost is applied
// twice, unless a ledger still shows its names.
Task<Outcome> McmProvider::lower_count(Write write) {
  const int min = host_.program.environment().catalog.spec(write.group).min;
  while (true) {
    MachineDeployment wanted;
    RemovalQuestion question{.group = write.group, .min = min, .attempt = ++write.attempt};
    api::Response response = co_await read_for_attempt(&write, &wanted, &question.machines);
    if (response.ok()) {
      if (const std::optional<Outcome> outcome = prepare_removal(wanted, question, write)) co_return *outcome;
      response = co_await put(wanted, &write);
    }
    if (response.ok()) co_return Outcome::kOk;
    const bool again = co_await pause_for_retry(&write, response);
    if (!again) co_return Outcome::kApiError;
  }
}

// Changes the deployment as the removal needs, or tells how it ends without a write.
std::optional<Outcome> McmProvider::prepare_removal(MachineDeployment& wanted, RemovalQuestion& question,
                                                    const Write& write) {
  Ledger& ledger = wanted.spec.ledger;
  question.replicas = wanted.spec.replicas;
  for (const LedgerEntry& entry : ledger) question.recorded.push_back(entry.machine);
  const RemovalAnswer answer = plan_removal(question, write);
  if (answer.replicas < 0) return Outcome::kRejected;
  if (answer.replicas == question.replicas && answer.record.empty()) {
    const auto listed = [&](const MachineView& machine) { return find_entry(ledger, machine.id) != nullptr; };
    return !protocol_.live_reads || std::ranges::all_of(question.machines, listed) ? Outcome::kOk
                                                                                   : Outcome::kAtMinimum;
  }
  const Time stamp = std::chrono::floor<std::chrono::seconds>(host_.program.now());
  wanted.spec.replicas = answer.replicas;
  for (const MachineId machine : answer.record) ledger.push_back({machine, stamp});
  if (!answer.record.empty()) wanted.spec.scaler_stamp = stamp;
  return std::nullopt;
}

Task<api::Response> McmProvider::put(MachineDeployment wanted, const Write* write) {
  const api::Reply<MachineDeployment> written =
      co_await control_.update(plane_.deployments, wanted, write->origin, write->deadline);
  if (written.ok()) note_live(written.object);
  co_return api::Response{written.status, written.record};
}

RemovalAnswer McmProvider::plan_removal(const RemovalQuestion& question, const Write& write) {
  if (std::optional<RemovalAnswer> answer = host_.program.environment().policy.removal(question))
    return *answer;
  std::vector<MachineId> machines = write.machines;
  if (protocol_.live_reads) {
    std::erase_if(machines, [&](MachineId id) {
      return std::ranges::count(question.machines, id, &MachineView::id) == 0;
    });
  }
  return stock_removal(question, machines, protocol_.ledger);
}

// The order matters: a name that the deployment no longer lists belongs to a Machine that is gone by the
// time of the later read.
Task<api::Response> McmProvider::read_for_attempt(const Write* write, MachineDeployment* deployment,
                                                  std::vector<MachineView>* machines) {
  *deployment = deployments_.at(write->group);
  if (protocol_.live_reads) {
    const api::Reply<MachineDeployment> read =
        co_await control_.get(plane_.deployments, write->group, write->group, write->deadline);
    if (!read.ok()) co_return api::Response{read.status, read.record};
    *deployment = read.object;
    note_live(read.object);
  }
  for (const MachineId id : write->machines) {
    if (!protocol_.live_reads) {
      if (const Machine* cached = machines_.find(id)) machines->push_back(cached->view());
      continue;
    }
    const api::Reply<Machine> read =
        co_await control_.get(plane_.machines, id, write->group, write->deadline);
    if (read.ok()) machines->push_back(read.object.view());
    if (!read.ok() && read.status != Status::kNotFound) co_return api::Response{read.status, read.record};
  }
  co_return api::Response{};
}

}  // namespace scalerace::mcm
