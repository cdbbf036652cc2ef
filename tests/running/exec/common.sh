# shellcheck shell=bash
# What the tests of `exec:` policies share.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
cp "$root"/tests/running/exec/{always.sh,every-decision.yaml} "$root/docs/samples/ledger_policy.py" .

# always DECISION ANSWER [FIELDS]: the policy that gives one answer to every such question.
always() { echo "exec:sh always.sh '\"$1\"' '$2' '${3:-}'"; }
