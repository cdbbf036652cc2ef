#include "recording/play.h"

#include <fmt/format.h>
#include <fstream>

#include "input/input_error.h"
#include "input/text.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "recording/real_cluster.h"
#include "running/event_player.h"
#include "trace/narration.h"

namespace scalerace::recording {
namespace {

// About what the autoscaler takes to start.
constexpr Duration kStartUp = 1s;

// Reads the autoscaler's log until its first loop.
class AutoscalerStart {
 public:
  explicit AutoscalerStart(std::filesystem::path log) : log_(std::move(log)) {}

  void read() {
    if (!file_.is_open()) file_.open(log_);
    file_.clear();
    for (char letter = 0; !first_loop && file_.get(letter);) {
      line_ += letter;
      if (letter != '\n') continue;
      if (contains(line_, "Starting main loop")) first_loop = Loop::clock();
      // This is its last step before it waits one scan interval.
      if (!ready && (first_loop || contains(line_, "Start refreshing cloud provider node instances")))
        ready = Loop::clock();
      line_.clear();
    }
  }

  std::optional<Duration> ready;
  std::optional<Duration> first_loop;

 private:
  std::filesystem::path log_;
  std::ifstream file_;
  std::string line_;
};

// Ties the scenario's clock to the real one.
class Player {
 public:
  Player(Context& context, RealCluster& real)
      : context_(context),
        real_(real),
        events_(context.scenario.events, context.queue, context.trace, real) {}

  Played play() {
    if (Controller* autoscaler = real_.controller(autoscaler::kActor)) start_autoscaler(*autoscaler);
    if (hpa_ != nullptr) time_first_sync();
    wait_for_time_zero();
    for (Controller& controller : real_.controllers()) controller.restart_on_exit();
    const ClockTime zero = wall_clock() - (Loop::clock() - *zero_);
    narrate_live();
    context_.loop.keep_time();
    context_.loop.run_until([this] { return advance(); });
    require_first_loop();
    return result(zero);
  }

 private:
  // Time 0 is put where the first loop will then be at `firstLoop`.
  void start_autoscaler(Controller& autoscaler) {
    const auto& settings = context_.scenario.settings.get<autoscaler::Settings>();
    const Duration lead = settings.flags.scan_interval - settings.first_loop.value();
    start_.emplace(autoscaler.log());
    context_.queue.at(*settings.first_loop + 30s, [this] {
      if (context_.facts.state().faults().calm_since() == 0s) require_first_loop();
    });
    if (lead < -kStartUp) return context_.queue.at(-lead - kStartUp, [&autoscaler] { autoscaler.start(); });
    autoscaler.start();
    context_.loop.wait_for("the autoscaler to start", [this] {
      start_->read();
      return start_->ready.has_value();
    });
    zero_ = *start_->ready + lead;
  }

  // An HPA first syncs one period after it is created. That is too late if the autoscaler has set time 0.
  void time_first_sync() {
    const auto& settings = context_.scenario.settings.get<hpa::Settings>();
    const Duration lead = settings.flags.sync_period - settings.first_sync.value();
    if (!zero_) zero_ = Loop::clock() + (start_ ? 0s : std::max<Duration>(lead, 0s));
    context_.loop.after(*zero_ - lead - Loop::clock(), [this] { real_.create_hpas(); });
  }

  // It comes sooner if a controller acts sooner.
  void wait_for_time_zero() {
    if (!zero_) zero_ = Loop::clock();
    context_.loop.run_until([this] {
      if (start_) start_->read();
      zero_ = std::min({*zero_, first_loop().value_or(kNever), first_sync().value_or(kNever)});
      return Loop::clock() >= *zero_;
    });
  }

  // Without its loops, some checks could never be violated.
  void require_first_loop() const {
    if (!start_ || start_->first_loop) return;
    throw InputError({}, "the autoscaler has not logged `Starting main loop`, so its loops cannot be checked",
                     "If you start it through a script, keep its --v=4.");
  }

  std::optional<Duration> first_loop() const { return start_ ? start_->first_loop : std::nullopt; }
  std::optional<Duration> first_sync() const {
    return hpa_ != nullptr ? hpa_->proxy.first_scale_read : std::nullopt;
  }

  void narrate_live() {
    const Duration duration = context_.scenario.duration;
    context_.report(fmt::format("playing {} in real time", format_duration(duration)));
    context_.facts.on_key_step = [this](const Record& record) {
      context_.report(fmt::format("{:>8}  {}: {}", format_rounded(record.at),
                                  record.actor == actors::kOperator ? "scenario" : name_of(record.actor),
                                  narrate(record, context_.names.in_reports)));
    };
    context_.loop.every(30s, [this, duration] {
      const Duration left = std::chrono::round<std::chrono::seconds>(duration - context_.queue.now());
      if (left > 0s)
        context_.report(
            fmt::format("{:>8}  {} left", format_rounded(context_.queue.now()), format_duration(left)));
    });
  }

  // True at the end.
  bool advance() {
    if (start_) start_->read();
    context_.queue.run_until(std::min(Loop::clock() - *zero_, context_.scenario.duration));
    return context_.queue.now() >= context_.scenario.duration;
  }

  Played result(ClockTime zero) const {
    Played played{.facts = context_.facts.entries(),
                  .names = context_.names.in_reports,
                  .zero = zero,
                  .kubernetes = context_.plane.release(),
                  .ineffective_events = events_.ineffective_events(),
                  .placement = real_.judge_placement()};
    for (size_t index = 0; index < context_.scenario.groups.size(); ++index)
      played.group_objects.push_back(context_.names.of(GroupId::at(index)));
    if (first_loop()) played.first_loop = *first_loop() - *zero_;
    if (first_sync()) played.first_sync = *first_sync() - *zero_;
    for (const Controller& controller : real_.controllers()) {
      played.logs[controller.actor] = controller.log();
      played.exits.insert(played.exits.end(), controller.exits().begin(), controller.exits().end());
    }
    return played;
  }

  Context& context_;
  RealCluster& real_;
  EventPlayer events_;
  std::optional<AutoscalerStart> start_;
  const Controller* hpa_ = real_.controller(hpa::kActor);
  std::optional<Duration> zero_;  // on the steady clock
};

}  // namespace

Played play(const Scenario& scenario, const Catalog& catalog, FoundPrograms programs,
            const TemporaryFolder& folder, const PlayOptions& options) {
  const bool in_namespace = enter_network_namespace();
  options.report(
      in_namespace ? "starting the control plane, in a network namespace"
                   : "starting the control plane on loopback, since this system allows no network namespace");
  Loop loop(options.stop);
  Launcher launcher(loop, folder, std::move(programs), in_namespace);
  const ControlPlane plane(loop, launcher, scenario.cluster);
  options.report(fmt::format("setting the cluster up on Kubernetes {}", plane.release()));
  Context context(scenario, catalog, loop, plane);
  context.report = options.report;
  RealCluster real(context, launcher);
  return Player(context, real).play();
}

}  // namespace scalerace::recording
