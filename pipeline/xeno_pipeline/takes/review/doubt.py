"""How likely a take is to be wrong, so that a person hears the worst first."""

from collections.abc import Mapping
from typing import Any

from xeno_pipeline.takes.bake.flags import Flag

FAULT_DOUBT = 200  # anything that fails the check comes before any flag
_FLAG_DOUBT = {flag.value: 10 * rank for rank, flag in enumerate(reversed(Flag), 1)}


def flags_in(report: Mapping[str, Any]) -> list[Flag]:
    """Of a bake's report. One that this version does not know is left out."""
    return list(dict.fromkeys(Flag(flag) for flag in report.get("flags", []) if flag in _FLAG_DOUBT))


def doubt(report: Mapping[str, Any], *, reviewed: bool = False) -> float:
    """Each flag counts by how grave it is. Limiting counts for less than any flag, so it only settles ties."""
    if reviewed:
        return 0
    limiting: float = min(9, report.get("limiting", 0) / 4)
    return round(sum(_FLAG_DOUBT[flag.value] for flag in flags_in(report)) + limiting, 1)
