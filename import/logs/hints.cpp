#include "import/logs/hints.h"

#include "import/logs/logged_settings.h"

namespace scalerace {

LogHints hints_in(const logs::History& history) {
  LogHints hints{
      .has_ledger = logs::LoggedSettings(history).autoscaler.removal == autoscaler::Removal::kLedger,
      .shows_evictions = history.inventory.has(mcm::kMachineController)};
  for (const logs::Fact& fact : history.logs.facts) {
    if (fact.actor == autoscaler::kActor) hints.autoscaler_ends = fact.at;
    const bool is_wait = fact.kind == logs::kThrottled && fact.actor == mcm::kManager;
    if (is_wait && (hints.longest_wait == nullptr || fact.length > hints.longest_wait->length))
      hints.longest_wait = &fact;
  }
  return hints;
}

}  // namespace scalerace
