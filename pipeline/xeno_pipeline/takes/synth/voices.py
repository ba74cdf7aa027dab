"""Each character's scratch voice, from lines/voices.toml."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xeno_voice import InputError, Project
from xeno_voice.core.names import fold, squash
from xeno_voice.project.loading import child
from xeno_voice.suggestions import suggest
from xeno_voice.tables.documents import read_toml
from xeno_voice.tables.values import Number

MODEL_NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_NUMBERS = {"pitch": Number(-12, 12), "formant": Number(-6, 6), "pace": Number(0.5, 2, (("%", 0.01),))}


@dataclass(frozen=True)
class Voice:
    """`model` is a Piper voice's name, or the path of its .onnx file. Pitch and formant are in semitones."""

    model: str
    pitch: float = 0.0
    formant: float = 0.0
    pace: float = 1.0


_STAND_INS = [
    Voice(model, pitch, pitch / 3)
    for pitch in (0.0, 3.0, -3.0)
    for model in ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
]


def voices_path(project: Project) -> Path:
    return child(child(project.home, "lines"), "voices.toml")


def load_voices(project: Project) -> dict[str, Voice]:
    """By folded name. A character with no entry gets a voice by their name, the same whoever else joins the cast.

    Those voices are English, so a locale has only the ones that its own file names, each with a model.
    """
    path, named = voices_path(project), set()
    voices = {key: _STAND_INS[zlib.crc32(key.encode()) % len(_STAND_INS)] for key in project.cast}
    for name, entry in (read_toml(path, project.config.code_page) if path.exists() else {}).items():
        if fold(name) not in voices or not isinstance(entry, dict):
            raise InputError(path, f"should be a character's name, as in [Kael]. {suggest(name, project.names)}", name)
        given: dict[str, Any] = {"model": voices[fold(name)].model}
        for key, value in entry.items():
            try:
                given[squash(key)] = _parse(squash(key), str(value), project)
            except ValueError as error:
                raise InputError(path, str(error), f"{name}.{key}") from error
        if project.original and "model" not in map(squash, entry):
            raise InputError(path, f"needs a model that speaks {project.language}", name)
        voices[fold(name)] = Voice(**given)
        named.add(fold(name))
    return {key: voices[key] for key in named} if project.original else voices


def _parse(key: str, text: str, project: Project) -> str | float:
    if key in _NUMBERS:
        return _NUMBERS[key](text)
    if key != "model":
        raise ValueError(f"no such key. {suggest(key, ['model', *_NUMBERS])}")
    if not MODEL_NAME.fullmatch(text) and not (text.endswith(".onnx") and (project.root / text).is_file()):
        raise ValueError(f"'{text}' should be a Piper voice such as en_US-john-medium, or an .onnx file in the project")
    return text
