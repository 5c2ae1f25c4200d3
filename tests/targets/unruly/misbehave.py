"""Everything that a live module might do to the probe."""

import os
import signal
import subprocess
import sys
import time

from ..reply import Refusal


def observe(deed, *args):
    return globals()[deed](*args) or ({}, None)


def echo(*args):
    print("noise")
    print("noise", file=sys.stderr)
    return {"args": args}, b"\0\xff" * 100_000


def empty_blob():
    return {}, b""


def refuse(problem):
    raise Refusal(problem, "refused")


def divide_by_zero():
    return {"quotient": 1 / 0}, None


def not_json():
    return {"set": {1}}, None


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def change_environment():
    earlier = dict(os.environ)
    os.environ["CHANGED"] = "yes"
    return {"environment": earlier, "path": sys.path}, None


def leave_processes(record):
    """Start one process in our group and one outside it, and record the ids of all four concerned."""
    started = [subprocess.Popen(["sleep", "60"], start_new_session=escapes).pid for escapes in (False, True)]
    with open(record + ".part", "w") as file:
        print(*started, os.getpid(), os.getppid(), file=file)
    os.rename(record + ".part", record)


def hang(record):
    try:
        leave_processes(record)
        time.sleep(60)
    finally:
        open(record + ".tidied", "w").close()
