"""A table of facts in a scenario, such as { zone = "swamp", chapter = 4 }."""

from collections.abc import Iterator
from typing import Any

from xeno_combat.data.named import Fault
from xeno_combat.data.spelling import faults_under
from xeno_voice.core.names import fact_key
from xeno_voice.core.values import LARGEST, Given
from xeno_voice.feed.schema import MAX_NAME
from xeno_voice.project.story import is_kept_by_runtime


class Facts:
    """TOML has no null, so the word "null" forgets a fact."""

    def __init__(self, table: dict[str, Any] | None = None) -> None:
        self._facts = dict(_flattened(table or {}))
        for name in self._facts:
            if not 0 < len(name.strip()) <= len(name) <= MAX_NAME:
                raise Fault(name[:40], f"a fact's name should be 1 to {MAX_NAME} characters long")
            if is_kept_by_runtime(fact_key(name)):
                raise Fault(name, "is kept by the runtime, and cannot be set")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and self._facts == other._facts

    def __hash__(self) -> int:
        return hash(frozenset(self._facts.items()))

    def given(self) -> dict[str, Given] | None:
        """As an event takes them."""
        return dict(self._facts) or None


def _flattened(table: dict[str, Any], stem: str = "") -> Iterator[tuple[str, Given]]:
    """TOML reads `quest.stage = 3` as a table within a table."""
    for key, value in table.items():
        with faults_under(key):
            yield from _flattened(value, f"{stem}{key}.") if isinstance(value, dict) else [(stem + key, _value(value))]


def _value(value: object) -> Given:
    if isinstance(value, str) and len(value) <= MAX_NAME:
        return None if value.lower() in ("null", "none") else value
    if isinstance(value, int | float) and abs(value) <= LARGEST:
        return value
    raise Fault("", f"should be true, false, a word of up to {MAX_NAME} characters, or a number within ±{LARGEST:,}")
