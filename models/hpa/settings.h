#pragma once

#include <optional>

#include "models/api/settings.h"
#include "models/hpa/releases.h"
#include "models/objects/actor.h"
#include "models/objects/settings_map.h"
#include "sim/setting.h"

namespace scalerace::hpa {

inline constexpr ActorInfo kActor{"hpa", "the HPA", Role::kPodScaler, Component::kHpa};

struct Flags {
  Duration sync_period = 15s;
  double tolerance = 0.1;
  Duration downscale_stabilization = 5min;
  Duration cpu_initialization_period = 5min;
  Duration initial_readiness_delay = 30s;
  Duration upscale_delay = 3min;
  Duration downscale_delay = 5min;
  int workers = 5;
  api::RateLimit client{20, 30};
  api::LeaderElection election;
};

struct Settings {
  Version version = kDefaultVersion;
  std::optional<Duration> first_sync;  // empty: from the seed, for each HPA
  Delay metrics_latency{};             // what the metrics API adds to a request's round trip
  Flags flags;
};

Flags default_flags(Version version, FlagDefaults whose);

api::Candidate candidate_of(const Settings& settings);

SettingList declare(Flags& flags);

}  // namespace scalerace::hpa
