"""A project's fights, for the commands that play them."""

from pathlib import Path

from xeno_combat.data.library import Library, load_library
from xeno_combat.stand_ins import assign_parts
from xeno_voice import Project


def library_of(project: Project) -> Library:
    return assign_parts(load_library(project.root), project.names)


def spoken_lines(path: Path) -> list[tuple[float, str, str | None, float]]:
    """The time, speaker, addressee and duration of each `spoke` record in a log, latest first."""
    import msgspec

    from xeno_voice import InputError
    from xeno_voice.tables.text import read_text

    class Record(msgspec.Struct):
        t: float
        event: str
        speaker: str
        addressee: str | None = None
        duration: float = 0

    records = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            records += [msgspec.json.decode(line, type=Record)] if line.strip() else []
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(path, f"not a record of narrate --log ({error})", f"line {number}") from error
    spoken = [(r.t, r.speaker, r.addressee, r.duration) for r in records if r.event == "spoke"]
    return sorted(spoken, key=lambda line: -line[0])
