"""Runs a batch on two Ray nodes, and loses a worker and then a node. It must have namespaces of its own.

The nodes cannot see the task's folder, so whatever they judge was shipped to them.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from itertools import takewhile
from pathlib import Path

from tests.support.rollouts import COMMAND, children_of, has_lines
from tests.support.waiting import wait_until

RAY = [sys.executable, "-m", "ray.scripts.scripts"]
ADDRESS = "127.0.0.1:6379"


def start_node(hidden: Path, *options: str) -> subprocess.Popen:
    hiding = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', hidden]
    sizes = ["--num-cpus=1", "--object-store-memory=100000000", "--node-ip-address=127.0.0.1"]
    command = [*hiding, *RAY, "start", "--block", "--disable-usage-stats", *sizes, *options]
    node = subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONUNBUFFERED": "1"}
    )
    assert any("Ray runtime started" in line for line in node.stdout)
    return node


def main(task: Path, temporary: Path) -> None:
    assert [name for _, name in socket.if_nameindex() if not name.endswith("0")] == ["lo"]
    subprocess.run([*RAY, "get-auth-token", "--generate"], check=True, stdout=subprocess.DEVNULL)
    start_node(task, "--head", "--include-dashboard=false", f"--temp-dir={temporary}")
    second = start_node(task, f"--address={ADDRESS}")
    [raylet] = children_of(second.pid, "raylet/raylet")
    out = task / "on-ray"
    command = [*COMMAND, "batch", "/dev/stdin", "-o", out, f"--ray={ADDRESS}", "--traces", task / "traces"]
    lost, fed = threading.Event(), []
    with subprocess.Popen(command, cwd=task, stdin=subprocess.PIPE, bufsize=0, pipesize=4096) as batch:

        def feed() -> None:
            """Jobs keep coming until the losses are over, so the batch cannot end before them."""
            with open(task / "jobs", "rb") as lines, batch.stdin:
                for line in takewhile(lambda _: not lost.is_set(), lines):
                    fed.append(batch.stdin.write(line))

        (feeder := threading.Thread(target=feed, daemon=True)).start()

        def kill_a_busy_worker() -> bool:
            workers = children_of(raylet, "^ray::judge_parcel")
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            return bool(workers)

        wait_until(has_lines(out, 20), "20 results", process=batch)
        wait_until(kill_a_busy_worker, "a busy worker", process=batch)
        wait_until(lambda: children_of(raylet, "^ray::judge_parcel"), "another worker", process=batch)
        os.kill(raylet, signal.SIGKILL)
        lost.set()
        assert not children_of(batch.pid, "ira_dsl.training.processes"), "a job was judged off the cluster"
        feeder.join()
    assert out.read_bytes().count(b"\n") == len(fed), "a job was lost"
    sys.exit(batch.returncode)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
