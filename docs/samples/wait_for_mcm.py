"""Removes no more machines until MCM has acted on the last change."""

import json
import sys

sys.stdin.readline()  # the greeting
print(json.dumps({"version": 1, "decisions": ["scaleDown"], "stateless": True}), flush=True)

for line in sys.stdin:
    question = json.loads(line)
    status = question["status"]
    # An ASG has no generations, so both are None.
    seen = status.get("observedGeneration") == status.get("generation")
    caught_up = seen and status["replicas"] <= question["target"]
    answer = [node["name"] for node in question["nodes"] if caught_up and not node["marked"]]
    print(json.dumps({"id": question["id"], "answer": answer}), flush=True)
