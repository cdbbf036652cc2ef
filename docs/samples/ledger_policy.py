"""A policy that fixes the double scale-down: a machine lowers the count once.

scalerace run double-scale-down --policy 'exec:python3 ledger_policy.py'
"""

import json
import sys
from typing import TypedDict

DECLARATION = {
    "version": 1,
    "decisions": ["removal"],
    # The names go into the MachineDeployment, where they survive lost replies and restarts.
    "removalProtocol": {
        "ledger": True,
        "liveReads": True,
        "keepUntilGone": True,
        "removeRecorded": True,
        "recordOwnRemovals": True,
        "liftStrayTaints": True,
    },
}


class Machine(TypedDict):
    name: str


class Removal(TypedDict):
    id: int
    replicas: int
    min: int
    recorded: list[str]
    machines: list[Machine]


def answer(question: Removal) -> dict[str, object]:
    names = [machine["name"] for machine in question["machines"]]
    new = [name for name in names if name not in question["recorded"]]
    record = new[: max(0, question["replicas"] - question["min"])]
    return {"replicas": question["replicas"] - len(record), "record": record}


def main() -> None:
    sys.stdin.readline()  # the greeting
    print(json.dumps(DECLARATION), flush=True)
    for line in sys.stdin:
        question: Removal = json.loads(line)
        print(json.dumps({"id": question["id"], "answer": answer(question)}), flush=True)


if __name__ == "__main__":
    main()
