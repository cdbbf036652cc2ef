#!/bin/bash
# Runs the script of action.yml as a runner would, with a `gh` that keeps the comments in a file.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

mkdir bin temp origin
cat >bin/gh <<'END'
#!/bin/bash
set -euo pipefail
[[ $GH_HOST == git.example.com && $GH_ENTERPRISE_TOKEN == writer ]] || exit 1
change() { jq --slurpfile sent "${*: -1}" "$1" "$COMMENTS" >"$COMMENTS.new" && mv "$COMMENTS.new" "$COMMENTS"; }
case $* in
  'api --paginate repos/team/shop/issues/7/comments') jq '.[:1], .[1:]' "$COMMENTS" ;;
  'api --method POST repos/team/shop/issues/7/comments --input '*)
    change '. + [{id: length, user: {type: "Bot"}, body: $sent[0].body}]' "$5" "$6" ;;
  'api --method PATCH repos/team/shop/issues/comments/'*) change ".[${4##*/}].body = \$sent[0].body" "$6" ;;
  *) exit 1 ;;
esac
END
chmod +x bin/gh
echo '[]' >comments.json
export PATH=$scratch/bin:$PATH COMMENTS=$scratch/comments.json GH_TOKEN=writer RUNNER_TEMP=$scratch/temp \
  GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=$scratch/event.json GITHUB_OUTPUT=$scratch/outputs \
  GITHUB_STEP_SUMMARY=$scratch/summary GITHUB_REPOSITORY=team/shop GITHUB_JOB=gate \
  GITHUB_SERVER_URL=https://git.example.com GITHUB_WORKFLOW=Gate MATRIX=null \
  INPUT_PATH=deploy INPUT_BASE='' INPUT_PLAN='' INPUT_ARGUMENTS=--seeds=1 INPUT_COMMENT=true INPUT_PROGRAM=$SCALERACE \
  GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com \
  GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com

# gate CODE
gate() {
  local status=0
  rm -f outputs summary
  (cd checkout && bash "$root/action/gate.sh") >out 2>err || status=$?
  [[ $status == "$1" ]] || fail "the action exited with $status, not $1"
}
comments() { jq -e "$1" comments.json >/dev/null || fail "the comments are not: $1"; }
origin() { git -C origin "$@"; }

# After the pull request's base.sha, somebody else's harmful change reaches main.
cp -R deploy origin
origin init -qb main && origin add . && origin commit -qm first
old_base=$(origin rev-parse HEAD)
sed -i 's/minimum: 2/minimum: 12/' origin/deploy/shoot.yaml
origin commit -qam dearer

# pull_request SED_SCRIPT: leaves the shallow clone of its merge commit that actions/checkout makes.
pull_request() {
  origin checkout -qB change "$old_base"
  sed -i "$1" origin/deploy/web.yaml
  origin commit -qam change
  jq -n --arg base "$old_base" --arg head "$(origin rev-parse HEAD)" \
    '{pull_request: {number: 7, base: {sha: $base}, head: {sha: $head}}}' >event.json
  origin checkout -qB merged main && origin merge -q --no-ff --no-edit change
  rm -rf checkout
  git clone -q --depth=1 "file://$scratch/origin" checkout
}

pull_request 's/maxReplicas: 40/maxReplicas: 6/'
gate 1
matches out '^::error file=deploy/web.yaml,line=26,title=Worse::'
has outputs exit-code=1
has summary 'Worse: web is overloaded'
comments 'length == 1 and (.[0].body | contains("web is overloaded"))'
[[ -z $(git -C checkout status --porcelain) ]] || fail 'the base was left in the checkout'

# The next push updates the comment, and not a person's copy of it.
jq '[.[0] | (.user.type = "User"), (.id = 1)]' comments.json >copied.json && mv copied.json comments.json
pull_request 's/web:1/web:2/'
gate 0
comments 'length == 2 and (.[0].body | contains("Worse")) and (.[1].body | contains("Nothing is worse"))'

# A fork's token cannot comment, which does not change the verdict.
GH_TOKEN=reader gate 0
has out '::warning title=scalerace::The comment could not be written'

# An error is the report, and its text is no command to the runner.
pull_request 's/maxReplicas: 40/maxReplicas: many/'
gate 2
comments '.[1].body | contains("could not be judged") and contains("deploy/web.yaml:26")'
matches out '^::stop-commands::'

# A long report is cut between characters.
printf '#!/bin/bash\nfor _ in {1..3000}; do echo üüüüüüüüüüüüüüüüüüüü; done\n' >bin/wordy
chmod +x bin/wordy
INPUT_PROGRAM=wordy gate 0
comments '.[1].body | utf8bytelength < 65536 and length > 30000 and endswith("has the rest.")'

# Each job of a matrix has its own comment.
MATRIX='{"overlay": "prod"}' INPUT_PROGRAM=wordy gate 0
comments 'length == 3'

git -C checkout commit -q --allow-empty -m 'not the merge commit'
gate 2
has out "is not the pull request's merge commit"
echo '{}' >event.json
GITHUB_EVENT_NAME=push gate 0
has out 'nothing is compared'

# The cache key follows the source, and not its tests.
mkdir -p source/action source/tests
cp "$root/action/build.sh" source/action
key() { GITHUB_OUTPUT=/dev/stdout bash source/action/build.sh key | cat; }
first=$(key)
touch source/tests/new.cpp
[[ $first == key=scalerace-* && $(key) == "$first" ]] || fail 'a test changed the key'
touch source/new.cpp
[[ $(key) != "$first" ]] || fail 'the source did not change the key'
