#include "recording/controller.h"

#include <fmt/format.h>

#include "input/text.h"

namespace scalerace::recording {

Controller::Controller(Context& context, cluster::MetricsApi& load, Launcher& launcher, Actor its_actor,
                       const std::function<CommandLine(const std::string&)>& command)
    : actor(its_actor),
      proxy(context, load, actor),
      context_(context),
      process_(make_process(launcher, command)) {
  context.loop.every(50ms, [this] {
    if (process_.has_exited()) on_exit();
  });
}

Process& Controller::make_process(Launcher& launcher,
                                  const std::function<CommandLine(const std::string&)>& command) {
  const CommandLine line = command(launcher.write_kubeconfig(std::string(name_of(actor)), proxy.url()));
  return launcher.add(line.program, line.log, line.arguments, line.environment);
}

void Controller::start() {
  if (--stops_ == 0) launch();
}

void Controller::stop() {
  ++stops_;
  process_.kill();
  on_available(false);
}

void Controller::launch() {
  process_.start();
  process_.pause(hangs_ > 0);
  on_available(true);
}

void Controller::on_exit() {
  if (!restarts_) process_.report_exit();
  const Time now = context_.queue.now();
  const std::string why = process_.describe_exit();
  exits_.push_back(fmt::format("At {}, {} {}", format_rounded(now), actor->title, why));
  const Duration down = back_off_.after_exit(now);
  record::EventBegan began{.event = -1, .kind = EventKind::kRestart, .component = actor, .until = now + down};
  if (contains_any(why, {"leaderelection lost", "lost master"})) began.resource = Resource::kLeases;
  const RecordId cause = context_.facts.add(actors::kCluster, began);
  stop();
  context_.loop.after(down, [this, cause] {
    context_.facts.add(actors::kCluster,
                       record::EventEnded{.began = cause, .kind = EventKind::kRestart, .component = actor},
                       {cause});
    start();
  });
}

}  // namespace scalerace::recording
