"""Runs one batch on one core and on two, and prints its time and its memory as it goes. Linux only.

    python -m benchmarks.batch_scaling [--jobs 10000]

The jobs are the final states of `examples/calc-pad-ids` in turn. Each is read afresh and leaves a trace.
"""

import json
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from tests.support.requirements import PROJECT
from tests.support.rollouts import COMMAND, write_lines

TASK = PROJECT / "examples/calc-pad-ids"
SHARES = (0.1, 0.5, 0.9)


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: list[float]
    """Resident in all the batch's processes, when each of `SHARES` of the jobs was done."""


def resident_megabytes(process: int) -> float:
    with suppress(OSError):
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
        return pages * resource.getpagesize() / 2**20 + sum(map(resident_megabytes, children))
    return 0


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_on(cores: list[int], jobs: Path, total: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        (results := Path(folder, "results.jsonl")).touch()
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        command = [*pinned, *COMMAND, "batch", jobs, "-o", results, "--traces", folder]
        started, spent, done, megabytes = time.perf_counter(), processor_seconds(), 0, []
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as batch, results.open("rb") as lines:
            while batch.poll() is None:
                time.sleep(0.1)
                done += lines.read().count(b"\n")
                if len(megabytes) < len(SHARES) and done >= total * SHARES[len(megabytes)]:
                    megabytes.append(resident_megabytes(batch.pid))
        run = Run(time.perf_counter() - started, processor_seconds() - spent, megabytes)
        with results.open() as lines:
            right = sum((it["verdict"] == "success") == it["metadata"] for it in map(json.loads, lines))
    if right != total:
        raise click.ClickException(f"only {right:,} of {total:,} jobs got the right verdict")
    return run


@click.command()
@click.option("--jobs", "total", type=click.IntRange(100), default=10_000, show_default=True)
def main(total: int) -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise click.ClickException("this needs two cores")
    shared = {"rules": str(TASK / "task.ira"), "before": str(TASK / "before")}
    states = [
        shared | {"target": str(TASK / "after" / name), "metadata": known["label"]}
        for name, known in json.loads((TASK / "task.json").read_text())["states"].items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        jobs = write_lines(
            Path(folder, "jobs"), (states[at % len(states)] | {"id": at} for at in range(total))
        )
        one, two = (run_on(cores[:count], jobs, total) for count in (1, 2))
        # Two cores are often less than twice one: they may share a cache, or be two threads of one.
        with ThreadPoolExecutor() as both:
            apart = max(run.seconds for run in both.map(lambda core: run_on([core], jobs, total), cores))
    for name, run in (("one core", one), ("two cores", two)):
        memory = ", ".join(
            f"{size:.0f} MB at {share:.0%}" for size, share in zip(run.megabytes, SHARES, strict=False)
        )
        times = f"{run.seconds:.1f} s ({run.processor_seconds:.1f} s of processor time)"
        click.echo(f"{name}: {total:,} jobs in {times}, {total / run.seconds:.0f} a second; {memory}")
    click.echo(f"two cores are {one.seconds / two.seconds:.2f} times as fast as one")
    click.echo(f"this machine allows {2 * one.seconds / apart:.2f}, going by two batches on a core each")


if __name__ == "__main__":
    main()
