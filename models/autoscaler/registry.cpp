#include "models/autoscaler/registry.h"

#include <algorithm>

#include "models/autoscaler/decisions.h"

namespace scalerace::autoscaler {
namespace {

bool too_many(int unready, int of_nodes, const Flags& flags) {
  return unready > flags.ok_total_unready_count &&
         unready > flags.max_total_unready_percentage / 100 * of_nodes;
}

}  // namespace

Registry::Registry(Context& context) : context_(context) {
  groups_.reserve(context.catalog.groups().size());
  for (size_t index = 0; index < context.catalog.groups().size(); ++index) {
    groups_.push_back({.census = Census(context, GroupId::at(index))});
  }
}

void Registry::refresh_instance_lists() {
  for (const GroupId group : context_.groups) census(group).fetch_instances();
}

void Registry::update(Time now) {
  // Whether a group is scaling up is judged by the figures of the update before.
  for (const GroupId id : context_.groups) {
    if (of(id).scaling_up()) census(id).invalidate_instances();
  }
  reread_targets();
  total_ = {};
  total_long_unregistered_ = 0;
  version_ = 0;
  for (Group& group : groups_) {
    group.census.update(now);
    const Buckets& nodes = group.census.all();
    total_ = {total_.deleted + nodes.deleted, total_.ready + nodes.ready,
              total_.not_started + nodes.not_started, total_.unready + nodes.unready};
    total_long_unregistered_ += group.census.long_unregistered();
    version_ += group.census.version();
  }
  for (const GroupId id : context_.groups) {
    update_order(id, now);
    update_incorrect_size(of(id), now);
    report(id, now);
  }
}

void Registry::reread_targets() {
  for (const GroupId id : context_.groups) of(id).target = context_.provider(id).target(id);
}

void Registry::update_order(GroupId id, Time now) {
  Group& group = of(id);
  group.timed_out_increase = 0;
  if (!group.order) return;
  // Where only an open order makes nodes upcoming, nodes that are being deleted must not fulfil it.
  const Buckets& nodes = group.census.managed();
  const bool none_upcoming = group.target <= nodes.ready + nodes.unready + group.census.long_unregistered();
  if (context_.release.upcoming_needs_order ? none_upcoming : !group.awaits_nodes()) {
    group.order.reset();
    if (context_.release.fulfilment_clears_backoff) group.backoff = {};
    report_order(id, OrderOutcome::kFulfilled);
  } else if (group.order->deadline < now) {
    group.timed_out_increase = std::exchange(group.order, std::nullopt)->increase;
    register_failure(id, OrderOutcome::kTimedOut, now);
  } else if (group.census.new_errors() > 0) {
    group.order->increase -= group.census.new_errors();
    if (group.order->increase <= 0) group.order.reset();
    register_failure(id, OrderOutcome::kCreateErrors, now);
  }
}

void Registry::register_order(GroupId group, int increase, Time now) {
  std::optional<Order>& order = of(group).order;
  order =
      Order{increase + (order ? order->increase : 0), now + context_.flags_of(group).max_node_provision_time};
  report_order(group, OrderOutcome::kOpened);
}

void Registry::register_failure(GroupId group, OrderOutcome outcome, Time now) {
  of(group).backoff.start(now, context_.flags);
  report_order(group, outcome);
}

// A surplus is never repaired, so only a shortfall starts the clock.
void Registry::update_incorrect_size(Group& group, Time now) const {
  const int registered = group.census.managed().registered();
  const int unregistered = group.census.unregistered() + group.census.long_unregistered();
  const int least =
      context_.release.sizes_judged_by_target ? group.target - unregistered : group.least_nodes();
  if (registered + unregistered == 0 || registered >= least) {
    group.incorrect.reset();
  } else if (!group.incorrect || group.incorrect->registered != registered ||
             group.incorrect->target != group.target) {
    group.incorrect = {registered, group.target, now};
  }
}

int Registry::lasting_shortfall(GroupId group, Time now) const {
  const std::optional<IncorrectSize>& incorrect = of(group).incorrect;
  const bool lasted = incorrect && incorrect->since + context_.flags_of(group).max_node_provision_time < now;
  return lasted ? incorrect->target - incorrect->registered : 0;
}

int Registry::count_upcoming(GroupId id, Time now) const {
  const Group& group = of(id);
  const Census& counted = group.census;
  const Buckets& nodes = counted.managed();
  const UpcomingQuestion question{id,
                                  group.target,
                                  nodes.ready,
                                  nodes.unready,
                                  counted.long_unregistered(),
                                  counted.departing(),
                                  counted.failed()};
  if (const std::optional<int> answer = context_.policy.upcoming(question)) return *answer;
  if (context_.release.upcoming_needs_order && (!group.order || group.backoff.active(now))) return 0;
  const int given_up = context_.release.upcoming_ignores_long_unregistered ? 0 : counted.long_unregistered();
  return std::max(0, group.target - nodes.ready - nodes.unready - given_up);
}

bool Registry::cluster_healthy() const {
  const int unready =
      total_.unready + (context_.release.unregistered_are_unready ? total_long_unregistered_ : 0);
  return !too_many(unready, total_.registered(), context_.flags);
}

bool Registry::healthy(GroupId group) const {
  const Census& counted = census(group);
  const Buckets& nodes = counted.managed();
  if (nodes.registered() + counted.unregistered() + counted.long_unregistered() == 0) {
    return of(group).target == 0 || of(group).least_nodes() == 0;
  }
  return !too_many(of(group).least_nodes() - nodes.ready, nodes.registered() - nodes.deleted, context_.flags);
}

void Registry::report(GroupId id, Time now) {
  Group& group = of(id);
  const Census& counted = group.census;
  const Buckets& nodes = counted.managed();
  const GroupSeen seen{id,
                       group.target,
                       nodes.ready,
                       nodes.unready,
                       nodes.not_started,
                       nodes.deleted,
                       counted.unregistered(),
                       counted.long_unregistered(),
                       static_cast<int>(counted.errored().size()),
                       count_upcoming(id, now)};
  if (seen == group.seen) return;
  group.seen = seen;
  group.seen_record = context_.program.emit(seen, {context_.provider(id).target_cause(id)});
}

void Registry::report_order(GroupId id, OrderOutcome outcome) {
  const Group& group = of(id);
  const std::vector<Instance>& errored = group.census.errored();
  const RecordId error =
      outcome == OrderOutcome::kCreateErrors && !errored.empty() ? errored.front().cause : RecordId{};
  context_.program.emit(OrderChanged{id, outcome, group.order.has_value(), group.backoff.until()},
                        {context_.provider(id).target_cause(id), error});
}

}  // namespace scalerace::autoscaler
