#!/usr/bin/python3
"""Stands for the autoscaler in real_programs.sh: it makes fixed calls to AWS, and logs how the API answers."""

import datetime
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request


def log(message: str) -> None:
    print(f"I{datetime.datetime.now():%m%d %H:%M:%S.%f} 1 main.go:1] {message}", flush=True)


def aws(action: str, **fields: str) -> str:
    form = urllib.parse.urlencode({"Action": action, **fields}).encode()
    with urllib.request.urlopen(os.environ["AWS_ENDPOINT_URL"], form) as response:
        return str(response.read().decode())


def patch_node(server: str) -> int:
    body = json.dumps({"metadata": {"annotations": {"at": str(time.time())}}}).encode()
    headers = {"Content-Type": "application/merge-patch+json"}
    try:
        with urllib.request.urlopen(urllib.request.Request(f"{server}/api/v1/nodes/a-m2", body, headers, method="PATCH")):
            return 200
    except urllib.error.HTTPError as error:
        return error.code


def main() -> None:
    flags = dict(word.partition("=")[::2] for word in sys.argv[1:])
    with open(flags["--kubeconfig"], encoding="utf-8") as file:
        server = json.load(file)["clusters"][0]["cluster"]["server"]
    os.environ["no_proxy"] = "127.0.0.1"  # as Go has it
    described = aws("DescribeAutoScalingGroups", **{"AutoScalingGroupNames.member.1": "a"})
    assert described.count("<DesiredCapacity>") == 1 and "hostname" not in described
    is_first_life = "<DesiredCapacity>2<" in described
    log("Cluster Autoscaler 1.36.1")
    log("Start refreshing cloud provider node instances cache")
    for loop in range(1000):
        time.sleep(1)
        log("Starting main loop")
        log(f"status {patch_node(server)}")
        if is_first_life and loop == 1:
            aws("SetDesiredCapacity", AutoScalingGroupName="a", DesiredCapacity="3")
        if not is_first_life and loop == 1:
            aws("SetDesiredCapacity", AutoScalingGroupName="a", DesiredCapacity="1")


main()
