"""What the simulation needs of the narrator's records: when a line starts and ends, and whose heads it turns."""

from pathlib import Path

import msgspec

from xeno_voice import InputError, Record
from xeno_voice.tables.text import read_text


class HeadTurn(msgspec.Struct, frozen=True):
    """`who` looks `at` someone while the line lasts, and for `linger` seconds more."""

    who: str
    at: str
    linger: float = 0


class VoiceRecord(msgspec.Struct):
    t: float
    event: str
    speaker: str = ""  # a `saved` record has none
    category: str = ""
    addressee: str | None = None
    duration: float = 0
    gaze: tuple[HeadTurn, ...] | None = None

    @staticmethod
    def of(record: Record) -> "VoiceRecord":
        return msgspec.convert(record.as_dict(), VoiceRecord)


def read_log(path: Path, linger: float) -> list[VoiceRecord]:
    """In order of time. Where a record has no `gaze`, its speaker and addressee look at each other, with `linger`."""
    records = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            if line.strip():
                records.append(msgspec.json.decode(line, type=VoiceRecord))
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(path, f"not a record of narrate --log ({error})", f"line {number}") from error
    for record in records:
        if record.gaze is None and record.addressee:
            one, other = record.speaker, record.addressee
            record.gaze = (HeadTurn(one, other, linger), HeadTurn(other, one, linger))
    return sorted(records, key=lambda record: record.t)
