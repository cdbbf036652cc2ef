#pragma once

#include "models/api/server.h"
#include "sim/process.h"

namespace scalerace::api {

// One life of a controller's process, from a start to a restart: what its clients and caches hang from.
struct Program {
  Actor actor;
  Process& process;
  Server& server;
  Random random;         // only to take named streams from; it differs from life to life
  RecordId restarted{};  // the restart that began this life, if one did

  Environment& environment() const { return server.environment(); }
  Time now() const { return process.now(); }

  template <class T>
  RecordId emit(T what, Causes causes = {}) const {
    return environment().trace.emit(actor, std::move(what), causes);
  }
};

// A controller's whole memory. A restart destroys it, and makes a new one.
class Controller {
 public:
  virtual ~Controller() = default;
};

}  // namespace scalerace::api
