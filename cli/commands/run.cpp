#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/output_file.h"
#include "reports/html/activity/recorder.h"
#include "reports/html/pages.h"
#include "reports/json/trace_writer.h"
#include "reports/results.h"

namespace scalerace::cli {
namespace {

class RunCommand : public Command {
 public:
  Usage usage() override {
    return {"run",
            "Run a scenario once: the verdict, its causes, metrics and assumptions",
            {"scalerace run double-scale-down --policy naive",
             "scalerace run cluster.yaml --set nodeGroups.z3.min=1 --seeds 100",
             "kubectl get nodes,deploy,ds,sts,hpa,pdb -A -o yaml | scalerace run -f - -f shoot.yaml"},
            {scenario_option(load_), manifests_option(load_), set_option(load_), policy_option(policies_),
             candidate_option(policies_), seed_option(seeds_),
             seeds_option(seeds_, "the scenario's seed alone"), format_option(format_), html_option(html_),
             text_option("--trace", "FILE", "Also write every record as JSON Lines", trace_),
             jobs_option(jobs_)}};
  }

  Exit run() override {
    const Subject subject(require_input(load_));
    const NamedPolicy policy = policies_.for_scenario(subject.scenario());
    policies_.require_used();
    std::optional<OutputFile> trace_file = open_output(trace_, kTraceOutput);
    std::optional<OutputFile> html_file = open_output(html_, kPageOutput);

    const Seeds seeds = seeds_.seeds().value_or(Seeds{subject.scenario().seed, 1});
    std::optional<Tally> tally;
    if (seeds.count > 1) tally = tally_seeds(subject, policy, seeds, batch_execution(jobs_));
    if (tally && tally->runs == 0) return Exit::kInterrupted;
    const uint64_t seed = tally ? tally->violating.first_or(seeds.first) : seeds.first;

    std::vector<Observer*> observers;
    std::optional<reports::TraceWriter> trace;
    if (trace_file) {
      observers.push_back(&trace.emplace(trace_file->stream(), subject.simulation().names(),
                                         subject.summary(), policy.name, seed));
    }
    std::optional<html::Recorder> recorder;
    if (html_file) observers.push_back(&recorder.emplace(subject.scenario(), subject.simulation().names()));
    SingleResult result = run_single(subject, policy, seed, observers);
    result.tally = std::move(tally);

    if (trace_file) trace_file->commit();
    if (html_file)
      html_file->commit(html::run_page(result, recorder->activity(), reports::document(result, true)));
    return report(result);
  }

 private:
  Exit report(const SingleResult& result) const {
    warn(result.scenario.warnings);
    if (format_ == Format::kJson) {
      print(reports::json(result));
    } else {
      print(reports::document(result, format_ == Format::kMarkdown), format_, result.scenario.warnings);
    }
    return result.run.judgement.violations.empty() ? Exit::kClean : Exit::kFound;
  }

  LoadRequest load_;
  SeedChoice seeds_;
  Format format_ = Format::kText;
  std::optional<std::string> html_;
  std::optional<std::string> trace_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_run() { return std::make_unique<RunCommand>(); }

}  // namespace scalerace::cli
