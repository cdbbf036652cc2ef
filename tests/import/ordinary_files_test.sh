#!/bin/bash
# Each reader gives the clean file's result however the file was saved, from a file and from a pipe.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

crlf() { sed 's/$/\r/'; }
mark() { printf '\xef\xbb\xbf' && cat; }
powershell() { printf '\xff\xfe' && crlf | iconv -f UTF-8 -t UTF-16LE; }
big_endian() { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE; }
packed_powershell() { powershell | gzip; }
document() { printf '# saved by hand\n---\n' && cat && printf '\n...\n# the end\n'; }
quoted() { sed -E 's/(: |^|,)([0-9.]+)$/\1"\2"/'; }
encodings=(crlf mark powershell big_endian)

# Each reads the path that it is given, and prints what does not depend on its name or its lines.
read_manifests() { "$SCALERACE" show -f "$1" --format json; }
read_logs() { "$SCALERACE" timeline "$1" --format json | jq '.start, .series, .unreadLines, [.entries[].message]'; }
read_series() {
  echo "workloads: [{name: w, load: {cpu: {file: ${1/#-//dev/stdin}}}}]" >series.yaml
  "$SCALERACE" show series.yaml --format json
}

# alike READER FILE WANTED SAVE...: the clean file's result holds WANTED.
alike() {
  local save
  "$1" "$2" >clean 2>err
  has clean "$3"
  for save in "${@:4}"; do
    "$save" <"$2" >"$save-$2"
    "$1" "$save-$2" >out 2>err || fail "$save-$2 is refused"
    same clean out
    "$1" - < <(cat "$save-$2") >out 2>err || fail "$save-$2 is refused from a pipe"
    same clean out
  done
}

cat >app.yaml <<'EOF'
kind: Deployment
metadata:
  name: web
  labels: &labels {app: web}  # used again
spec:
  replicas: 7
  template:
    metadata: {labels: *labels}
    spec: {containers: [{resources: {requests: {cpu: 250m}}}]}
EOF
alike read_manifests app.yaml 250m "${encodings[@]}" document quoted

printf 'time,cpu\n0s,0.25\n1m,1.5\n' >cpu.csv
alike read_series cpu.csv 1500m "${encodings[@]}" quoted
echo '{"data": {"result": [{"metric": {}, "values": [[1, "0.25"], [61, "1.5"]]}]}}' >cpu.json
alike read_series cpu.json 1500m "${encodings[@]}"

line='I0314 09:00:01.500000 1 a.go:1] Final scale-up plan: [{pool 1->4 (max: 6)}]'
echo "$line" >ca.log
jq -n --arg line "$line" '{events: [{timestamp: 1710406801500, message: $line}]}' >export.json
printf '@timestamp,@message\n2024-03-14 09:00:01.600,"%s"\n' "$line" >export.csv
for log in ca.log export.json export.csv; do
  alike read_logs "$log" nodeGroups.pool.target "${encodings[@]}" packed_powershell
done
cat >events.yaml <<'EOF'
apiVersion: v1
items:
- kind: Event
  count: 3
  involvedObject: {name: web}
  lastTimestamp: 2024-03-14T09:04:00Z
  message: 'New size: 4; reason: busy'
EOF
metadata_first() { echo 'metadata: {resourceVersion: ""}' && cat; }
alike read_logs events.yaml 'one of 3' "${encodings[@]}" document quoted metadata_first

# A dashboard's no-break spaces, as they are and as JSON escapes them.
no_break() { sed 's/scale-up plan/scale-up\xc2\xa0plan/'; }
escaped() { sed 's/scale-up plan/scale-up\\u00a0plan/'; }
alike read_logs export.json nodeGroups.pool.target no_break escaped
printf '{"log":"%s"}\n' "${line%%Final*}Other" "$line" >docker.log
alike read_logs docker.log nodeGroups.pool.target no_break escaped

# What jq, helm and cat print.
mkdir printed
object() { printf '{"kind": "Deployment", "metadata": {"name": "%s", "annotations": {"a": "\\ud83d\\ude80"}},
  "spec": {"replicas": 1, "replicas": %s, "template": {"spec": {"containers": [{}]}}}}\n' "$1" "$2"; }
{ object one 11 && object two 12; } >printed/a.jsonl
{ object three 13 && object four 14; } | jq -c . >printed/b.ndjson
cat mark-app.yaml <(sed 's/name: web/name: api/; s/replicas: 7/replicas: 8/' mark-app.yaml) >printed/c.yaml
exits 0 show -f printed
for replicas in 11 12 13 14 7 8; do has out "replicas: $replicas"; done
has err 'duplicate key; the last value is used'
has err a.jsonl:4
exits 2 show - <<<'{"seed": 1, "seed": 2}'
has err 'duplicate key'

# Prometheus' warnings are in each kind of report.
sed 's/^{/{"warnings": ["partial response"], /' cpu.json >partial.json
echo '{nodeGroups: [{name: g, max: 9, machineType: m5.large}],
  workloads: [{name: w, requests: {cpu: 1}, hpa: {maxReplicas: 4}, load: {cpu: {file: partial.json}}}]}' >partial.yaml
for format in text markdown json; do
  exits 0 test partial.yaml --format "$format" --junit "$format.xml"
  has out 'partial response'
done
has text.xml 'partial response'

# A rotated log, and the current one after it.
printf '%s\n' "$line" "${line/1->4/4->5}" "${line/1->4/5->6}" >three.log
then_plain() { local text && text=$(cat) && head -1 <<<"$text" | gzip && tail -n +2 <<<"$text"; }
padded_members() { while read -r one; do gzip <<<"$one" && head -c 20000 /dev/zero; done; }
alike read_logs three.log 'from 5 to 6' then_plain padded_members
exits 0 timeline - --format json < <(gzip <ca.log && echo 'not a log line')
has out '"unreadLines": 1'

# What is wrong with a file is named in any encoding, and a broken manifest in a folder is not passed over.
mkdir chart
printf 'kind: Deployment\nspec:\n  {{- if .Values.x }}\n  replicas: 1\n' | powershell >chart/web.yaml
exits 2 show -f app.yaml -f chart
has err 'web.yaml:3: an unrendered Go template'
exits 2 show -f - <chart/web.yaml
has err 'an unrendered Go template'

# Without a mark, nothing tells UTF-16 from other bytes.
iconv -t UTF-16LE <ca.log >bare
exits 2 timeline bare
has err 'nor UTF-16 with a byte-order mark'
exits 2 run - <<<'workloads: [{name: w, load: {cpu: {file: bare}}}]'
has err 'nor UTF-16 with a byte-order mark'
