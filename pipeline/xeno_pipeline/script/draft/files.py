"""The recordings that are brought in, and their copies in the project."""

import filecmp
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xeno_pipeline.takes.bake.listing import Listing
from xeno_pipeline.takes.bake.mixed import is_language
from xeno_pipeline.takes.bake.plan import SUFFIXES, find_recordings
from xeno_pipeline.takes.deliveries import in_order, names_language, without
from xeno_pipeline.takes.names import is_safe_place
from xeno_voice import InputError
from xeno_voice.core.names import fold
from xeno_voice.files.writing import is_litter, replacing, write_atomically, writing_to
from xeno_voice.tables.text import CodePage, read_text


@dataclass(frozen=True)
class Arrival:
    """`place` is its path in the character's folder, less the extension. `copy` is None if it is there already."""

    source: Path
    place: str
    copy: Path | None
    words: str


def places_in(folder: Path) -> dict[str, Path]:
    return {fold(place): path for path, place in _below(folder, folder)} if folder.is_dir() else {}


def find_delivery(sources: Sequence[Path], folder: Path, language: str) -> tuple[list[tuple[Path, str]], list[str]]:
    """Each recording with its place; and the folders passed over, as `nl/` is when it is beside the wanted `cs/`."""
    found = list(_recordings(sources, folder))
    is_new = [not path.resolve().is_relative_to(folder.resolve()) for path, _ in found]
    ways = {tuple(place.split("/")[:-1]) for (_, place), new in zip(found, is_new, strict=True) if new}
    steps = {(way[:at], name) for way in ways for at, name in enumerate(way)}
    forks = {above for above, name in steps if names_language(language, name)}
    others = {
        name for above, name in steps if above in forks and is_language(name) and not names_language(language, name)
    }
    return [
        (path, without(language, place) if new else place)
        for (path, place), new in zip(found, is_new, strict=True)
        if others.isdisjoint(place.split("/")[:-1])
    ], sorted(others)


def arrivals_of(recordings: list[tuple[Path, str]], folder: Path, page: CodePage, faults: list[str]) -> list[Arrival]:
    """With the words of any .txt beside each. One that cannot have its own name in `folder` is added to `faults`."""
    there, listing, found = places_in(folder), Listing(), dict[str, Arrival]()
    for source, place in sorted(recordings, key=lambda pair: in_order(pair[1])):
        other = found[fold(place)].source if fold(place) in found else there.get(fold(place))
        if not is_safe_place(place) or place != place.strip():
            faults.append(f"{source} has a name that not every system allows, and was left out")
        elif other and not any(filecmp.cmp(source, own, shallow=False) for own in listing.with_stem(other, SUFFIXES)):
            faults.append(f"{source} was left out, since another recording has its name: {other}")
        elif fold(place) not in found:
            transcript = next(iter(listing.with_stem(source, (".txt",))), None)
            words = " ".join(read_text(transcript, page).removeprefix("\ufeff").split()) if transcript else ""
            found[fold(place)] = Arrival(source, place, None if other else folder / f"{place}{source.suffix}", words)
    return list(found.values())


def _recordings(sources: Sequence[Path], folder: Path) -> Iterator[tuple[Path, str]]:
    for source in sources:
        if not source.exists():
            raise InputError(source, "no such file or folder")
        if folder.resolve() in (source.resolve(), *source.resolve().parents):  # already in the project
            inside = source.resolve()
            yield from (
                (path, place) for path, place in _below(folder, folder) if path.resolve().is_relative_to(inside)
            )
        elif source.is_dir():
            yield from _below(source, folder)
        elif source.name.lower().endswith(SUFFIXES) and not is_litter(source.name):
            yield source, source.stem


def _below(source: Path, skipped: Path) -> Iterator[tuple[Path, str]]:
    for path, _ in find_recordings(source, skipped, "wav"):
        yield path, path.relative_to(source).with_suffix("").as_posix()


def copy_in(arrival: Arrival, *, with_words: bool) -> None:
    """`with_words` puts them in a .txt beside it, for a take that does not say what its row does."""
    if arrival.copy is None or arrival.copy.exists():
        return
    if with_words and not (transcript := arrival.copy.with_suffix(".txt")).exists():
        write_atomically(transcript, arrival.words.encode())
    with (
        replacing(arrival.copy) as partial,
        arrival.source.open("rb") as source,
        writing_to(arrival.copy),
        partial.open("wb") as copy,
    ):
        shutil.copyfileobj(source, copy)
