"""A setting as the desktop's own programs see it: its defaults depend on the login's environment."""

from ..reply import Refusal, Reply
from ._login import login, run_program


def observe(schema: str, key: str) -> Reply:
    # Asked for by name, a missing dconf module is reported instead of silently giving defaults.
    result = run_program(["gsettings", "get", schema, key], {**login(), "GSETTINGS_BACKEND": "dconf"})
    complaint = result.stderr.strip()
    if complaint.startswith(("No such schema", "No such key")):
        raise Refusal("absent", f"gsettings has no {schema} {key}")
    if "GSETTINGS_BACKEND" in complaint:
        raise Refusal("judge", "gsettings cannot read dconf on the target; install dconf-gsettings-backend")
    if result.returncode:
        raise Refusal("judge", f"gsettings could not read {schema} {key}: {complaint}")
    return {"text": result.stdout.rstrip("\n")}, None
