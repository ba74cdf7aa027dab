"""What a take's keys record of how the take was made, and so what a bake may do with the take."""

import codecs
from pathlib import Path
from typing import Any, Literal

import msgspec

from xeno_voice.files.digests import digest, digest_file, digest_value
from xeno_voice.files.ownership import Standing, judge
from xeno_voice.files.seal import Tag, tag_of
from xeno_voice.project.keys import SUFFIX, Keys

Origin = Literal["recording", "scratch", "hand"]
UNSEALED = "take"  # the kind in the tag of a take from version 0.1, whose source is a hash of the take's own samples


class Fixes(msgspec.Struct, frozen=True, omit_defaults=True):
    """What someone has told the bake about one sound. It holds for as long as the sound is the same."""

    trim: tuple[float, float] | None = None  # seconds into the recording
    words: str | None = None  # what is really said


class Made(msgspec.Struct, frozen=True, omit_defaults=True):
    """Hashes of what went in and what came out."""

    origin: Origin
    source: str  # the recording's file, or a scratch take's recipe; empty if that is no longer known
    sound: str  # the recording's samples, whatever its tags say
    words: str
    settings: str
    take: str
    take_bytes: int
    keys: str
    wording: str = ""  # the row's subtitle, in full, as it stood when this sound was first baked
    fixes: Fixes = Fixes()
    reviewed: bool = False
    gestures: bool = False  # stresses and blinks were looked for
    revision: int = 1
    place: str = ""  # the way from the take to its recording
    samples: str = ""  # the take's own
    timing: str = ""  # the keys' duration, trim and words
    transcribed: bool = False  # keyed to a transcript, and not to the row's subtitle
    edited: bool = False  # someone has worked on the take since it was baked from `source`
    model: str = ""  # the lip model that made the keys; empty for the acoustic model of version 0.1


class Stamp(msgspec.Struct):
    made: Made
    report: dict[str, Any] = {}


_decode_stamp = msgspec.json.Decoder(Stamp, strict=False).decode


def read_stamp(take: Path) -> Stamp | None:
    """What a take's keys say of it, without reading their curves. None if no bake wrote them."""
    try:
        return _decode_stamp(_read(f"{str(take).removesuffix(take.suffix)}{SUFFIX}").removeprefix(codecs.BOM_UTF8))
    except (OSError, ValueError, RecursionError):
        return None


def made_before(take: Path) -> Made | None:
    return stamp.made if (stamp := read_stamp(take)) else None


def _read(path: str | Path) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - this runs for every take of an unchanged project
        return file.readall()


def made_by(keys: Keys | None) -> Made | None:
    """None for keys that no bake wrote."""
    try:
        return msgspec.convert(keys.notes.get("made"), Made, strict=False) if keys else None
    except msgspec.ValidationError:
        return None


def take_tag(take: Path) -> Tag | None:
    return tag if (tag := tag_of(take)) and tag.kind in ("recording", "scratch", UNSEALED) else None


def origin_of(take: Path) -> str:
    """A take that has been changed since its keys were made counts as dropped in by hand."""
    if (made := made_before(take)) and made.take == digest_file(take):
        return made.origin
    return tag.kind if (tag := take_tag(take)) and tag.intact else "hand"


def standing_of(take: Path, source: str = "", sound: str = "") -> Standing:
    """`source` and `sound` are the hashes of the recording that is at hand to make it again."""
    made, tag = made_before(take), take_tag(take)
    as_keyed = made if made and made.take == digest_file(take) and not made.edited else None
    if as_keyed and as_keyed.origin != "hand" and as_keyed.source:
        remakeable = as_keyed.origin == "scratch" or source == as_keyed.source or sound == as_keyed.sound
        return judge(ours=True, unchanged=True, remakeable=remakeable)
    if tag and tag.intact:
        return judge(ours=True, unchanged=True, remakeable=tag.kind == "scratch" or sound == tag.source)
    if tag and tag.kind == UNSEALED and (as_keyed or not made):
        return judge(ours=True, unchanged=None)
    return judge(ours=bool(tag or (made and (made.origin != "hand" or made.edited))), unchanged=False)


def rejection_standing(path: Path) -> Standing:
    """Someone may have written their reason in it."""
    return judge(ours=True, unchanged=True, remakeable=not path.stat().st_size)


def is_replaceable(take: Path) -> bool:
    return standing_of(take) in (Standing.FREE, Standing.KEEP)


def digest_motion(keys: Keys) -> str:
    """Of the values alone, so that reformatting the file is not an edit."""
    rest = [keys.strengths, keys.jaw, keys.stresses, keys.blinks]  # which the keys of version 0.1 lack
    return digest(msgspec.json.encode([keys.visemes, keys.curves, *(rest if any(rest) else ())]))


def digest_timing(keys: Keys) -> str:
    return digest_value([float(keys.duration), float(keys.trim_start), keys.notes.get("words")])
