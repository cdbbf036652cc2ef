
#include <doctest/doctest.h>

#include "analysis/explain/focus.h"
#include "reports/document/words.h"

namespace scalerace::explain {
namespace {

TEST_CASE("a printed time, given to explain, is all that is printed as it and no more") {
  const ClockTime start(1'734'212'400s + 271'999us);
  std::vector<Scenario> scenarios(3);
  scenarios[1].start = scenarios[2].start = start;
  scenarios[2].duration = 48h;
  for (const Scenario& scenario : scenarios) {
    const reports::TimeFormat print{scenario.start, scenario.duration};
    for (const Time time :
         std::initializer_list<Time>{900'400us, 1s, 50'412ms, 50'512ms, 10min, 754'321ms, 1h}) {
      CAPTURE(print(time));
      const Moment moment = moment_of(read_time(print(time), scenario), scenario);
      CHECK(moment.holds(time));
      CHECK(print(moment.first) == print(moment.last));
      CHECK(print(moment.first - 1us) != print(time));
      CHECK(print(moment.last + 1us) != print(time));
    }
  }
  CHECK(moment_of(50'412ms, Scenario{}).last == 50'412ms);
}

}  // namespace
}  // namespace scalerace::explain
