"""The part of a trainer's row of data that describes a job."""

from collections.abc import Mapping
from typing import Any

# Never `answer`: in a data set that is the right answer, and taken for the agent's it would always pay.
COLUMNS = (
    "rules",
    "instruction",
    "target",
    "before",
    "variables",
    "home",
    "identity",
    "known_hosts",
    "host_key",
)


def job_fields(row: Mapping[str, Any]) -> dict[str, Any]:
    """Tables fill in None for what only other rows have, inside objects too."""
    fields = {name: row[name] for name in COLUMNS if row.get(name) is not None}
    if isinstance(variables := fields.get("variables"), Mapping):
        fields["variables"] = {name: value for name, value in variables.items() if value is not None}
    return fields
