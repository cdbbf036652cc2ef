#include "models/api/supervisor.h"

namespace scalerace::api {

Supervisor::Supervisor(Actor component, Server& server, Factory factory, const Candidate& candidate)
    : component_(component),
      server_(server),
      factory_(std::move(factory)),
      candidate_(candidate),
      process_(server.environment().queue) {
  launch({}).lead();
}

// The tasks go first: their frames refer to the controller.
Supervisor::~Supervisor() { process_.kill(); }

void Supervisor::stop() {
  if (stops_++ == 0) kill();
}

void Supervisor::start(RecordId restart) {
  if (--stops_ == 0) launch(restart).resume();
}

// Its pod is available while the process runs, with or without the lease.
Elector& Supervisor::launch(RecordId restart) {
  const Random random = server_.environment().random.stream(name_of(component_)).stream(process_.epoch());
  program_.emplace(Program{component_, process_, server_, random, restart});
  server_.set_available(component_, true);
  Elector::Callbacks callbacks{[this] { lead(); },
                               [this](Resource failed, RecordId request) { crash(failed, request); }};
  return elector_.emplace(*program_, candidate_, lease_, std::move(callbacks));
}

void Supervisor::lead() {
  if (const RecordId began = std::exchange(outage_, {}); began.valid()) {
    const record::EventEnded ended{.began = began, .kind = EventKind::kRestart, .component = component_};
    server_.environment().trace.emit(actors::kCluster, ended, {began});
  }
  controller_ = factory_(*program_);
}

void Supervisor::kill() {
  process_.kill();
  elector_.reset();
  server_.set_available(component_, false);
  if (!controller_) return;
  controller_.reset();
  if (component_->component) server_.environment().policy.restarted(*component_->component);
}

// To the trace, all from the exit until the controller works again is one restart.
void Supervisor::crash(Resource failed, RecordId request) {
  if (!outage_.valid()) {
    const record::EventBegan began{.event = -1,
                                   .kind = EventKind::kRestart,
                                   .component = component_,
                                   .resource = failed,
                                   .until = kNever};
    outage_ = server_.environment().trace.emit(actors::kCluster, began, {request});
  }
  kill();
  process_.after(back_off_.after_exit(process_.now()), [this] { launch(outage_).campaign(); });
}

}  // namespace scalerace::api
