"""Asks for one node more in each scale-up, and keeps one unneeded node in each group, so that the next pods need not wait."""

import json
import sys

SPARE = 1

sys.stdin.readline()  # the greeting
print(json.dumps({"version": 1, "decisions": ["scaleUp", "scaleDown"], "stateless": True}), flush=True)

for line in sys.stdin:
    question = json.loads(line)
    answer: object = None
    if question["decision"] == "scaleUp":
        answer = min(question["nodes"] + SPARE, question["max"] - question["target"])
    elif question["reason"] == "unneeded":
        emptiest_first = sorted(question["nodes"], key=lambda node: int(node["pods"]))
        answer = [node["name"] for node in emptiest_first[SPARE:]]
    print(json.dumps({"id": question["id"], "answer": answer}), flush=True)
