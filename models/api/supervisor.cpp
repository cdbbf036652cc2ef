#include "models/api/supervisor.h"

namespace scalerace::api {

Supervisor::Supervisor(Actor component, Server& server, Factory factory)
    : component_(component),
      server_(server),
      factory_(std::move(factory)),
      process_(server.environment().queue) {
  start({});
}

// The tasks go first: their frames refer to the controller.
Supervisor::~Supervisor() { process_.kill(); }

void Supervisor::stop() {
  if (stops_++ > 0) return;
  process_.kill();
  controller_.reset();
  server_.set_available(component_, false);
  if (component_->component) server_.environment().policy.restarted(*component_->component);
}

void Supervisor::start(RecordId restart) {
  if (--stops_ > 0) return;
  const Random random = server_.environment().random.stream(name_of(component_)).stream(process_.epoch());
  program_.emplace(Program{component_, process_, server_, random, restart});
  controller_ = factory_(*program_);
  server_.set_available(component_, true);
}

}  // namespace scalerace::api
