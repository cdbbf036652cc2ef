#!/usr/bin/env bash
# `record` on the real control plane in $PROGRAMS. `./dev record` runs this; the ordinary tests do not.
FENCE=shell-session bash tests/docs/console_test.sh docs/guides/real-programs.md || exit 1
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
mkdir tmp
export TMPDIR=$PWD/tmp

# is QUERY VALUE, of the JSON in `out`.
is() { [[ $(jq -c "$1" out) == "$2" ]] || fail "$1 is $(jq -c "$1" out), not $2"; }
values() { is "[.series[\"$1\"][][1]]" "$2"; }

# Each kind of metric reaches the real HPA, under a name that Kubernetes would refuse.
cat >metrics.yaml <<'END'
duration: 26s
hpa: {version: 1.34.3, firstSync: 1s, flags: {horizontal-pod-autoscaler-sync-period: 2s}}
workloads:
  - name: Queue_Worker
    startTime: 0s
    hpa:
      maxReplicas: 10
      metrics:
        - {type: External, external: {metric: {name: queue_length}, target: {type: AverageValue, averageValue: 10}}}
        - {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 10}}}
        - {type: Object, object: {metric: {name: hits}, target: {type: AverageValue, averageValue: 10}}}
    load: {external: {queue_length: [[0s, 10], [2s, 20]], rps: [[0s, 10], [6s, 40]], hits: [[0s, 1], [10s, 70]]}}
events: [{at: 10s, do: hang, component: hpa, for: 8s}]
END
exits 0 record metrics.yaml --programs "$PROGRAMS" --out recordings --format json
values workloads.Queue_Worker.replicas '[1,2,4,7]'
is '.series["workloads.Queue_Worker.replicas"][3][0] >= 18' true
is .model.matches true
exits 0 test recordings/metrics.yaml

# The stand-ins for kubelets and AWS, the proxy's faults, a restart, and a verdict.
cat >nodes.yaml <<'END'
duration: 26s
autoscaler: {version: 1.36.1, flags: {scan-interval: 1s}}
nodeGroups:
  - {name: a, provider: aws-asg, min: 2, max: 3, size: 2, node: {cpu: 2, memory: 4Gi}, asg: {min: 0, terminationPolicy: NewestInstance},
     createTime: 0s, bootTime: 3s, readyTime: 1s, deleteTime: 2s}
  - {name: other, provider: aws-asg, max: 1, node: {cpu: 1, memory: 1Gi}}
workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}, startTime: 1s}]
events:
  - {at: 2s, do: api-fault, client: autoscaler, mode: reject, resource: nodes, count: 1}
  - {at: 5s, do: api-fault, client: autoscaler, mode: throttle, resource: nodes, count: 1}
  - {at: 8s, do: api-fault, client: autoscaler, mode: lost-reply, resource: nodes, count: 1}
  - {at: 14s, do: restart, component: autoscaler, for: 1s}
END
exits 1 record nodes.yaml --programs "$PROGRAMS" --program cluster-autoscaler="$root/tests/recording/scripted_autoscaler.py" \
  --out recordings --format json
values nodeGroups.a.target '[2,3,1]'
values nodeGroups.a.readyNodes '[2,3,2,1]'
values workloads.web.readyPods '[2,3]'
is '.violationCounts' '{"wrong-node-removed":1,"below-min-size":1}'
is .model.matches false
[[ $(grep -o 'status [45].*' recordings/nodes/ca.log | head -n 3 | xargs) == 'status 500 status 429 status 504' ]] || fail 'the faults differ'

# A run whose stand-ins stall is void.
"$SCALERACE" record metrics.yaml --programs "$PROGRAMS" --out void >out 2>err &
until grep -q playing err || ! kill -0 $!; do sleep 0.1; done
kill -s STOP $!
sleep 2
kill -s CONT $!
if wait $!; then fail 'a stalled run passed'; fi
has err 'the recording is void'
[[ ! -e void && -z $(ls -A tmp) ]] || fail 'files are left'
! pgrep -f "$TMPDIR" || fail 'processes are left'
