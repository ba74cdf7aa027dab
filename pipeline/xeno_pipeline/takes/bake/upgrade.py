"""All that the bake knows of takes and keys that earlier versions wrote."""

from pathlib import Path

import msgspec

from xeno_pipeline.takes.bake.provenance import UNKNOWN, Made, Origin
from xeno_pipeline.takes.speech.shipped import model_name
from xeno_voice.files.digests import digest
from xeno_voice.files.seal import Tag
from xeno_voice.project.keys import Keys

# How `synth` has called an art's name, as changes to a plain delivery.
EARLIER_CALLS: list[dict[str, float]] = [{}, {"pitch": 0.0, "fall": 0.0, "pace": 1.0}]


def brought_up(made: Made) -> Made:
    """Version 0.1 put a scratch take's words into its recipe by other rules, so that recipe is not known.

    A scratch take that names no lip model counts as keyed by the small one.
    """
    if made.origin != "scratch":
        return made
    source = made.source if made.revision > 1 else UNKNOWN
    return msgspec.structs.replace(made, source=source, model=made.model or model_name("small"))


def unsealed_samples(tag: Tag | None) -> str:
    """Version 0.1 tagged a take with a hash of its own samples, and no seal. Empty for any other tag."""
    return tag.source if tag and tag.kind == "take" else ""


def unsealed_origin(take: Path, take_format: str) -> Origin:
    """Such a tag does not say. Only `synth` writes Ogg whatever the settings are."""
    return "scratch" if take.suffix == ".ogg" and take_format != "ogg" else "recording"


def digest_motion(keys: Keys) -> str | None:
    """The keys of version 0.1 hold only visemes and curves. None for keys that hold more."""
    if keys.strengths or keys.jaw or keys.stresses or keys.blinks:
        return None
    return digest(msgspec.json.encode([keys.visemes, keys.curves]))
