#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/api/program.h"

namespace scalerace::api {

// Keeps one component running, through its hangs and restarts.
class Supervisor {
 public:
  using Factory = std::function<std::unique_ptr<Controller>(Program&)>;

  Supervisor(Actor component, Server& server, Factory factory);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  void hang() { process_.hang(); }
  void unhang() { process_.unhang(); }

  // Where downtimes overlap, it starts when the last one ends.
  void stop();
  void start(RecordId restart);
  Actor component() const { return component_; }

 private:
  Actor component_;
  Server& server_;
  Factory factory_;
  Process process_;
  int stops_ = 1;
  std::optional<Program> program_;
  std::unique_ptr<Controller> controller_;
};

}  // namespace scalerace::api
