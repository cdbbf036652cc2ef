#include "analysis/explain/moment.h"

#include <doctest/doctest.h>

#include "analysis/explain/focus.h"
#include "reports/document/words.h"

namespace scalerace::explain {
namespace {

TEST_CASE("a printed time, given to explain, is all that is printed as it and no more") {
  const ClockTime start(1'734'212'400s + 271'999us);
  for (const Scenario& scenario : {Scenario{.duration = 1h}, Scenario{.duration = 1h, .start = start},
                                   Scenario{.duration = 48h, .start = start}}) {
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
