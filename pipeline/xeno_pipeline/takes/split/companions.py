"""The files that go where a piece goes: its transcript, and the take that was baked from it."""

from collections import defaultdict
from pathlib import Path

from xeno_pipeline.takes.bake.listing import Listing
from xeno_pipeline.takes.split.naming import Shelves
from xeno_voice.core.names import fold
from xeno_voice.files.seal import tag_of
from xeno_voice.project.keys import keys_path
from xeno_voice.project.takes import Take, rejection_path


class Companions:
    def __init__(self, shelves: Shelves) -> None:
        self._shelves, self._listing = shelves, Listing()
        self._takes: dict[str, list[Take]] = defaultdict(list)
        if who := shelves.character:
            for take in (*who.takes.all(), *(hidden for hidden, _ in who.takes.doubles)):
                if not take.is_scratch:
                    self._takes[fold(who.takes.place_of(take))].append(take)

    def names_in_use(self) -> list[Path]:
        """For each take, the piece that would be baked into it."""
        return [self._shelves.out / f"{place}.wav" for place in self._takes]

    def transcripts(self, piece: Path) -> list[Path]:
        return self._listing.with_stem(piece, (".txt",))

    def takes(self, piece: Path) -> list[Path]:
        place = fold(self._shelves.place_of(piece))
        return [take.path for take in self._takes.get(place, ())] if self._shelves.is_in_project else []

    def is_rejected(self, piece: Path) -> bool:
        return any(rejection_path(take).exists() for take in self.takes(piece))

    def edited_takes(self, piece: Path) -> list[Path]:
        """Those whose seal is broken or gone."""
        return [take for take in self.takes(piece) if not (tag := tag_of(take)) or tag.intact is False]

    def take_files(self, piece: Path, successor: Path | None) -> dict[Path, Path | None]:
        """Its takes with their keys and rejections, each with its name as a take of `successor`."""
        who, files = self._shelves.character, dict[Path, Path | None]()
        for take in self.takes(piece):
            new = who.folder / f"{self._shelves.place_of(successor)}{take.suffix}" if who and successor else None
            files[take] = new
            for beside in (keys_path, rejection_path):
                for name in self._listing.spellings(str(take.parent), beside(take).name):
                    files[take.with_name(name)] = beside(new) if new else None
        return files
