#include "models/mcm/decisions.h"

#include <fmt/format.h>

#include "input/words.h"
#include "trace/narration.h"

namespace scalerace::mcm {

std::string describe(const MachineSetResized& write, const Narration& told) {
  return count_change("the MachineSet of " + told.name(write.group), write.from, write.to);
}

Weight weigh(const MachineSetResized& r, const Record&) { return detail_if(r.from != r.to); }
ChainUse chain_use(const MachineSetResized&, const Record&) { return ChainUse::kLink; }

std::string describe(const MachineSetActed& pass, const Narration& told) {
  return fmt::format("reconciled the MachineSet of {}{}: wants {}, has {}", told.name(pass.group),
                     pass.late >= 1s ? fmt::format(" {} after it changed", format_rounded(pass.late)) : "",
                     count_of(pass.replicas, "machine"), pass.active);
}

Weight weigh(const MachineSetActed& r, const Record&) { return key_step_if(r.late >= 5s); }

Traits traits(const MachineSetActed& pass) {
  return {.believed = {.target = pass.replicas, .active_machines = pass.active}, .late = pass.late};
}

std::string describe(const MachineSetFrozen& set, const Narration& told) {
  return set.frozen
             ? fmt::format("froze the MachineSet of {}: it has too many machines", told.name(set.group))
             : fmt::format("unfroze the MachineSet of {}", told.name(set.group));
}

Weight weigh(const MachineSetFrozen&, const Record&) { return Weight::kKeyStep; }

}  // namespace scalerace::mcm
