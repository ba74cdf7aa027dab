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
from xeno_pipeline.takes.split.pairing import pair, row_of, stands_for
from xeno_pipeline.takes.split.record import Earlier, Entry, Record, Session
from xeno_voice.core.names import fold
from xeno_voice.files.digests import digest
from xeno_voice.files.ownership import Standing, make_way, remove, rename
from xeno_voice.files.writing import check_unlocked, write_atomically, writing_to
from xeno_voice.project.editing import Table
from xeno_voice.project.takes import stem_of

_A_PIECE = "a piece of this session"


@dataclass
class Filed:
    """`replaced` went into `.replaced/`. `faults` are files that were left and are at odds with today's split."""

    pieces: list[tuple[Match, Path]] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def file_pieces(session: Session, matches: list[Match], shelves: Shelves) -> Filed:
    """Everything is checked before anything is moved, and a run that is killed is finished by the next."""
    return _Filing(session, matches, shelves).carry_out()


class _Filing:
    def __init__(self, session: Session, matches: list[Match], shelves: Shelves) -> None:
        self._session, self._matches, self._shelves = session, matches, shelves
        self._done, self._companions = Filed(), Companions(shelves)
        self._digests = [digest(session.piece(match.span)) for match in matches]
        files = shelves.recordings()
        member = shelves.character.name if shelves.character else ""
        self._record = Record(shelves.out, session, [path for path in files if not path.samefile(session.path)], member)
        self._listed = {(entry.row, stem_of(entry.file)) for entry in self._record.own if entry.listed}
        found = list(
            self._record.earlier({held: match.span for held, match in zip(self._digests, matches, strict=True)})
        )
        self._pairs = pair(matches, self._digests, found, shelves)
        for at, old in self._pairs.items():
            is_recut = self._digests[at] != old.entry.digest and shelves.row_of(old.path) == row_of(matches[at])
            if is_recut and old.path.exists() and self._companions.is_rejected(old.path):
                self._pairs[at] = replace(old, is_rejected=True)
        self._earlier = {old.path: old for old in (*found, *self._pairs.values())}
        self._successors = {old.path: at for at, old in self._pairs.items()}
        self._ours = [old for old in self._earlier.values() if old.standing is Standing.KEEP]
        self._stuck = {
            old.path: takes
            for old in self._ours
            if not self._stays_in_row(old) and (takes := self._companions.edited_takes(old.path))
        }
        unfiled = {
            at: match
            for at, match in enumerate(matches)
            if at not in self._pairs or not stands_for(self._pairs[at], match, shelves)
        }
        self._paths = name_pieces(unfiled, session.path, shelves, self._taken(files))

    def _stays_in_row(self, old: Earlier) -> bool:
        at = self._successors.get(old.path)
        row = "" if at is None else row_of(self._matches[at])
        return bool(row) and self._shelves.row_of(old.path) in (row, "")

    def _taken(self, files: list[Path]) -> list[Path]:
        """The names that are in use once our own pieces and their takes have given up theirs."""
        ours = {old.path for old in self._ours}
        freed = {
            fold(self._shelves.place_of(path)) for path in ours - self._stuck.keys() if self._companions.takes(path)
        }
        takes = [path for path in self._companions.names_in_use() if self._shelves.place_of(path) not in freed]
        return [*(path for path in files if path not in ours), *takes]

    def carry_out(self) -> Filed:
        moves = {path: new for old in self._ours for path, new in self._moves(old).items() if path.exists()}
        entries = [self._entry(at, path) for at, path in self._paths.items()]
        table = self._table(entries)
        for path in (*moves, *filter(None, moves.values()), self._record.path):
            check_unlocked(path)
        if table:
            table.check()
        kept = {path: remove(path, Standing.KEEP, _A_PIECE) for path in moves}  # all, since two may change places
        theirs = [old for old in self._earlier.values() if old.standing is not Standing.KEEP]
        entries += [old.entry for old in theirs]
        names = {entry.file for entry in entries}
        to_unlist = [entry for entry in self._record.own if entry.listed and entry.file not in names]
        self._record.save([*entries, *to_unlist])  # so that a run after a kill still knows them
        for path, new in moves.items():
            if new and (waiting := kept[path]):
                self._bring_back(waiting, new)
            else:
                self._done.replaced.append(path)
        for at, path in self._paths.items():
            write_atomically(path, self._session.piece(self._matches[at].span))
        if table:
            table.save()
        self._record.save(entries)
        self._done.pieces = [self._piece(at) for at in range(len(self._matches))]
        for old in theirs:
            self._name_left(old)
        for takes in self._stuck.values():
            cause = "was made from a piece that is not this row's any more. It has been edited, so it was left"
            self._done.faults += [f"{take} {cause}; move it away" for take in takes]
        return self._done

    def _moves(self, old: Earlier) -> dict[Path, Path | None]:
        """Each file that has to go, with its new name, or None if that is in `.replaced/`. The piece comes last."""
        at = self._successors.get(old.path)
        new = None if at is None else self._paths[at]
        if at is not None and new == old.path:
            return {} if self._digests[at] == old.entry.digest else {old.path: None}  # a bake replaces its take
        moves = {path: new.with_suffix(".txt") if new else None for path in self._companions.transcripts(old.path)}
        if old.path not in self._stuck:
            moves |= self._companions.take_files(old.path, new if self._stays_in_row(old) else None)
        return moves | {old.path: None}

    def _bring_back(self, kept: Path, new: Path) -> None:
        if new.exists():  # a scratch take, or keys that have no take
            make_way(new, Standing.KEEP, _A_PIECE)
            self._done.replaced.append(new)
        with writing_to(new):
            new.parent.mkdir(parents=True, exist_ok=True)
        rename(kept, new)
        with suppress(OSError):
            kept.parent.rmdir()

    def _entry(self, at: int, path: Path) -> Entry:
        match, row = self._matches[at], row_of(self._matches[at])
        is_unlisted = self._shelves.row_of(path) != row or (row, path.stem) in self._listed
        listed = self._shelves.is_in_project and is_unlisted
        return self._record.entry(path, self._digests[at], match.span, row, listed=listed)

    def _table(self, entries: list[Entry]) -> Table | None:
        """A row that lists its takes finds no other, so its cell gains each retake and loses each that has gone."""
        project, who = self._shelves.project, self._shelves.character
        if not (project and who and self._shelves.is_in_project):
            return None
        wanted, table = defaultdict(list), Table(project, who.table)
        left = (old.entry for old in self._earlier.values() if old.standing is not Standing.KEEP)
        for entry in (*entries, *left):
            if entry.listed:
                wanted[entry.row].append(stem_of(entry.file))
        for line in who.lines:
            kept = [name for name in line.listed if (line.name, name) not in self._listed or name in wanted[line.name]]
            cell = tuple(dict.fromkeys([*kept, *wanted[line.name]]))
            if line.listed and set(cell) != set(line.listed):
                table.list_takes(line, cell)
        return table

    def _piece(self, at: int) -> tuple[Match, Path]:
        if at in self._paths:
            return self._matches[at], self._paths[at]
        path = self._pairs[at].path
        row = self._shelves.row_of(path)
        return replace(self._matches[at], line=self._shelves.line(row) if row else None, doubt=""), path

    def _name_left(self, old: Earlier) -> None:
        at = self._successors.get(old.path)
        left = f"{old.path} has been {'changed or picked up' if old.is_changed else 'moved'}, so it was left"
        if old.is_rejected and not old.is_changed:
            self._done.faults.append(f"{old.path} was left, since its take is rejected; restore it to cut again")
        elif at is None and old.entry.digest in self._digests and not old.is_changed:
            self._done.notes.append(f"{old.path} is someone's copy of a piece, and was left")
        elif not old.is_recorded and not old.is_changed:
            doubt = "is not where its label or its words would put it, and may have been put there by hand"
            self._done.faults.append(f"{old.path} {doubt}, so it was left; if it is wrong there, move it away")
        elif at is None:
            self._done.faults.append(f"{left}, but it is not a piece of the session any more; move it away")
        elif at in self._paths:
            self._done.faults.append(f"{left}, but that reading belongs in {self._paths[at]}; move it away")
        elif self._digests[at] != old.entry.digest:
            self._done.faults.append(f"{left}, but it would be cut differently; move it away to have it cut again")
        else:
            self._done.notes.append(left)
