#pragma once

#include "models/mcm/manager_context.h"

namespace scalerace::mcm {

// Freezes a MachineSet that has far more machines than it should, terminating ones included. That stops
// its creations until a later check unfreezes it, and removing a machine triggers no check.
class OvershootController {
 public:
  OvershootController(ManagerContext& context, bool ignores_recorded);

  void check_now() { queue_.add(kOnlyKey); }
  void check_after(Duration delay) { queue_.add_after(kOnlyKey, delay); }

 private:
  static constexpr GroupId kOnlyKey{0};

  int counted_machines(const MachineSet& set) const;
  Task<> check();
  template <class T>
  Task<bool> set_frozen(api::Store<T>* store, decltype(T::id) id, GroupId group, bool frozen);

  ManagerContext& context_;
  bool ignores_recorded_;
  api::WorkQueue<GroupId> queue_;
};

}  // namespace scalerace::mcm
