#include <variant>

#include "checks/narration.h"

namespace scalerace {
namespace {

// These leave out what differs among the records of one step.
bool same_step(const record::MachineChanged& a, const record::MachineChanged& b) {
  return a.group == b.group && a.change == b.change && a.machine.valid() == b.machine.valid();
}
bool same_step(const record::MachineDeleting& a, const record::MachineDeleting& b) {
  return a.group == b.group && a.reason == b.reason && a.registered == b.registered &&
         (a.pods > 0) == (b.pods > 0);
}
bool same_step(const record::NodeChanged& a, const record::NodeChanged& b) {
  return a.group == b.group && a.change == b.change;
}
bool same_step(const record::PodChanged& a, const record::PodChanged& b) {
  return a.workload == b.workload && a.change == b.change && a.why == b.why;
}
bool same_step(const record::NodeJudged& a, const record::NodeJudged& b) {
  return a.group == b.group && a.verdict == b.verdict && a.workload == b.workload && a.until == b.until;
}
bool same_step(const record::ScaleDownStarted& a, const record::ScaleDownStarted& b) {
  return a.group == b.group && a.loop == b.loop && (a.pods > 0) == (b.pods > 0);
}
bool same_step(const record::ScaleDownEnded& a, const record::ScaleDownEnded& b) {
  return a.group == b.group && a.outcome == b.outcome;
}
bool same_step(const record::RemovalRequested& a, const record::RemovalRequested& b) {
  return a.group == b.group && a.loop == b.loop && a.reason == b.reason &&
         (a.machines.empty() ? b.machines.empty() : !b.machines.empty() && a.machines != b.machines);
}

}  // namespace

bool alike(const Record& one, const Record& other) {
  if (one.actor != other.actor || one.what.index() != other.what.index()) return false;
  return std::visit(
      [&other]<class T>(const T& what) {
        if constexpr (requires { same_step(what, what); }) return same_step(what, *other.as<T>());
        return false;
      },
      one.what);
}

}  // namespace scalerace
