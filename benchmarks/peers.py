"""Times ira-dsl and its peers side by side, and prints the ratios. `make bench` runs it.

Each side reads its files afresh every time and must give the right answer. Ours writes its trace too.
"""

import configparser
import gc
import itertools
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

import ira_dsl
from benchmarks.inputs import COLUMNS, root_of, state_with
from benchmarks.osworld_metrics import metrics
from tests.support.accounts import unprivileged_account
from tests.support.judging import make_state
from tests.support.relay import Relay
from tests.support.sshd import running_sshd

ROUND_TRIP = 0.020

Work = Callable[[], object]


class Race(NamedTuple):
    work: str
    peer: str
    goal: float
    ours: Work
    theirs: Work
    rounds: int = 7
    measures: str = "time"


def succeeds(rule: str, final: Path, initial: Path | None = None, *, trace: bool = True) -> bool:
    rules = ira_dsl.loads(f'check "it": {rule}', strict=True)
    result = rules.check(root_of(final), initial and root_of(initial), trace=trace)
    assert result.verdict == "success", result.checks
    return True


def over_ssh(_: Path) -> Iterator[Race]:
    import testinfra

    with (
        unprivileged_account() as account,
        running_sshd(account) as server,
        Relay(server.port, ROUND_TRIP) as relay,
    ):
        checks = []
        for n in range(10):
            (account.home / f"{n}.txt").write_text("text")
            (account.home / f"{n}.ini").write_text(f"[main]\nlevel = {n}\n")
            checks += [f'file_exists("~/{n}.txt")', f'config_eq("~/{n}.ini", "main.level", {n})']
        rules = ira_dsl.loads("\n".join(f'check "{n}": {each}' for n, each in enumerate(checks)))
        config, numbers = account.folder / "ssh_config", itertools.count()

        def connect(backend: str) -> object:
            # testinfra keeps a host for each name, and OpenSSH a connection for each ControlPath.
            name = f"vm{next(numbers)}"
            config.write_text(
                f"Host {name}\nHostName 127.0.0.1\nPort {relay.port}\nUser {account.name}\n"
                f"IdentityFile {server.identity}\nUserKnownHostsFile {server.known_hosts}\n"
                f"ControlPath {account.folder}/{name}\n"
            )
            return testinfra.get_host(f"{backend}://{name}", ssh_config=str(config))

        def with_testinfra(host) -> bool:
            for n in range(10):
                settings = configparser.ConfigParser()
                settings.read_string(host.file(f"{account.home}/{n}.ini").content_string)
                assert settings.getint("main", "level") == n and host.file(f"{account.home}/{n}.txt").exists
            return True

        def connecting() -> bool:
            with server.connect(relay.port) as vm:
                return rules.check(vm).verdict == "success"

        for backend, name in (("paramiko", "paramiko"), ("ssh", "OpenSSH")):
            peer, work = f"pytest-testinfra, {name}", "20 checks over SSH at 20 ms"
            with server.connect(relay.port) as vm:
                theirs = partial(with_testinfra, connect(backend))
                yield Race(
                    f"{work}, connected", peer, 50, lambda: rules.check(vm).verdict == "success", theirs
                )
            yield Race(
                f"{work}, connecting too", peer, 7, connecting, lambda b=backend: with_testinfra(connect(b))
            )


def compare_table(file: Path) -> float:
    rule = {"type": "sheet_data", "sheet_idx0": 0, "sheet_idx1": "EI0"}
    return metrics("table").compare_table(str(file), str(file), rules=[rule])


def unchanged(kind: str, size: int, folder: Path) -> tuple[Work, Path]:
    """The peer gets the saved file on both sides, or it would stop at the first thing rewritten."""
    old, new = (state_with(folder, kind, size, saves) for saves in (0, 1))
    return partial(succeeds, f'unchanged("~/file.{kind}")', new, old), new


def workbooks(folder: Path) -> Iterator[Race]:
    ours, file = unchanged("xlsx", 100_000, folder)
    yield Race(
        "`unchanged`, 100,000 cells", "OSWorld `compare_table`", 10, ours, partial(compare_table, file), 3
    )


def million_cells(folder: Path) -> Iterator[Race]:
    ours, file = unchanged("xlsx", 1_000_000, folder)
    theirs = partial(compare_table, file)
    yield Race(
        "`unchanged`, a million cells: peak memory", "OSWorld `compare_table`", 4, ours, theirs, 1, "memory"
    )


def one_cell(folder: Path) -> Iterator[Race]:
    import openpyxl

    file = state_with(folder, "xlsx", 1_000_000, 1)

    def theirs() -> bool:
        return openpyxl.load_workbook(file, read_only=True).active["A3"].value == 3

    ours = partial(succeeds, 'cell_value("~/file.xlsx", "A3") == 3', file)
    yield Race("One cell near the top of a million", "openpyxl read-only", 100, ours, theirs)
    yield Race("The same with no trace", "openpyxl read-only", 100, partial(ours, trace=False), theirs)


def ods_values(folder: Path) -> Iterator[Race]:
    from odf import opendocument, table, teletype

    file = state_with(folder, "xlsx", 100_000, 1, "ods")

    def theirs() -> bool:
        cells = opendocument.load(file).getElementsByType(table.TableCell)
        return len([cell.getAttribute("value") or teletype.extractText(cell) for cell in cells]) > 99_000

    values = f'[c.value for c in sheet("~/file.ods").range("A1:J{100_000 // COLUMNS}")]'
    yield Race(
        "All values of a 100,000-cell ods",
        "odfpy",
        15,
        partial(succeeds, f"None not in {values}", file),
        theirs,
        3,
    )


def slides(folder: Path) -> Iterator[Race]:
    ours, file = unchanged("pptx", 60, folder)
    theirs = partial(metrics("slides").compare_pptx_files, str(file), str(file), enable_debug=False)
    yield Race("`unchanged`, 60 slides", "OSWorld `compare_pptx_files`", 10, ours, theirs)


def pages(folder: Path) -> Iterator[Race]:
    ours, file = unchanged("docx", 200, folder)
    theirs = partial(metrics("docs").compare_docx_files, str(file), str(file))
    yield Race("`unchanged`, 200 pages", "OSWorld `compare_docx_files`", 2, ours, theirs)


def whole_process(folder: Path) -> Iterator[Race]:
    state = make_state(folder / "settings", {"app.ini": "[main]\nlevel = 3\n"})
    (state / "task.ira").write_text('check "level": config_eq("~/app.ini", "main.level", 3)')
    (state / "test_it.py").write_text(
        'def test(host):\n    assert host.file("home/user/app.ini").contains("= 3")'
    )
    (state / "pytest.ini").touch()
    programs = Path(sys.executable).parent

    def run(program: str, *arguments: str) -> bool:
        return (
            subprocess.run([programs / program, *arguments], cwd=state, capture_output=True).returncode == 0
        )

    ours = partial(run, "ira-dsl", "check", "task.ira", "--target", ".")
    yield Race(
        "A whole `ira-dsl check` process", "a one-test testinfra run", 2.5, ours, partial(run, "pytest"), 15
    )


def seconds(work: Work) -> float:
    gc.collect()  # Neither side pays for the other's garbage.
    started = time.perf_counter()
    assert work(), "it gave the wrong answer"
    return time.perf_counter() - started


def peak_megabytes(work: Work) -> float:
    seconds(work)
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def outcome(race: Race) -> tuple[float, float, str]:
    sides = (race.ours, race.theirs)
    if race.measures == "memory":
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            return (*(pool.apply(peak_megabytes, (side,)) for side in sides), "MB")
    rounds = [[seconds(side) * 1000 for side in sides] for _ in range(race.rounds + 1)][
        1:
    ]  # One warms imports.
    return (*map(statistics.median, zip(*rounds, strict=True)), "ms")


GROUPS = {
    each.__name__: each
    for each in (over_ssh, workbooks, million_cells, one_cell, ods_values, slides, pages, whole_process)
}


@click.command()
@click.option("--folder", type=click.Path(path_type=Path, resolve_path=True), required=True)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
def main(folder: Path, groups: tuple[str, ...]) -> None:
    print("| Work | Ours | Peer | Theirs | Ratio | Goal |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["XDG_STATE_HOME"]:
        for race in (race for group in groups or GROUPS for race in GROUPS[group](folder)):
            ours, theirs, unit = outcome(race)
            row = [
                race.work,
                f"{ours:,.1f} {unit}",
                race.peer,
                f"{theirs:,.0f} {unit}",
                f"{theirs / ours:.1f}",
            ]
            print(f"| {' | '.join(row)} | {race.goal} |", flush=True)


if __name__ == "__main__":
    main()
