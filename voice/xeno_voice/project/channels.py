"""The table of how each channel behaves. The Channel column of the rules says which lines are on it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from xeno_voice.core.names import fold
from xeno_voice.project.declaring import SECONDS, SWITCH, Kind, Layout, column
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import ENGLISH, CodePage

ALL = "all"


def _ties(text: str) -> str:
    if fold(text) not in ("first", "newest"):
        raise ValueError(f"'{text}' should be first or newest")
    return fold(text)


def _names(text: str) -> tuple[str, ...]:
    return tuple(name for name in map(fold, re.split(r"[,;|\n]", text)) if name not in ("", "none"))


@dataclass(frozen=True)
class Channel:
    name: str = column("Channel", "", Kind("a name", fold), "The row is for the lines whose rule has this Channel.")
    gap: float | None = column(
        "Gap", None, SECONDS, "This much silence follows each line. If the cell is empty, it is `gap_seconds`."
    )
    ties: str = column(
        "Ties",
        "first",
        Kind("first or newest", _ties),
        "With `first`, a line gives way to one of equal priority that is playing. With `newest`, it cuts in, and "
        "does not wait for the gap.",
    )
    ducks: tuple[str, ...] | None = column(
        "Ducks",
        None,
        Kind("channels, all or none", _names),
        "These channels are lowered by `duck_volume` while this one has a line. If the cell is empty, `party` "
        "lowers all that do not lower it, and any other channel lowers none.",
    )
    positional: bool = column(
        "Positional",
        True,
        SWITCH,
        "If this is false, lines play in the centre at full volume, wherever the speaker is, and a table needs no "
        "actor to speak.",
    )


LAYOUT = Layout.of(Channel, "rules/channels.csv", key="Channel")
COLUMNS = LAYOUT.titles


class Channels:
    """`rows` are by the channel's folded name."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows: dict[str, Row] = {}
        for row in rows:
            if not row["Channel"]:
                raise row.fault("empty; name the channel as the rules do, such as party", "Channel")
            if (other := self.rows.setdefault(fold(row["Channel"]), row)) is not row:
                raise row.fault(f"{row['Channel']} already has row {other.number}", "Channel")
        self._channels = {name: Channel(**LAYOUT.fields_in(row)) for name, row in self.rows.items()}

    def find(self, name: str) -> Channel:
        """One that has no row has the defaults."""
        return self._channels.get(name) or Channel(name)

    def all(self) -> list[Channel]:
        """In the table's order."""
        return list(self._channels.values())


def load_channels(path: Path, page: CodePage = ENGLISH) -> Channels:
    """A project need not have the file."""
    return Channels(LAYOUT.read(path, page).rows() if path.exists() else ())
