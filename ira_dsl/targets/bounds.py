"""The limits on gathering, in the form in which the probe is told them."""

from collections.abc import Sequence
from typing import Any

from ira_dsl.limits import EVIDENCE_SIZE, FILE_SIZE, LISTED_PATHS, MB, NESTING, Limit

HASHED_SIZE = Limit("files hashed in one round trip", 2048 * MB, "bytes")
SEARCHED_NAMES = Limit("names searched for a pattern", 1_000_000, "names")
FACTS_SIZE = Limit("listings in one round trip", 48 * MB, "bytes")


def probe_limits(evidence: Limit = EVIDENCE_SIZE) -> dict[str, Sequence[Any]]:
    limits = {
        "file": FILE_SIZE,
        "evidence": evidence,
        "facts": FACTS_SIZE,
        "hashed": HASHED_SIZE,
        "paths": LISTED_PATHS,
        "searched": SEARCHED_NAMES,
        "depth": NESTING,
    }
    return {name: (limit.most, str(limit.exceeded(""))) for name, limit in limits.items()}
