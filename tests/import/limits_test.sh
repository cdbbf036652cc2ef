#!/bin/bash
# Past each limit of manifests, series and logs, the refusal names it. Each line of output is its CPU time.
# shellcheck source=tests/cli/refusals.sh
source tests/cli/refusals.sh

# numbered COUNT TEXT: a line for each number, which stands for every `#`.
numbered() { seq "$1" | awk -v text="$2" 'BEGIN { parts = split(text, part, "#") }
  { line = part[1]; for (i = 2; i <= parts; ++i) line = line $0 part[i]; print line }'; }

# ---- Manifests ----

mkdir many
(cd many && numbered 100001 '#.yaml' | xargs touch)
refuses 'files and folders: 100001 is above the limit of 100000' show -f many
refuses 'files and folders: 100001 is above the limit of 100000' timeline many

truncate -s 2049M huge.yaml
refuses 'above the limit of 2048 MiB' show -f huge.yaml

# refuses_list MESSAGE COUNT ITEM
refuses_list() {
  { echo 'items:' && numbered "$2" "- $3"; } >list.yaml
  refuses "$1" show -f - < <(cat list.yaml)
}
refuses_list 'Deployment objects: 50001 is above the limit of 50000' 60000 '{kind: Deployment, metadata: {name: w#}}'
refuses_list 'Node objects: 100001 is above the limit of 100000' 110000 '{kind: Node, metadata: {name: n#}}'
refuses_list 'Job objects: 500001 is above the limit of 500000' 500001 '{kind: Job, metadata: {name: j#}}'
refuses_list 'is above the limit of 10000000' 1100 "{metadata: {}, a: [$(repeat 9999 0,)]}"
has err 'values that affect scaling'
refuses_list 'values in one document' 400 "&a# {kind: Foo, spec: [$(repeat 9999 0,)]}"

# ---- Series ----

echo 'workloads: [{name: w, load: {cpu: {file: data, select: a}}}]' >series.yaml
# refuses_series MESSAGE: the file is on standard input.
refuses_series() {
  cat >data
  refuses "$1" run series.yaml
}
refuses 'above the limit of 256 MiB' run series.yaml --set workloads.w.load.cpu.file=/dev/zero
repeat 2000000 1 | refuses_series 'bytes in one row'
head -n 10000001 < <(yes 1,1) | refuses_series 'samples in one file: 10000001 is above the limit of 10000000'
{ printf '[{"values": [' && repeat 10000001 '[1,1],' && echo ']}]'; } | refuses_series 'samples in one file'
numbered 200001 's#,1,1' | refuses_series 'series in one file: 200001 is above the limit of 200000'
echo "$(repeat 100000 x),1$(repeat 1000 ,1)" | refuses_series "bytes of the series' names"

# refuses_thrice MESSAGE: three files like standard input.
refuses_thrice() {
  tee data data-2 >data-3
  refuses "$1" run series.yaml --set 'workloads.w.load.external={b: {file: data-2}, c: {file: data-3}}'
}
numbered 7000 "#$(repeat 1000 ,1)" | refuses_thrice 'samples in all series files: 20001000 is above the limit of 20000000'
numbered 140000 's#,1,1' | refuses_thrice 'series in all series files: 420000 is above the limit of 400000'

# ---- Logs ----

gap='the text without a log entry is above the limit of'
refuses "$gap 64 MiB" timeline - </dev/zero
refuses "$gap 1000000 lines" timeline - < <(yes)
head -c 70M /dev/zero | gzip >bomb.gz
refuses "$gap 64 MiB" timeline bomb.gz
head -c 70M < <(yes '') | gzip >bomb.gz
refuses "$gap 1000000 lines" timeline bomb.gz
refuses "$gap 64 MiB" timeline - < <(printf '{"events": ["' && tr '\0' x </dev/zero)
refuses "$gap 1000000 lines" timeline - < <(printf 'time,line\n1,"' && yes)

klog='I0314 09:00:01.000000 1 a.go:1]'
entry="$klog Setting asg a size to 1"
exits 0 timeline - < <(seq 1000000 && echo "$entry")
refuses "$gap 1000000 lines" timeline - < <(seq 1000001 && echo "$entry")
refuses 'the JSON is nested above the limit of 100' timeline - < <(repeat 101 '[')
refuses 'the JSON is nested above the limit of 100' timeline - < <(repeat 101 '{"a":' && echo)

# After the first entry, a gap is only unread.
exits 0 timeline - --format json < <(echo "$entry" && seq 1200000 && head -c 70M /dev/zero && echo && echo "${entry%1}2")
has out '"unreadLines": 1200001'
exits 0 timeline - --format json < <(printf '[{"message": "%s"}, "' "$entry" && head -c 70M /dev/zero | tr '\0' x)
has out 'passes the limit of 64 MiB without an entry'

refuses 'not repeats: 1000001 is above the limit of 1000000' timeline - < <(yes "$klog Setting asg a size to 1")
refuses 'bytes of names in lines about scaling' timeline - < <(numbered 9999 "$klog Failed to scale up: #$(repeat 60000 x)")
refuses 'node groups in the logs: 5001' timeline - < <(numbered 5001 "$klog Setting asg g# size to 1")
refuses 'workloads in the logs: 50001' timeline - < <(numbered 50001 '1s Normal Rescale hpa/w# New size: 1; reason: x')
refuses 'days that the logs span' timeline - < <(numbered 3 '202#-01-01T00:00:00Z Setting asg a size to #')

# In a folder, such a file is only left out. A link back to the folder is no loop.
mkdir logs
mv bomb.gz logs
ln -s . logs/loop
echo "$klog Setting asg a size to 1" >logs/ca.log
exits 0 timeline logs
has out 'bomb.gz is not a log'
