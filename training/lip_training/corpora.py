"""Finds the recordings in a folder, with their words where the folder has them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_SUFFIXES = {".wav", ".flac", ".mp3", ".ogg"}
# Common Voice's locales that are read better under another name, or too badly to learn from.
_READ_AS = {"pt": "pt-br", "mt": "", "th": "", "ar": ""}


@dataclass(frozen=True)
class Recording:
    """`text` is empty when the words are not known."""

    path: Path
    text: str = ""
    language: str = "en"


def find_recordings(folder: Path) -> list[Recording]:
    """Knows the layouts of Common Voice, LibriSpeech and Kaldi, and NAME.txt beside NAME.wav for English."""
    known = {each.path: each for layout in (_common_voice, _librispeech, _kaldi) for each in layout(folder)}
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)
    return [known.get(path) or Recording(path, _beside(path)) for path in paths]


def _beside(path: Path) -> str:
    words = path.with_suffix(".txt")
    return words.read_text(encoding="utf-8") if words.exists() else ""


def _common_voice(folder: Path) -> Iterator[Recording]:
    for table in folder.rglob("validated.tsv"):
        language = _READ_AS.get(table.parent.name, table.parent.name.lower())
        with table.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if language else ():
                yield Recording(table.parent / "clips" / row["path"], row["sentence"], language)


def _librispeech(folder: Path) -> Iterator[Recording]:
    for table in folder.rglob("*.trans.txt"):
        for name, text in _pairs(table).items():
            yield Recording(table.with_name(f"{name}.flac"), text.lower())


def _kaldi(folder: Path) -> Iterator[Recording]:
    for table in folder.rglob("wav.scp"):
        texts = _pairs(table.with_name("text"))
        for name, path in _pairs(table).items():
            yield Recording(table.parent.parent / path, texts.get(name, "").lower())


def _pairs(table: Path) -> dict[str, str]:
    rows = (line.split(maxsplit=1) for line in table.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}
