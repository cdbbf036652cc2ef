#include "analysis/explore/draw.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "tests/analysis/explore/searching.h"

namespace scalerace::testing {

TEST_CASE("drawn faults keep to their bounds, and a family to some of the kinds") {
  const Subject subject = healthy("zones", {"events=[{at: 1m, do: lose-node, nodeGroup: z1}]"});
  const Time end = subject.scenario().duration;
  const explore::Targets targets(subject.scenario());
  explore::Moments moments(end, Random(1));
  subject.run(policy_named("stock"), {.with_causes = false, .observers = {&moments}});

  std::set<EventKind> all_kinds;
  int families_of_one_kind = 0;
  for (uint64_t seed = 1; seed <= 500; ++seed) {
    explore::FaultDrawer drawer(targets, explore::kFaultKinds, end, Random(seed));
    std::vector<Event> faults;
    for (int more = 0; more < 12; ++more) drawer.add_to(faults, &moments);
    REQUIRE(faults.size() <= explore::kMostFaults);
    REQUIRE(std::ranges::is_sorted(faults, {}, &Event::at));
    int lost = 1;
    std::set<EventKind> kinds;
    for (const Event& fault : faults) {
      kinds.insert(fault.kind());
      if (const auto* loss = std::get_if<action::LoseNode>(&fault.action)) lost += loss->count;
      const Delay bounds = explore::lengths_of(fault.kind());
      REQUIRE((fault.at >= 0s && fault.at < end));
      REQUIRE((!lasts(fault.kind()) || (fault.length >= bounds.min && fault.length <= bounds.max)));
    }
    REQUIRE(lost <= 3);
    families_of_one_kind += kinds.size() == 1 ? 1 : 0;
    all_kinds.merge(kinds);
  }
  CHECK(all_kinds.size() == explore::kFaultKinds.size());
  CHECK(families_of_one_kind >= 10);
}

TEST_CASE("a rare moment is drawn as often as a routine one") {
  Time now{};
  Trace trace(now);
  explore::Moments moments(1h, Random(1));
  trace.subscribe(moments);
  for (now = 1s; now < 1000s; now += 1s)
    trace.emit(mcm::kManager, record::Request{.method = Method::kGet, .asked = now, .sent = now});
  trace.emit(autoscaler::kActor, record::Request{.method = Method::kUpdate, .asked = now, .sent = now});
  Random random(1);
  int writes = 0;
  for (int draw = 0; draw < 1000; ++draw) writes += moments.draw(random)->verb == Verb::kWrite ? 1 : 0;
  CHECK(writes > 400);
}

}  // namespace scalerace::testing
