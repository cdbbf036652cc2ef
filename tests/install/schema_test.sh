#!/usr/bin/env bash
# A real validator takes the schema, every scenario of the project and what `show` prints, and refuses typos.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
# Debian's packages serve its own Python, whichever is first on the PATH.
/usr/bin/python3 -c 'import jsonschema, yaml' || exit 77

exits 0 schema
mv out schema.json
exits 0 show "$root/tests/scenarios/format/every_field.yaml" --format json
mv out shown.json
exits 0 show -f deploy
mv out shown.yaml

/usr/bin/python3 - shown.{json,yaml} "$root"/scenarios/{examples,recordings}/*/*.yaml "$root"/docs/samples/found/*.yaml \
  "$root/tests/scenarios/format/every_field.yaml" <<'PYTHON'
import json, sys
import jsonschema, yaml

schema = json.load(open("schema.json"))
Validator = jsonschema.validators.validator_for(schema, default=None)
Validator.check_schema(schema)
validator = Validator(schema)

# Editors read YAML 1.2, in which a date is text.
class Loader(yaml.CSafeLoader):
    pass
Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)

def error_in(text):
    return jsonschema.exceptions.best_match(validator.iter_errors(yaml.load(text, Loader)))

problems = []
for path in sys.argv[1:]:
    if error := error_in(open(path)):
        problems.append(f"{path}: {list(error.absolute_path)}: {error.message[:200]}")
for typo in [
    "version: 2",
    "durations: 1m",
    "duration: soon",
    "nodeGroups: [{max: 1}]",
    "nodeGroups: [{name: a, max: 1, provider: gce}]",
    "nodeGroups: [{name: a, max: -1}]",
    "events: [{at: 1s, do: explode}]",
    "events: [{at: 1s, do: hang, workload: a}]",
    "checks: {flaping: false}",
]:
    if not error_in(typo):
        problems.append(f"accepted: {typo}")
print(f"{len(sys.argv) - 1} files")
sys.exit("\n".join(problems) or None)
PYTHON
