#include "cli/report.h"
#include "reports/html/activity/recorder.h"
#include "reports/html/pages.h"
#include "reports/json/trace_writer.h"

namespace scalerace::cli {
namespace {

Exit run_once(const Arguments& given, const std::optional<std::string>& trace_path) {
  const Subject subject(given.input());
  const NamedPolicy policy = given.only_policy(subject.scenario());
  std::optional<OutputFile> trace_file = open_output(trace_path, kTraceOutput);
  std::optional<OutputFile> html_file = open_output(given.html, kPageOutput);

  const Seeds seeds = given.seeds().value_or(Seeds{subject.scenario().seed, 1});
  std::optional<Tally> tally;
  if (seeds.count > 1) tally = tally_seeds(subject, policy, seeds, batch_execution(given));
  if (tally && tally->runs == 0) return Exit::kInterrupted;
  const uint64_t seed = tally ? tally->violating.first_or(seeds.first) : seeds.first;

  std::vector<Observer*> observers;
  std::optional<reports::TraceWriter> trace;
  if (trace_file) {
    observers.push_back(&trace.emplace(trace_file->stream(), subject.simulation().names(), subject.summary(),
                                       policy.name, seed));
  }
  std::optional<html::Recorder> recorder;
  if (html_file) observers.push_back(&recorder.emplace(subject.scenario(), subject.simulation().names()));
  SingleResult result = run_single(subject, policy, seed, observers);
  result.tally = std::move(tally);

  if (trace_file) trace_file->commit();
  if (html_file)
    html_file->commit(html::run_page(result, recorder->activity(), reports::document(result, true)));
  print_result(result, given.format, result.scenario.warnings, given.format == Format::kMarkdown);
  return result.run.judgement.violations.empty() ? Exit::kClean : Exit::kFound;
}

}  // namespace

Command make_run(Arguments& given) {
  const auto trace_path = std::make_shared<std::optional<std::string>>();
  return {"run",
          "Run a scenario once: the verdict, its causes, metrics and assumptions",
          {"scalerace run double-scale-down --policy naive",
           "scalerace run cluster.yaml --set nodeGroups.z3.min=1 --seeds 100",
           "kubectl get nodes,deploy,ds,sts,hpa,pdb -A -o yaml | scalerace run -f - -f shoot.yaml"},
          {scenario_option(given), manifests_option(given), set_option(given), policy_option(given),
           candidate_option(given), seed_option(given), seeds_option(given, "the scenario's seed alone"),
           format_option(given), html_option(given),
           text_option("--trace", "FILE", "Also write every record as JSON Lines", *trace_path),
           jobs_option(given)},
          [&given, trace_path] { return run_once(given, *trace_path); }};
}

}  // namespace scalerace::cli
