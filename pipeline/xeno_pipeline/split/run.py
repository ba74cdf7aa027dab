"""Cuts a recording up, and names the pieces. No file is ever replaced."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xeno_pipeline.audio.decode import decode
from xeno_pipeline.audio.sound import BadRecording, Sound
from xeno_pipeline.bake.settings import Settings
from xeno_pipeline.curate import free_place
from xeno_pipeline.speech.model import load_model
from xeno_pipeline.split.matching import Match, Matcher
from xeno_pipeline.split.pauses import excerpt, find_pieces, with_margins
from xeno_pipeline.words.lexicon import Unreadable, likeliest, read_line
from xeno_pipeline.words.own import load_pronunciations
from xeno_voice import InputError, Project, VoiceError
from xeno_voice.audio.files import encode_wav
from xeno_voice.files.digests import digest, digest_file
from xeno_voice.files.writing import fresh_path, write_atomically
from xeno_voice.project.lines import Character

MAX_MINUTES = 60
PAUSE, PAUSE_WITH_SCRIPT = 0.6, 0.25  # seconds; with a script, pieces that belong together are joined again


@dataclass(frozen=True)
class Script:
    project: Project
    character: Character
    settings: Settings


def split(
    recording: Path, out: Path, unmatched: Path, script: Script | None, pause: float | None
) -> Iterator[tuple[Match, Path]]:
    """Each piece, with its file: in `out` under its row's name, or else in `unmatched` under a number."""
    matcher = matcher_for(script) if script else None
    try:
        sound = decode(recording, 60 * MAX_MINUTES).sound
    except BadRecording as error:
        raise InputError(recording, str(error)) from error
    pieces = find_pieces(sound, pause or (PAUSE_WITH_SCRIPT if script else PAUSE))
    if not pieces:
        raise InputError(recording, "holds no voice")
    matches = (
        matcher.match(sound, pieces)
        if matcher
        else [Match(with_margins(pieces, at, at, sound.duration)) for at in range(len(pieces))]
    )
    there = {digest_file(path): path for folder in (out, unmatched) for path in folder.rglob("*.wav") if path.is_file()}
    for number, match in enumerate(matches, 1):
        data = as_wav(excerpt(sound, match.span))
        path = there.get(digest(data))  # from an earlier split of the same recording
        if path is None or (match.line and unmatched != out and unmatched in path.parents):
            if script and match.line:
                path = out / f"{free_place(script.character, match.line, out)}.wav"
            else:
                path = fresh_path(unmatched / f"{recording.stem}_{number:03}.wav")
            write_atomically(path, data)
        yield match, path


def matcher_for(script: Script) -> Matcher:
    own, settings = load_pronunciations(script.project), script.settings
    try:
        rows = {line: read_line(line.words, settings.language, own) for line in script.character.lines}
    except Unreadable as error:
        raise VoiceError("the script's words need the languages extra (uv sync --extra languages)") from error
    worded = {line: words for line, words in rows.items() if any(word.ways for word in likeliest(words))}
    if not worded:
        raise InputError(script.character.table, "has no Subtitle to match a recording against; check --language")
    return Matcher(worded, load_model(settings.lip_model, settings.whisper_folder))


def as_wav(sound: Sound) -> bytes:
    return encode_wav(sound.samples / max(1.0, abs(sound.samples).max()), sound.rate, bits=24)
