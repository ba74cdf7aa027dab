"""Where pieces go, and what they are called."""

import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from xeno_pipeline.takes.bake.plan import find_recordings
from xeno_pipeline.takes.bake.project import recordings_folder
from xeno_pipeline.takes.names import is_safe, is_safe_place, next_place
from xeno_pipeline.takes.split.matching import Match
from xeno_pipeline.takes.split.register import Cut
from xeno_voice import Project, VoiceError
from xeno_voice.core.names import fold
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.loading import child


@dataclass(frozen=True)
class Shelves:
    """`out` is for the pieces that match one of the character's rows, and `unmatched` for the rest."""

    out: Path
    unmatched: Path
    project: Project | None = None
    character: Character | None = None

    @cached_property
    def is_in_project(self) -> bool:
        """Whether `out` is the folder that the character's takes are baked from."""
        if not self.project or not self.character:
            return False
        return self.out.resolve() == child(recordings_folder(self.project), self.character.name).resolve()

    def recordings(self) -> list[Path]:
        folders = [(self.unmatched, self.out), (self.out, self.unmatched)]
        found = (find_recordings(folder, other, "wav") for folder, other in folders if folder.is_dir())
        return list(dict.fromkeys(path for path, _ in itertools.chain(*found)))

    def place_of(self, path: Path) -> str:
        """Its path in `out`, less the extension. Empty for one that is unmatched."""
        return "" if path.is_relative_to(self.unmatched) else path.relative_to(self.out).with_suffix("").as_posix()

    def row_of(self, path: Path) -> str:
        place = self.place_of(path)
        line = self.character.line_for(place) if self.character and place else None
        return line.name if line else ""

    def line(self, name: str) -> Line:
        assert self.character
        if name not in self._lines:
            raise VoiceError(f"{self.character.table} lost its row {name} during the split; run it again")
        return self._lines[name]

    @cached_property
    def _lines(self) -> dict[str, Line]:
        return {line.name: line for line in self.character.lines} if self.character else {}


def name_pieces(cuts: list[Cut], session: Path, shelves: Shelves, taken: list[Path]) -> dict[Cut, Path]:
    """`taken` are the paths that are in use, whatever their extension."""
    who, paths = shelves.character, {}
    places = {fold(place) for path in taken if (place := shelves.place_of(path))}
    stems = {place.rpartition("/")[2] for place in places}
    strays = {fold(path.stem) for path in taken if path.parent == shelves.unmatched}
    labelled = {cut for cut in cuts if who and _names_a_take(who, cut.match)}
    for cut in sorted(cuts, key=lambda cut: cut not in labelled):  # so that no other piece takes a label's name
        label = cut.match.label
        if who and cut.match.line:
            is_free = cut in labelled and fold(label.rpartition("/")[2]) not in stems
            place = label if is_free else next_place(who, shelves.line(cut.match.row), places, stems)
            places.add(fold(place))
            stems.add(fold(place.rpartition("/")[2]))
            paths[cut] = shelves.out / f"{place}.wav"
        else:
            stem = _free_stem(label, f"{session.stem}_{cut.number:03}", strays)
            strays.add(fold(stem))
            paths[cut] = shelves.unmatched / f"{stem}.wav"
    return paths


def _names_a_take(who: Character, match: Match) -> bool:
    line = who.line_for(match.label) if is_safe_place(match.label) else None
    return line is not None and line.name == match.row


def _free_stem(label: str, otherwise: str, taken: set[str]) -> str:
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]+', "_", label).strip(" ._")
    stem = stem if is_safe(stem) else otherwise
    choices = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(choice for choice in choices if fold(choice) not in taken)
