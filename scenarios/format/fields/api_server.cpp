#include <algorithm>

#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

Binding background_load(api::BackgroundLoad& load) {
  return map_of({
      {"priorityLevel", choice(load.level),
       "MCM's objects and leases use `workload-low`, other leases `leader-election`, and the rest "
       "`workload-high`.",
       kRequired},
      {"requestsPerSecond", series(load.requests_per_second, SeriesUse::kCount),
       "Their rate, retries included.", kRequired},
      {"seatTime", duration_within(load.seat_time, 1ms, 1min), "How long each request takes up a seat."},
      {"clients", integer(load.clients, 1), "How many clients send them. A few cannot fill all the queues."},
  });
}

void refuse_repeated_levels(const std::vector<api::BackgroundLoad>& load, const Value& value) {
  for (size_t index = 0; index < load.size(); ++index) {
    if (&*std::ranges::find(load, load[index].level, &api::BackgroundLoad::level) == &load[index]) continue;
    throw InputError(value.items()[index].where(),
                     fmt::format("the priority level `{}` has a load already", name_of(load[index].level)),
                     "Give each level one entry, with the sum of the rates.");
  }
}

}  // namespace

Binding api_server(api::Settings& settings) {
  constexpr int kMostSeats = 1'000'000;
  return map_of({
      {"latency", delay(settings.latency), "A request's round trip."},
      {"watchLag", delay(settings.watch_lag), "From a commit until a controller's cache has it."},
      {"maxRequestsInflight", integer(settings.max_requests_inflight, 1, kMostSeats),
       "The server's `--max-requests-inflight`. The priority levels share this many seats, plus the next."},
      {"maxMutatingRequestsInflight", integer(settings.max_mutating_requests_inflight, 0, kMostSeats),
       "Its `--max-mutating-requests-inflight`."},
      {"load",
       then(list(settings.load, background_load),
            [&settings](const Value& value, Reading&) { refuse_repeated_levels(settings.load, value); }),
       "The requests of other clients, which the controllers wait behind."},
  });
}

}  // namespace scalerace::fields
