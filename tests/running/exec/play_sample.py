"""Plays the program's side of a sample exchange, and says which of its questions were asked."""

import json
import sys


def without_times(value: object) -> object:
    if isinstance(value, list):
        return [without_times(item) for item in value]
    if isinstance(value, dict):
        return {key: without_times(item) for key, item in value.items() if key not in ("id", "at", "created")}
    return value


with open(sys.argv[1], encoding="utf-8") as sample:
    greeting, declaration, *rest = [json.loads(line) for line in sample]
assert json.loads(input()) == greeting
print(json.dumps(declaration), flush=True)

for line in sys.stdin:
    asked = json.loads(line)
    answer = None
    for question, reply in zip(rest[::2], rest[1::2]):
        # A later scalerace may send more fields.
        if question.keys() <= asked.keys() and without_times(question) == without_times(
            {key: asked[key] for key in question}
        ):
            answer = reply["answer"]
            print("played", asked["decision"], file=sys.stderr, flush=True)
    print(json.dumps({"id": asked["id"], "answer": answer}), flush=True)
