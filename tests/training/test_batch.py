import asyncio
import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.training import Pool, journal, run_batch
from tests.support.accounts import unprivileged_account
from tests.support.judging import make_state
from tests.support.relay import Relay
from tests.support.rollouts import (
    COMMAND,
    REWARDS,
    children_of,
    count,
    essence,
    has_lines,
    job,
    many_jobs,
    read_lines,
    run,
    write_lines,
)
from tests.support.sshd import running_sshd
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def pool():
    with Pool(workers=2, traces=False) as pool:
        yield pool


def workers_of(parent=None):
    return children_of(parent or os.getpid(), "ira_dsl.training.processes")


def test_a_result_is_that_of_check_with_an_id(task, tmp_path):
    jobs = write_lines(task / "jobs.jsonl", [job("half", id="../a b", metadata={"step": 3})])
    ran = run("batch", jobs, "-o", tmp_path / "out", "--traces", tmp_path / "traces")
    assert (ran.exit_code, ran.stdout, ran.stderr) == (0, "", "1 result, 1 partial\n")
    [result] = read_lines(tmp_path / "out")
    checked = ira_dsl.load(task / "task.ira").check(task / "after/half", task / "before").to_json()
    own = {"id": "../a b", "error": None, "cause": None, "metadata": {"step": 3}}
    assert result == checked | own | {name: result[name] for name in ("cost", "trace")}
    assert Path(result["trace"]).parent == tmp_path / "traces"
    assert ira_dsl.replay(result["trace"]).reward == 0.5
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0


def test_bad_lines_get_null_rewards_and_stop_nothing(task, pool, monkeypatch):
    monkeypatch.setattr(journal.LINE_LENGTH, "most", 1000)
    lines = [
        b"\xef\xbb\xbf" + json.dumps(job(id="a")).encode(),
        b"",
        b"{broken",
        b"  ",
        json.dumps(job("idle", id="a")).encode(),
        json.dumps(job()).encode(),
        b"[1]",
        b'{"id": "caf\xe9"}',
        json.dumps(job(id="long", answer="x" * 5000)).encode(),
        b'{"id": "deep", "metadata": ' + b"[" * 300 + b"]" * 300 + b"}",
        json.dumps(job(id="typo", befor="x")).encode(),
        json.dumps(job("gone", id="gone")).encode(),
        json.dumps(job("half", id=0)).encode(),
    ]
    (task / "jobs").write_bytes(b"\r\n".join(lines))
    for earlier in (0, 4):
        tally = run_batch(task / "jobs", task / "out", pool)
        results = read_lines(task / "out")
        assert (tally.total, tally.earlier, tally.without_reward, len(results)) == (11, earlier, 9, 11)
        named = {each["id"]: each["reward"] for each in results if each["id"] is not None}
        assert named == {"a": 1, 0: 0.5, "typo": None, "gone": None}
        errors = [each["error"] for each in results if each["id"] is None]
        expected = [
            "3 is not JSON",
            "5 repeats",
            "6 needs an `id`",
            "7 is not a JSON",
            "8 is not UTF",
            "9 is past",
            "10 is past the limit on nesting",
        ]
        assert len(errors) == len(expected)
        assert all(map(str.startswith, errors, [f"line {each}" for each in expected]))


def test_wherever_a_kill_cuts_the_results_the_next_run_completes_them(task, pool):
    jobs, out = write_lines(task / "jobs", many_jobs(3)), task / "out"
    run_batch(jobs, out, pool)
    whole, expected = out.read_bytes(), essence(out)
    first = whole.index(b"\n")
    for kept in [whole[:end] for end in (0, 3, first, first + 1, first + 40, -1)] + [
        whole[: first + 1] + bytes(9)
    ]:
        out.write_bytes(kept)
        assert run_batch(jobs, out, pool).earlier == kept.count(b"\n")
        assert essence(out) == expected


def test_retry_judges_null_rewards_again(task, pool):
    jobs, out = write_lines(task / "jobs", [job(id=1), job("late", id=2)]), task / "out"
    run_batch(jobs, out, pool)
    make_state(task / "after/late", count(2))
    assert run_batch(jobs, out, pool).without_reward == 1
    assert run_batch(jobs, out, pool, retry=True).earlier == 1
    assert [each["reward"] for each in essence(out)] == [1, 0.5]


@pytest.mark.parametrize(
    "content", ["notes", '{"id": 1, "target": "x"}\n', '{"id": 1, "target": "x"}', "[1]\n"]
)
def test_a_file_that_holds_something_else_is_left_alone(task, content):
    (task / "out").write_text(content)
    ran = run("batch", write_lines(task / "jobs", many_jobs(1)), "-o", task / "out")
    assert ran.exit_code == 2 and "is not a result" in ran.stderr
    assert (task / "out").read_text() == content


def test_wrong_usage_exits_with_2(task):
    jobs = write_lines(task / "jobs", many_jobs(1))
    assert "cannot read" in run("batch", task / "gone", "-o", task / "out").stderr
    assert "cannot write" in run("batch", jobs, "-o", task).stderr
    assert "threshold" in run("batch", jobs, "-o", task / "out", "--threshold", 2).stderr
    with journal.appending(task / "out", bool, print):
        ran = run("batch", jobs, "-o", task / "out")
    assert ran.exit_code == 2 and "another run" in ran.stderr


def test_a_killed_batch_and_one_that_loses_workers_end_like_an_undisturbed_one(task, pool):
    jobs, out = write_lines(task / "jobs", many_jobs(900)), task / "out"
    run_batch(jobs, task / "calm", pool)
    assert [each["reward"] for each in essence(task / "calm")] == [*REWARDS.values()] * 300
    command = [*COMMAND, "batch", jobs, "-o", out, "--no-trace", "--workers=2"]
    with subprocess.Popen(command) as batch:
        wait_until(has_lines(out, 50), "50 results", process=batch)
        workers = workers_of(batch.pid)
        batch.kill()
    done = out.read_bytes().count(b"\n")
    assert done < 800 and workers

    def has_ended(worker):
        return (
            subprocess.run(["ps", "-o", "stat=", "-p", str(worker)], capture_output=True).stdout[:1] in b"Z"
        )

    wait_until(lambda: all(map(has_ended, workers)), "the workers to end")
    with subprocess.Popen(command) as batch:
        wait_until(has_lines(out, done + 20), "20 more results", process=batch)
        for worker in workers_of(batch.pid):
            os.kill(worker, signal.SIGKILL)
    assert batch.returncode == 0 and essence(out) == essence(task / "calm")


def test_a_job_that_kills_every_worker_is_given_up_and_its_neighbours_are_not(task):
    others = set(workers_of())
    with socket.create_server(("127.0.0.1", 0)) as deadly, Pool(workers=1, traces=False) as pool:
        deadly.settimeout(60)
        doomed = pool.submit(job(folder=task, target=f"osworld://127.0.0.1:{deadly.getsockname()[1]}"))
        neighbours = [pool.submit(job(folder=task)) for _ in range(5)]
        for _ in range(3):
            with deadly.accept()[0] as connection:
                [worker] = {each for each in workers_of() if _holds(each, connection)} - others
                os.kill(worker, signal.SIGKILL)
        assert doomed.result().reward is None and "status -9" in doomed.result().error
        assert [each.result().reward for each in neighbours] == [1] * 5


def _holds(process, connection):
    sockets = subprocess.run(["ss", "-Htnp", "sport", f":{connection.getpeername()[1]}"], capture_output=True)
    return f"pid={process},".encode() in sockets.stdout


def test_jobs_are_read_only_a_little_ahead(task, pool):
    taken = []
    results = pool.results(taken.append(at) or job(folder=task) for at in range(500))
    assert max(len(taken) - done for done, _ in enumerate(results)) <= 80


def test_the_async_api(task, pool):
    async def step():
        return await asyncio.gather(*(pool.judge(job(each, task)) for each in REWARDS), pool.judge({"id": 7}))

    *results, bad = asyncio.run(step())
    assert [each.reward for each in results] == [*REWARDS.values()]
    assert (bad.id, bad.reward, bad.cause) == (7, None, "job")


def test_a_jobs_own_fields_win_over_the_commands(task):
    rules = 'let word = "no"\nlet other = ""\ncheck "it said so": answer() == word + other\n'
    own = [{}, {"answer": "b!"}, {"answer": "b!", "variables": {"word": "b"}}]
    jobs = write_lines(task / "jobs", [job(rules=rules, id=at, **each) for at, each in enumerate(own)])
    run("batch", jobs, "-o", task / "out", "--answer=a!", "--var=word=a", "--var=other=!", "--workers=1")
    assert [each["reward"] for each in essence(task / "out")] == [1, 0, 1]


def test_64_ssh_targets_at_once_lose_no_job(task):
    with ExitStack() as stack:
        account = stack.enter_context(unprivileged_account())
        server = stack.enter_context(running_sshd(account))
        relays = [stack.enter_context(Relay(server.port, round_trip=0.02)) for _ in range(64)]
        jobs = []
        for at, relay in enumerate(relays):
            home = make_state(account.home / str(at), count(2) | ({"note.txt": ""} if at % 2 else {}))
            target = f"ssh://{account.name}@127.0.0.1:{relay.port}"
            jobs.append({"id": at, "target": target, "home": str(home / "home/user")})
        account.own(account.home)
        ira_dsl.snapshot(task / "before", task / "first.snapshot", keep=["~/*"])
        keys = {"identity": server.identity, "known_hosts": server.known_hosts}
        shared = job(folder=task, before=task / "first.snapshot")
        # The time-out is for the 64 logins, which this one machine must also serve.
        pool = stack.enter_context(Pool(workers=2, timeout=120, traces=False, **keys))
        for round in range(3):
            results = sorted(pool.results(shared | each for each in jobs), key=lambda each: each.id)
            assert [each.error or each.reward for each in results] == [0.5, 1] * 32
            logins = (server.identity.parent / "log").read_text().count("Accepted publickey")
            assert logins == 64 if round == 0 else logins <= 2 * 64  # at most one for each worker
        server.known_hosts.write_text("")
        assert "host key" in pool.submit(shared | jobs[0]).result().error
