"""Leaves what a first split of the session would have left, and loses nothing of an earlier one.

A piece that is superseded goes into `.replaced/`, and so does its take unless the reading stays in its row. A piece or
a take that someone has worked on stays where it is.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from xeno_pipeline.takes.split.companions import Companions
from xeno_pipeline.takes.split.matching import Match
from xeno_pipeline.takes.split.naming import Shelves, name_pieces
from xeno_pipeline.takes.split.pairing import pair, stands_for
from xeno_pipeline.takes.split.register import Cut, Earlier, Entry, Register, Session
from xeno_voice.core.names import fold
from xeno_voice.files.digests import digest
from xeno_voice.files.ownership import Standing, make_way, remove, rename
from xeno_voice.files.writing import check_unlocked, write_atomically, writing_to
from xeno_voice.project.editing import TableEdit
from xeno_voice.project.takes import stem_of

_A_PIECE = "a piece of this session"


@dataclass
class Filed:
    """`replaced` went into `.replaced/`. `faults` are files that were left and are at odds with this split."""

    pieces: list[tuple[Match, Path]] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def file_pieces(session: Session, matches: list[Match], shelves: Shelves) -> Filed:
    """Everything is checked before anything is moved, and a run that is killed is finished by the next."""
    return _Filing(session, matches, shelves).carry_out()


class _Filing:
    """Building one changes no file. It pairs the cuts with the earlier pieces, and names those to be written."""

    def __init__(self, session: Session, matches: list[Match], shelves: Shelves) -> None:
        self._session, self._shelves, self._companions, self._done = session, shelves, Companions(shelves), Filed()
        self._cuts = [Cut(number, match, digest(session.piece(match.span))) for number, match in enumerate(matches, 1)]
        files = shelves.recordings()
        self._register = Register(shelves.out, session, files, shelves.character.name if shelves.character else "")
        self._listed = {(entry.row, stem_of(entry.file)) for entry in self._register.own if entry.listed}

        found = self._register.earlier(self._cuts)
        self._pairs = {cut: self._marked_if_rejected(old, cut) for cut, old in pair(self._cuts, found, shelves).items()}
        self._successors = {old.path: cut for cut, old in self._pairs.items()}
        earlier = {old.path: old for old in (*found, *self._pairs.values())}.values()
        self._untouched = [old.path for old in earlier if old.is_untouched]
        self._left = [old for old in earlier if not old.is_untouched]
        self._stranded_takes = {  # someone has edited them, and their piece leaves its row
            path: takes
            for path in self._untouched
            if not self._stays_in_row(path) and (takes := self._companions.edited_takes(path))
        }

        settled = {cut for cut, old in self._pairs.items() if stands_for(old, cut.match, shelves)}
        to_write = [cut for cut in self._cuts if cut not in settled]
        self._paths = name_pieces(to_write, session.path, shelves, self._taken(files))

    def _marked_if_rejected(self, old: Earlier, cut: Cut) -> Earlier:
        is_recut = cut.digest != old.entry.digest and self._shelves.row_of(old.path) == cut.match.row
        return replace(old, is_rejected=is_recut and old.path.exists() and self._companions.is_rejected(old.path))

    def _stays_in_row(self, piece: Path) -> bool:
        cut = self._successors.get(piece)
        return bool(cut and cut.match.row and self._shelves.row_of(piece) in (cut.match.row, ""))

    def _taken(self, files: list[Path]) -> list[Path]:
        """The names that are in use once the untouched pieces and their takes have given up theirs."""
        going = set(self._untouched)
        with_takes = (path for path in going if path not in self._stranded_takes and self._companions.takes(path))
        freed = {fold(self._shelves.place_of(path)) for path in with_takes}
        takes = [path for path in self._companions.names_in_use() if self._shelves.place_of(path) not in freed]
        return [*(path for path in files if path not in going), *takes]

    def carry_out(self) -> Filed:
        moves = {path: new for piece in self._untouched for path, new in self._moves(piece).items() if path.exists()}
        entries = [*(self._entry(cut, path) for cut, path in self._paths.items()), *(old.entry for old in self._left)]
        table = self._table(entries)
        for path in (*moves, *filter(None, moves.values()), self._register.path):
            check_unlocked(path)
        if table:
            table.check()

        set_aside = {path: remove(path, Standing.KEEP, _A_PIECE) for path in moves}  # all, since two may change places
        names = {entry.file for entry in entries}
        to_unlist = [entry for entry in self._register.own if entry.listed and entry.file not in names]
        self._register.save([*entries, *to_unlist])  # so that a run after a kill still knows them
        for path, new in moves.items():
            if new and (waiting := set_aside[path]):
                self._bring_back(waiting, new)
            else:
                self._done.replaced.append(path)
        for cut, path in self._paths.items():
            write_atomically(path, self._session.piece(cut.match.span))
        if table:
            table.save()
        self._register.save(entries)

        self._done.pieces = [self._as_filed(cut) for cut in self._cuts]
        for old in self._left:
            self._report_left(old)
        cause = "was made from a piece that is not this row's any more. It has been edited, so it was left"
        for takes in self._stranded_takes.values():
            self._done.faults += [f"{take} {cause}; move it away" for take in takes]
        return self._done

    def _moves(self, piece: Path) -> dict[Path, Path | None]:
        """Each file that has to go, with its new name, or None if that is in `.replaced/`. The piece comes last."""
        cut = self._successors.get(piece)
        new = self._paths[cut] if cut else None
        if cut and new == piece:
            return {} if cut.digest == self._pairs[cut].entry.digest else {piece: None}  # a bake replaces its take
        moves = {path: new.with_suffix(".txt") if new else None for path in self._companions.transcripts(piece)}
        if piece not in self._stranded_takes:
            moves |= self._companions.take_files(piece, new if self._stays_in_row(piece) else None)
        return moves | {piece: None}

    def _bring_back(self, kept: Path, new: Path) -> None:
        if new.exists():  # a scratch take, or keys that have no take
            make_way(new, Standing.KEEP, _A_PIECE)
            self._done.replaced.append(new)
        with writing_to(new):
            new.parent.mkdir(parents=True, exist_ok=True)
        rename(kept, new)
        with suppress(OSError):
            kept.parent.rmdir()

    def _entry(self, cut: Cut, path: Path) -> Entry:
        row = cut.match.row
        needs_listing = self._shelves.row_of(path) != row or (row, path.stem) in self._listed
        listed = self._shelves.is_in_project and needs_listing
        return self._register.entry(path, cut.digest, cut.match.span, row, listed=listed)

    def _table(self, entries: list[Entry]) -> TableEdit | None:
        """A row that lists its takes finds no other, so its cell gains each retake and loses each that has gone."""
        project, who = self._shelves.project, self._shelves.character
        if not (project and who and self._shelves.is_in_project):
            return None
        wanted, table = defaultdict(list), TableEdit(project, who.table)
        for entry in entries:
            if entry.listed:
                wanted[entry.row].append(stem_of(entry.file))
        for line in who.lines:
            kept = [name for name in line.listed if (line.name, name) not in self._listed or name in wanted[line.name]]
            cell = tuple(dict.fromkeys([*kept, *wanted[line.name]]))
            if line.listed and set(cell) != set(line.listed):
                table.list_takes(line, cell)
        return table

    def _as_filed(self, cut: Cut) -> tuple[Match, Path]:
        """Where someone's own piece stands for the cut, it is in the row that they put it in."""
        if cut in self._paths:
            return cut.match, self._paths[cut]
        path = self._pairs[cut].path
        row = self._shelves.row_of(path)
        return replace(cut.match, line=self._shelves.line(row) if row else None, doubt=""), path

    def _report_left(self, old: Earlier) -> None:
        cut = self._successors.get(old.path)
        left = f"{old.path} has been {'changed or picked up' if old.is_changed else 'moved'}, so it was left"
        if old.is_rejected and not old.is_changed:
            self._done.faults.append(f"{old.path} was left, since its take is rejected; restore it to cut again")
        elif cut is None and not old.is_changed and any(new.digest == old.entry.digest for new in self._cuts):
            self._done.notes.append(f"{old.path} is someone's copy of a piece, and was left")
        elif not old.is_registered and not old.is_changed:
            doubt = "is not where its label or its words would put it, and may have been put there by hand"
            self._done.faults.append(f"{old.path} {doubt}, so it was left; if it is wrong there, move it away")
        elif cut is None:
            self._done.faults.append(f"{left}, but it is not a piece of the session any more; move it away")
        elif cut in self._paths:
            self._done.faults.append(f"{left}, but that reading belongs in {self._paths[cut]}; move it away")
        elif cut.digest != old.entry.digest:
            self._done.faults.append(f"{left}, but it would be cut differently; move it away to have it cut again")
        else:
            self._done.notes.append(left)
