#include "policies/registry.h"

namespace scalerace::policies {

// The list both declares and registers each policy, so that a new one is its own file and one line here.
#define SCALERACE_POLICIES(POLICY)                                                                           \
  POLICY(make_stock, "stock", "As the named releases behave")                                                \
  POLICY(make_naive, "naive", "As each release with a bug behaved")                                          \
  POLICY(make_intent_ledger, "intent-ledger", "Removals and scale-ups are recorded with the group's target") \
  POLICY(make_cooldown_on_start, "cooldown-on-start",                                                        \
         "The after-delete delay starts when a deletion starts")                                             \
  POLICY(make_skip_placeholders, "skip-placeholders", "Unfulfillable placeholders are not existing nodes")   \
  POLICY(make_count_unregistered, "count-unregistered",                                                      \
         "An instance without a status is expected to register")                                             \
  POLICY(make_clamp_to_min, "clamp-to-min", "minReplicas also bounds a recommendation of zero")

#define SCALERACE_DECLARE(make, name, summary) std::unique_ptr<Policy> make();
#define SCALERACE_LIST(make, name, summary) {name, summary, make},

SCALERACE_POLICIES(SCALERACE_DECLARE)

const std::vector<BuiltIn>& built_in() {
  static const std::vector<BuiltIn> all = {SCALERACE_POLICIES(SCALERACE_LIST)};
  return all;
}

}  // namespace scalerace::policies
