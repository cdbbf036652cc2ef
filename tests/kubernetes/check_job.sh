#!/bin/bash
# Checks docs/samples/shards/job.yaml and gather.sh against a real API server and Job controller on loopback.
# There is no kubelet: this script runs each pod's command line itself, and serves its output as the pod's log.
#
#   SCALERACE=build/scalerace bash tests/kubernetes/check_job.sh
#
# Needs jq, openssl, python3, and conda-forge's etcd, kubernetes-server and kubernetes-client on the PATH.
set -euo pipefail

samples=$PWD/docs/samples
program=$(realpath "${SCALERACE:-build/scalerace}")
scratch=$(mktemp -d)
servers=()
finish() {
  local status=$?
  ((status == 0)) || tail -n 5 "$scratch"/*.log
  ((${#servers[@]} == 0)) || kill -s KILL "${servers[@]}" || true
  wait 2>/dev/null
  rm -rf "$scratch"
}
trap finish EXIT
cd "$scratch"
export KUBECONFIG=$scratch/kubeconfig KUBECACHEDIR=$scratch/cache

serve() {
  "$@" >"$1.log" 2>&1 &
  servers+=($!)
}
free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }
eventually() {
  for _ in {1..120}; do
    if "$@" >waiting.log 2>&1; then return; fi
    sleep 1
  done
  return 1
}

start_control_plane() {
  local store peer port token
  store=http://127.0.0.1:$(free_port) peer=http://127.0.0.1:$(free_port) port=$(free_port)
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  openssl genrsa -out accounts.key 2048 2>openssl.log
  serve etcd --data-dir etcd --listen-client-urls "$store" --advertise-client-urls "$store" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer"
  serve kube-apiserver --etcd-servers "$store" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --secure-port "$port" --cert-dir certs --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
    --token-auth-file tokens.csv --authorization-mode RBAC --service-account-issuer "https://127.0.0.1:$port" \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key
  {
    kubectl config set-cluster check --server "https://127.0.0.1:$port" --certificate-authority certs/apiserver.crt
    kubectl config set-credentials admin --token "$token"
    kubectl config set-context check --cluster check --user admin
    kubectl config use-context check
  } >/dev/null
  eventually kubectl get --raw /readyz
  serve kube-controller-manager --kubeconfig kubeconfig --controllers job,serviceaccount --secure-port 0 \
    --leader-elect=false
  eventually kubectl get serviceaccount default
}

# The words of a pod's command line, with $(VARIABLE) replaced from the field that its `env` names.
command_line() {
  kubectl get "$1" -o json | jq -r '. as $pod | .spec.containers[0]
    | (.env[] | select(.name == "JOB_COMPLETION_INDEX").valueFrom.fieldRef.fieldPath
       | capture("metadata\\.(?<kind>\\w+)\\[.(?<key>.*).\\]") | $pod.metadata[.kind][.key]) as $index
    | (.command + .args)[] | gsub("\\$\\(JOB_COMPLETION_INDEX\\)"; $index)'
}
all_pods_exist() { [[ $(kubectl get pods -o name | wc -l) == "$(kubectl get job scalerace -o jsonpath='{.spec.completions}')" ]]; }

start_control_plane
kubectl version
kubectl label namespace default pod-security.kubernetes.io/enforce=restricted
kubectl create configmap scalerace-scenarios --from-file "$samples/web.yaml"
kubectl apply --validate=strict --warnings-as-errors -f "$samples/shards/job.yaml"
eventually all_pods_exist

mkdir bin volume logs merged whole
ln -s "$program" bin/scalerace
PATH=$scratch/bin:$PATH
kubectl get configmap scalerace-scenarios -o jsonpath='{.data.web\.yaml}' | tee whole/web.yaml >volume/web.yaml
for pod in $(kubectl get pods -o name); do
  mapfile -t words < <(command_line "$pod")
  echo "$pod: ${words[*]}"
  (cd volume && "${words[@]}") >"logs/${pod#pod/}" 2>&1
  kubectl patch "$pod" --subresource status --type merge --patch '{"status": {"phase": "Succeeded"}}' >/dev/null
done
kubectl wait --for condition=Complete job/scalerace --timeout 2m
[[ $(ls volume) == web.yaml ]] # the real volume is read-only

real_kubectl=$(command -v kubectl)
cat >bin/kubectl <<EOF
#!/bin/sh
if [ "\$1" = logs ]; then cat "$scratch/logs/\$2"; else exec "$real_kubectl" "\$@"; fi
EOF
chmod +x bin/kubectl
# A verdict is exit 0 or 1.
(cd merged && bash "$samples/shards/gather.sh" scalerace && scalerace merge shard-*.json >report) || [[ $? == 1 ]]
(cd whole && "${words[@]:0:${#words[@]}-2}" >report) || [[ $? == 1 ]]
cmp whole/report merged/report
echo "The Job completed, and its merged shards equal the unsharded result."
