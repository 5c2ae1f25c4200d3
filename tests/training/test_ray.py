import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.engine.judging import Ledger
from ira_dsl.training import Pool, parcels, run_batch
from ira_dsl.training.jobs import Job, Settings
from ira_dsl.training.worker import Worker
from tests.support.accounts import unprivileged_account
from tests.support.judging import make_state
from tests.support.requirements import PROJECT, require_programs, unavailable
from tests.support.rollouts import RULES, count, essence, job, many_jobs, read_lines, run, write_lines
from tests.support.sshd import running_sshd

# Ray asks a public address for its own, so it gets only loopback. Its processes end with the first one.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
LOOPBACK = ["sh", "-c", 'PATH=$PATH:/usr/sbin; ip link set lo up && exec "$@"', "sh"]


def packed(fields, folder, **options):
    job, settings = Job.of(fields, folder), Settings.of(**options)
    parcel = parcels.pack(job, settings, Worker().rules_of(job, settings, None, Ledger()), Ledger())
    return pickle.loads(pickle.dumps(parcel))


def test_a_cluster_that_loses_a_worker_and_a_node_gives_the_same_results(task, monkeypatch):
    require_programs("unshare", "ip")
    if subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        unavailable("needs namespaces of its own")
    monkeypatch.setenv("IRA_TRACE_KEY", "only the driver's seal counts")
    (task / "own.ira").write_text('rule noted() = file_exists("~/note.txt")\n')
    (task / "task.ira").write_text(RULES.replace('file_exists("~/note.txt")', "own.noted()"))
    ira_dsl.snapshot(task / "before", task / "first", keep=["~/*"])
    odd = [job(id=-1, before="first"), job(id=-2, rules="gone.ira")]
    write_lines(task / "jobs", jobs := odd + many_jobs(20_000))
    with tempfile.TemporaryDirectory(prefix="ray-") as short:  # for the length of its sockets' paths
        settings = {"HOME": short, "RAY_TMPDIR": short, "RAY_USAGE_STATS_ENABLED": "0"}
        settings |= {"RAY_health_check_period_ms": "500", "RAY_health_check_initial_delay_ms": "0"}
        command = [*ISOLATED, *LOOPBACK, sys.executable, "-m", "tests.training.ray_cluster", task, short]
        ran = subprocess.run(
            command, cwd=PROJECT, env=os.environ | settings, capture_output=True, text=True, timeout=400
        )
    assert ran.returncode == 0, ran.stderr
    fed = write_lines(task / "fed", jobs[: len(read_lines(task / "on-ray"))])
    with Pool(traces=False) as pool:
        run_batch(fed, task / "calm", pool)
    assert essence(task / "on-ray") == essence(task / "calm")
    results = [each for each in read_lines(task / "on-ray") if each["id"] != -2]
    assert {Path(each["trace"]) for each in results} == set((task / "traces").iterdir())
    assert all(ira_dsl.replay(each["trace"]).reward == each["reward"] for each in results[::50])


def test_a_shipped_folder_is_judged_as_the_original(task):
    home = task / "after/right/home/user"
    (home / "link").symlink_to("/home/user/note.txt")
    (home / "outside").symlink_to(task / "task.ira")
    (home / "empty").mkdir(0o500)
    (home / "note.txt").chmod(0o664)
    (home / "twin").hardlink_to(home / "note.txt")
    (home / os.fsdecode(b"caf\xe9")).write_text("")
    facts = '[f"{p} {file(p).kind} {file(p).mode}" for p in glob("~/*") if file_exists(p)] == []'
    conditions = [facts, 'file("~/link").text == file("~/twin").text', 'file_exists("~/outside")']
    fields = job(rules="".join(f'check "{at}": {each}\n' for at, each in enumerate(conditions)))
    here = Worker().judge(Job.of(fields, task), Settings(traces=False))
    parcel = packed(fields, task)
    (home / "empty").chmod(0o700)
    shutil.rmtree(task)
    there, trace = parcels.judge_parcel(parcel)
    assert there.checks == here.checks and [each.status for each in here.checks] == ["fail", "pass", "fail"]
    assert trace.manifest["states"]["final"]["target"] == str(task / "after/right")
    assert not Path(there.trace).exists()


def bind(path):
    with socket.socket(socket.AF_UNIX) as listener, pytest.MonkeyPatch.context() as patch:
        patch.chdir(path.parent)
        listener.bind(path.name)


@pytest.mark.parametrize(
    "make", [os.mkfifo, bind, lambda path: path.touch(0o044), lambda path: path.touch(0o4755)]
)
def test_a_folder_that_a_copy_would_not_be_true_to_stays(task, make):
    make(task / "after/right/home/user/odd")
    with pytest.raises(parcels.StaysHere):
        packed(job(), task)


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        ({"target": "local"}, {}),
        ({"target": "osworld://127.0.0.1:5000"}, {}),
        ({"before": "ssh://localhost:2222"}, {}),
        ({"rules": 'check "it looks right"\n'}, {"model": "m"}),
        ({}, {"wait": 1}),
    ],
)
def test_what_means_something_else_on_another_machine_stays(task, fields, options):
    with pytest.raises(parcels.StaysHere):
        packed(job(**fields), task, **options)


def test_a_large_state_stays(task, monkeypatch):
    monkeypatch.setattr(parcels, "LARGEST_SHIPPED", 20_000)
    packed(job(), task)
    make_state(task / "before", {"large": bytes(20_000)})
    with pytest.raises(parcels.StaysHere):
        packed(job(), task)


def test_the_named_keys_travel_with_an_ssh_job(task, monkeypatch):
    monkeypatch.setattr(parcels, "_is_this_machine", lambda address: False)
    ira_dsl.snapshot(task / "before", task / "first", keep=["~/*"])
    with unprivileged_account() as account, running_sshd(account) as server:
        home = make_state(account.home, count(2)) / "home/user"
        account.own(account.home)
        parcel = packed(job(target=server.address, before="first", **server.options | {"home": home}), task)
        server.identity.unlink()
        server.known_hosts.unlink()
        assert [parcels.judge_parcel(parcel)[0].reward for _ in range(2)] == [0.5, 0.5]
        assert (server.identity.parent / "log").read_text().count("Accepted publickey") == 1
        parcels.shared_worker().close()


def test_without_the_package_the_extra_is_named(task, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    ran = run("batch", write_lines(task / "jobs", many_jobs(1)), "-o", task / "out", "--ray=auto")
    assert ran.exit_code == 2 and "the extra `ray`" in ran.stderr
