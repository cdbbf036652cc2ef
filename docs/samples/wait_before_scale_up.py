"""Adds no node until a pod has waited for a minute, so that a short spike costs nothing."""

import json
import sys

WAIT_SECONDS = 60

sys.stdin.readline()  # the greeting
print(json.dumps({"version": 1, "decisions": ["scaleUp"], "stateless": True}), flush=True)

for line in sys.stdin:
    question = json.loads(line)
    # A scale-up without pods only reaches the group's minimum.
    too_soon = question["pods"] > 0 and question["oldestPending"] < WAIT_SECONDS
    print(json.dumps({"id": question["id"], "answer": 0 if too_soon else None}), flush=True)
