"""Runs a batch on two Ray nodes, and loses a worker and then a node. It must have namespaces of its own.

The nodes cannot see the task's folder, so whatever they judge was shipped to them.
"""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from tests.support.rollouts import COMMAND, children_of, has_lines, wait_until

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
    command = [*COMMAND, "batch", task / "jobs", "-o", out, f"--ray={ADDRESS}", "--traces", task / "traces"]
    with subprocess.Popen(command) as batch:

        def kill_a_busy_worker() -> bool:
            workers = children_of(raylet, "^ray::judge_parcel")
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            return bool(workers)

        wait_until(has_lines(out, 20), batch)
        wait_until(kill_a_busy_worker, batch)
        wait_until(lambda: children_of(raylet, "^ray::judge_parcel"), batch)
        os.kill(raylet, signal.SIGKILL)
        assert not children_of(batch.pid, "ira_dsl.training.processes"), "a job was judged off the cluster"
    sys.exit(batch.returncode)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
