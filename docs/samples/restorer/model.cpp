// The smallest controller. Like a GitOps tool, it writes the replicas from the manifests back now and then.
#include "models/common/model.h"

#include "input/fields/simple_bindings.h"
#include "models/api/client.h"
#include "models/common/world.h"
#include "trace/narration.h"

namespace scalerace::restorer {
namespace {

constexpr ActorInfo kActor{"restorer", "the restorer", Role::kPodScaler};

struct Settings {
  std::optional<Duration> period;
};

struct DriftFound {
  static constexpr std::string_view kName = "drift-found";
  WorkloadId workload;

  void fields(auto&& f) const { f("workload", workload); }
};

std::string describe(const DriftFound& drift, const Narration& narration) {
  return "found that the replicas of " + narration.name(drift.workload) + " differ from its manifest";
}

Weight weigh(const DriftFound& /*drift*/, const Record& /*record*/) { return Weight::kKeyStep; }

class Restorer final : public api::Controller {
 public:
  Restorer(api::Program& program, World& world)
      : program_(program), world_(world), client_(program, "scales", {}) {
    program.process.spawn(loop());
  }

 private:
  Task<> loop() {
    for (;;) {
      co_await program_.process.sleep(world_.spec.settings.get<Settings>().period.value());
      for (size_t index = 0; index < world_.spec.workloads.size(); ++index)
        co_await restore(WorkloadId::at(index));
    }
  }

  // The effect of a request runs at the server, after the request's delay and faults.
  Task<> restore(WorkloadId workload) {
    cluster::Workloads* workloads = &world_.cluster.workloads;
    const int wanted = world_.spec.workloads[workload.index()].replicas;
    const auto read = [=](cluster::Scale& scale) {
      scale = workloads->scale(workload);
      return Status::kOk;
    };
    const api::Reply<cluster::Scale> seen =
        co_await client_.request<cluster::Scale>({Resource::kDeployments, Method::kGet, {}, workload}, read);
    if (!seen.ok() || seen.object.replicas == wanted) co_return;

    const RecordId decision = program_.emit(DriftFound{workload}, {seen.object.cause});
    const auto write = [=] {
      workloads->set_replicas(workload, wanted, {kActor, {decision}});
      return Status::kOk;
    };
    co_await client_.command({Resource::kDeployments, Method::kUpdate, {}, workload}, write);
  }

  api::Program& program_;
  World& world_;
  api::Client client_;
};

class RestorerModel final : public Model {
 public:
  std::string_view name() const override { return "restorer"; }
  std::vector<Actor> components() const override { return {kActor}; }
  bool in_use(const ClusterSpec& spec) const override { return spec.settings.get<Settings>().period > 0s; }

  void install(World& world) const override {
    world.add_process(kActor,
                      [&](api::Program& program) { return std::make_unique<Restorer>(program, world); });
  }

  fields::Fields fields(ClusterSpec& spec) const override {
    using namespace fields;
    Settings& own = spec.settings.edit<Settings>();
    return {{name(), map_of({{"period", optional(own.period, duration), "How often it compares."}}),
             "Writes each workload's replicas back."}};
  }
};

}  // namespace

const Model& model() {
  static const RestorerModel instance;
  return instance;
}

}  // namespace scalerace::restorer
