#include "tests/bench/own_formats.h"

#include "analysis/sweep.h"
#include "reports/json/shards.h"
#include "sim/random.h"

namespace scalerace::bench {

void write_sweep_shard(std::ostream& out, int settings) {
  SweepResult result{.seeds = {1, 10}, .axes = {{"nodeGroups.pool.max", {}}}};
  Random random(1);
  for (int setting = 0; setting < settings; ++setting) {
    result.axes[0].values.push_back(std::to_string(setting));
    result.points.push_back({{std::to_string(setting)}, "stock", {}});
    for (int seed = 0; seed < result.seeds.count; ++seed) {
      RunResult run;
      for (std::optional<double>& metric : run.judgement.metrics.values)
        metric = static_cast<double>(random.below(1'000'000)) / 1e3;
      result.points.back().tally.add(run);
    }
  }
  out << reports::shard_text({"sweep", {}, "job"}, result);
}

void write_questions(std::ostream& out, int questions) {
  out << "duration: " << questions << R"(s
autoscaler: {flags: {scan-interval: 1s}}
nodeGroups: [{name: pool, provider: aws-asg, min: 1, max: 1, node: {cpu: 2, memory: 8Gi}}]
)";
}

std::string answering_policy() {
  return R"(exec:read -r _; echo '{"version": 1, "decisions": ["upcoming"]}'; id=0
while read -r _; do echo "{\"id\": $((id += 1)), \"answer\": 0}"; done)";
}

}  // namespace scalerace::bench
