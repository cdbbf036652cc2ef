#!/bin/bash
# Upgrades, lost nodes and the workloads' own metrics, through each command.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

dead=$root/tests/cases/dead-node/scenario.yaml
upgrade=$root/tests/cases/eks-upgrade/scenario.yaml
zones=$root/tests/cases/three-zones/scenario.yaml
blocked=(--set 'workloads.web.pdb={maxUnavailable: 0}')

exits 0 run "$dead"
has out 'No pod served web for '
exits 0 run "$dead" --format json
has out '"workloads.web.downSeconds"'
exits 0 explain "$dead" --pod web --at 5m10s
has out 'of which 1 cannot serve'

# A requirement on one workload, also through shards.
boots=(sweep "$dead" --seeds 2 --vary 'nodeGroups.g.bootTime=5m,30s' --require 'workloads.web.downSeconds < 3m')
exits 0 "${boots[@]}" --format csv
has out 'workloads.web.downSecondsMax'
matches out '^5m,.*,false,(true|false),false$'
mv out whole
for shard in 0 1; do
  exits 0 "${boots[@]}" --shard "$shard/2"
  mv out "shard-$shard.json"
done
exits 0 merge shard-0.json shard-1.json --format csv
same out whole
exits 2 sweep "$dead" --vary nodeGroups.g.max=1,2 --require 'workloads.wbe.downSeconds < 3m'
has err 'no workload is called'
exits 2 sweep "$dead" --vary nodeGroups.g.max=1,2 --require 'workloads.web.evictions < 3'
has err 'A workload has'
exits 2 sweep "$upgrade" --vary nodeGroups.apps.max=11,12 --require 'workloads.web.overloadSeconds < 3'
has err 'no CPU or memory load'

expecting() { sed "s/metrics: .*/metrics: {$1}}}/" "$dead" >case.yaml; }
expecting 'workloads.web.downSeconds: "< 1m"'
exits 1 test case.yaml
has out 'workloads.web.downSeconds was '
expecting 'workloads.db.downSeconds: "< 1m"'
exits 2 test case.yaml

# With one replica, web is down when its node is interrupted. Its own allowance answers for its part of the sum.
mkdir base head
cp "$root/tests/cases/spot-interruption/cluster.yaml" base
sed 's/replicas: 6/replicas: 1/' base/cluster.yaml >head/cluster.yaml
printf 'duration: 20m\nevents:\n' >spot.yaml
printf -- '- {at: %s, do: interrupt, nodeGroup: apps, count: 1, notice: 0s}\n' 5m 10m 15m >>spot.yaml
compared=(diff spot.yaml --base base --head head --seeds 1 --no-drills)
exits 1 "${compared[@]}"
matches out 'downSeconds .* worse'
exits 1 "${compared[@]}" --allow workloads.web.downSeconds=+10s
matches out 'workloads.web.downSeconds .* worse'
exits 0 "${compared[@]}" --allow workloads.web.downSeconds=+10m
exits 2 "${compared[@]}" --allow workloads.db.downSeconds=+10m

# A failed upgrade is told, explained, and fails a case that expects no trouble.
exits 1 run "$upgrade" "${blocked[@]}" --html page.html
has out 'PodEvictionFailure'
has page.html 'began to drain'
exits 0 explain "$upgrade" "${blocked[@]}" --node apps --at 10m
has out 'being drained by EKS'
has out 'the disruption budget of web blocks the drain'
cat >short.yaml <<END
duration: 30m
manifests: [$root/tests/cases/eks-upgrade/cluster.yaml]
events: [{at: 1m, do: cloud-fault, nodeGroup: apps, mode: silent-shortage}, {at: 2m, do: rollout, nodeGroup: apps}]
cases: [{name: it works, expect: {metrics: {downSeconds: 0}}}]
END
exits 1 test short.yaml
has out 'NodeCreationFailure'

exits 0 explain "$zones" --set 'events=[{at: 5m, do: zone-outage, zone: eu-west-1b}]' --pod db --at 15m
has out 'only in zone eu-west-1b, which is down'
exits 0 explain "$root/tests/cases/volumes-and-lost-nodes/scenario.yaml" --pod queue --at 10m
has out 'whose volume is still attached to the lost node'
exits 2 run "$zones" --set 'events=[{at: 5m, do: zone-outage, zone: eu-west-1d}]'
has err 'no node group is in zone'
exits 2 run "$dead" --set 'events=[{at: 5m, do: rollout, nodeGroup: g, force: true}]'
has err 'only to the upgrade of a managed group'
exits 2 run "$dead" --set nodeGroups.g.cloud=gce --set 'events=[{at: 5m, do: rollout, nodeGroup: g}]'
has err 'is not modelled'

mkdir programs
for case in eks-upgrade spot-interruption; do
  exits 2 record "$root/tests/cases/$case/scenario.yaml" --programs programs --out recorded
  has err 'nothing stands in for that'
done
