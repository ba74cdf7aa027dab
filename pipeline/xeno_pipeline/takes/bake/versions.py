"""Whether a take and its keys are still as an editor last saw them."""

from dataclasses import replace
from pathlib import Path

from xeno_voice import InputError
from xeno_voice.files.digests import digest, digest_file
from xeno_voice.project.keys import keys_of


class Conflict(InputError):
    """A file has changed since it was opened, and so was not saved over."""


def version_of(take: Path) -> str:
    """Of the sound and of all that the keys say, less the mark of a review. Empty if either is gone."""
    if not take.is_file() or (keys := keys_of(take)) is None:
        return ""
    if isinstance(made := keys.notes.get("made"), dict):
        keys = replace(
            keys, notes=keys.notes | {"made": sorted(pair for pair in made.items() if pair[0] != "reviewed")}
        )
    return digest(keys.encode() + digest_file(take).encode())


def check_version(take: Path, version: str) -> None:
    if version_of(take) != version:
        raise Conflict(take, "or its keys have changed since it was opened, so nothing was saved; open it again")
