#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/api/crash_back_off.h"
#include "models/api/elector.h"

namespace scalerace::api {

// Keeps one component running, through its hangs, restarts and lost leases.
class Supervisor {
 public:
  using Factory = std::function<std::unique_ptr<Controller>(Program&)>;

  Supervisor(Actor component, Server& server, Factory factory, const Candidate& candidate);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  void hang() { process_.hang(); }
  void unhang() { process_.unhang(); }

  // Where downtimes overlap, it starts when the last one ends.
  void stop();
  void start(RecordId restart);
  void fault_began() {
    if (elector_) elector_->watch();
  }
  Actor component() const { return component_; }

 private:
  Elector& launch(RecordId restart);
  void lead();
  void kill();
  void crash(Resource failed, RecordId request);

  Actor component_;
  Server& server_;
  Factory factory_;
  Candidate candidate_;
  Process process_;
  int stops_ = 0;
  int lease_ = 0;
  RecordId outage_;  // the exit since which it has not worked
  CrashBackOff back_off_;
  std::optional<Program> program_;
  std::optional<Elector> elector_;
  std::unique_ptr<Controller> controller_;
};

}  // namespace scalerace::api
