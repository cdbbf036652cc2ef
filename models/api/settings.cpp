#include "models/api/settings.h"

namespace scalerace::api {

SettingList with_leader_election(SettingList others, LeaderElection& flags) {
  others.insert(others.end(), {{"leader-elect", &flags.enabled,
                                "Work only while holding a lease, and exit when it cannot be renewed."},
                               {"leader-elect-lease-duration", &flags.lease_duration,
                                "How long a lease keeps other candidates out."},
                               {"leader-elect-renew-deadline", &flags.renew_deadline,
                                "It exits when a renewal has failed for this long."},
                               {"leader-elect-retry-period", &flags.retry_period,
                                "Pause between tries to get or renew the lease.", 0.1}});
  return others;
}

}  // namespace scalerace::api
