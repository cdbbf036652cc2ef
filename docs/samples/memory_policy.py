"""Lowers the count once for each machine, and remembers the names in memory."""

import json
import sys

sys.stdin.readline()  # the greeting
print(json.dumps({"version": 1, "decisions": ["removal"]}), flush=True)

counted: set[str] = set()
for line in sys.stdin:
    question = json.loads(line)
    new = {machine["name"] for machine in question["machines"]} - counted
    counted |= new
    replicas = max(question["replicas"] - len(new), 0)
    print(json.dumps({"id": question["id"], "answer": {"replicas": replicas}}), flush=True)
