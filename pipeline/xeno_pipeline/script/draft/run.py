"""Drafts one character's rows, in the project or in a locale. No row and no file that exists is changed."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xeno_pipeline.script.draft.columns import Wanted
from xeno_pipeline.script.draft.files import Arrival, arrivals_of, copy_in, find_delivery, places_in
from xeno_pipeline.script.draft.translations import check_translated, note_sources, untranslated
from xeno_pipeline.script.draft.words import Entry, Words, read_words_sheet
from xeno_pipeline.script.originals import Originals
from xeno_pipeline.takes.bake.project import check_writable, recordings_folder
from xeno_pipeline.takes.deliveries import Index, family_of, without
from xeno_pipeline.takes.names import is_safe
from xeno_voice import Project, VoiceError
from xeno_voice.core.names import fold, squash
from xeno_voice.files.writing import check_unlocked
from xeno_voice.project.editing import TableEdit, editing
from xeno_voice.project.lines import Character, Line
from xeno_voice.project.loading import child
from xeno_voice.project.take_lists import parts_of
from xeno_voice.project.takes import stem_of


@dataclass
class Drafted:
    """`faults` are what someone has to see to. `kept` are rows that were given other words than they have, and
    `unused` the names in the sheet that nothing here has."""

    table: Path
    folder: Path
    rows: int = 0
    copied: int = 0
    present: int = 0
    faults: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    other_languages: list[str] = field(default_factory=list)  # folders that were passed over
    other_names: list[str] = field(default_factory=list)  # the characters whose rows were passed over
    other_characters: int = 0  # recordings that the sheet gives to them
    untranslated: list[str] = field(default_factory=list)  # rows that were given the original's very words


def draft(project: Project, member: str, sources: Sequence[Path], sheet: Path | None) -> Drafted:
    """Everything is read and checked before anything is written."""
    check_writable(project)
    with editing(project) as current:
        return _draft(current, member, sources, sheet)


def _draft(project: Project, member: str, sources: Sequence[Path], sheet: Path | None) -> Drafted:
    wanted = Wanted(member, project.language, project.original.language if project.original else "", (*project.names,))
    job = _Draft(project, member, read_words_sheet(sheet, project.config.code_page, wanted) if sheet else Words())
    arrivals = job.arrivals_from(sources)
    can_do_without = sheet and (project.original or not sources)
    if not (arrivals or job.done.faults or can_do_without):
        raise VoiceError(f"no recordings of {member} in {', '.join(map(str, sources))}")
    if not project.original:
        job.add_rows(arrivals if sources else job.sheet_alone())
        return job.finish()
    job.translate(project.select([member])[0], project.original.select([member])[0], arrivals)
    if sheet and not job.sheet.names_language:
        check_translated(sheet, project, job.matched)
    added = {line: job.matched.get(line, []) for line in job.translated}
    job.done.untranslated = [line.name for line in untranslated(project, added)]
    if added:
        check_unlocked(Originals(project).path)
    done = job.finish()
    if added:
        note_sources(project, added)
    return done


class _Draft:
    def __init__(self, project: Project, member: str, sheet: Words) -> None:
        self._character = who = project.select([member])[0] if project.original else project.character(member)
        name = who.name if who else member.strip()
        if not who and not is_safe(name):
            raise VoiceError(f"{member} cannot be the name of a character's table and folder")
        table = who.table if who else child(project.home, "lines") / f"{name}.csv"
        self.done, self._table = Drafted(table, child(recordings_folder(project), name)), TableEdit(project, table)
        self._language, self._page = project.language, project.config.code_page
        self.sheet, self._by_name = sheet, Index((entry.name, entry) for entry in sheet.entries)
        self._anyones = Index((entry.name, entry) for entry in (*sheet.entries, *sheet.others))
        self._own = set(sheet.entries)
        self._other_names = {squash(entry.character) for entry in sheet.others} - {""}
        self.matched: dict[Line, list[Entry]] = defaultdict(list)  # in a locale, the sheet's rows for each
        self.translated: list[Line] = []  # the rows that gain words
        self._used: set[str] = set()
        self._copies: list[tuple[Arrival, bool]] = []  # each with whether its words go in a .txt

    def arrivals_from(self, sources: Sequence[Path]) -> list[Arrival]:
        """The member's recordings in the wanted language, each with its words."""
        delivered, self.done.other_languages = find_delivery(sources, self.done.folder, self._language)
        own = [(path, place) for path, place in delivered if not self._is_anothers(place)]
        self.done.other_names = sorted({entry.character for entry in self.sheet.others})
        self.done.other_characters = len(delivered) - len(own)
        arrivals = arrivals_of(own, self.done.folder, self._page, self.done.faults)
        return [replace(arrival, words=arrival.words or self._words_for(arrival.place)) for arrival in arrivals]

    def _is_anothers(self, place: str) -> bool:
        """Whether the sheet gives the recording to another character, or leaves it to a folder that has their name."""
        found = self._anyones.find(place) or self._anyones.find(family_of(place))
        if not self._other_names.isdisjoint(map(squash, place.split("/")[:-1])):
            return not any("/" in entry.name.replace("\\", "/") for entry in self._own.intersection(found))
        return bool(found) and self._own.isdisjoint(found)

    def _words_for(self, place: str) -> str:
        found = self._by_name.find(place) or self._by_name.find(family_of(place))
        self._used.update(entry.name for entry in found)
        wordings = {entry.words for entry in found if entry.words}
        if len(wordings) > 1:
            self.done.faults.append(f"the sheet has several wordings for {place}; put its folder before its name there")
            return ""
        return next(iter(wordings), "")

    def sheet_alone(self) -> list[Arrival]:
        """Rows may come before their recordings do."""
        places = dict.fromkeys(without(self._language, entry.name.replace("\\", "/")) for entry in self.sheet.entries)
        return [Arrival(Path(), place, None, self._words_for(place)) for place in places]

    def add_rows(self, arrivals: list[Arrival]) -> None:
        """Recordings of one family, such as `ow1` and `ow2`, share a row if they say the same."""
        who, families = self._character, defaultdict[str, dict[str, list[Arrival]]](lambda: defaultdict(list))
        there = {*places_in(self.done.folder), *(fold(arrival.place) for arrival in arrivals)}
        for arrival in arrivals:
            if who and (line := _owner(who, arrival.place, there)):
                self._bring([arrival], line.words)
                self._note_if_reworded(line, arrival.words)
            else:
                families[fold(family_of(arrival.place))][squash(arrival.words) or arrival.words].append(arrival)
        names = {fold(line.name) for line in who.lines} if who else set()
        for family in families.values():
            for takes in family.values():
                first = takes[0]
                name = _free_name(family_of(first.place) if len(takes) > 1 and len(family) == 1 else first.place, names)
                self._add({"Name": name, "Takes": _takes_cell(take.place for take in takes), "Subtitle": first.words})
                self._bring(takes, first.words)

    def translate(self, who: Character, original: Character, arrivals: list[Arrival]) -> None:
        rows = Index((place, line) for line in who.lines for place in _known_as(original, line))
        takes = self._takes_by_row(who, original, rows, arrivals)
        written = self._words_by_row(who, rows, takes)
        recorded = defaultdict(list)
        for path in places_in(self.done.folder).values():
            place = path.relative_to(self.done.folder).with_suffix("").as_posix()
            recorded[who.line_for(place)].append(place)
        for line in who.lines:
            words = next((take.words for take in takes[line] if take.words), written.get(line, ""))
            self._translate_row(who, line, words, takes[line], recorded[line])

    def _takes_by_row(
        self, who: Character, original: Character, rows: Index[Line], arrivals: list[Arrival]
    ) -> dict[Line, list[Arrival]]:
        takes: dict[Line, list[Arrival]] = defaultdict(list)
        for arrival in arrivals:
            own = who.line_for(arrival.place)
            found = rows.find(arrival.place) or ([own] if own else rows.find(family_of(arrival.place)))
            if len(found) == 1:
                takes[found[0]].append(arrival)
            else:
                which = f"could be {' or '.join(line.name for line in found)}" if found else "belongs to no row"
                self.done.faults.append(f"{arrival.source} {which} of {original.table.name}, and was left out")
        return takes

    def _words_by_row(self, who: Character, rows: Index[Line], takes: dict[Line, list[Arrival]]) -> dict[Line, str]:
        written: dict[Line, str] = {}
        for entry in self.sheet.entries:
            name, words = entry.name, entry.words
            found = rows.find(name) or ([own] if (own := who.line_for(name)) else [])
            if len(found) == 1:
                self._used.add(name)
                self.matched[found[0]].append(entry)
                if words and squash(written.setdefault(found[0], words)) != squash(words) and not takes[found[0]]:
                    self.done.kept.append(found[0].name)  # its takes share one subtitle
        return written

    def _translate_row(self, who: Character, line: Line, words: str, takes: list[Arrival], recorded: list[str]) -> None:
        """`takes` are arriving, and `recorded` are the places of the row's recordings that are there already."""
        unfound = [take for take in takes if who.line_for(take.place) is not line]
        if line.row:
            self._note_if_reworded(line, words)
            if unfound:
                cell = _takes_cell(take.place for take in takes)
                self.done.faults.append(f"{who.table}, row {line.row}: to hear them, put {cell} in Takes")
        elif words or unfound:
            places = [*map(who.takes.place_of, line.takes), *recorded, *(take.place for take in takes)]
            self._add({"Name": line.name, "Subtitle": words, "Takes": _takes_cell(places) if unfound else ""})
            if words:
                self.translated.append(line)
        self._bring(takes, line.words if line.row else words)

    def _note_if_reworded(self, line: Line, words: str) -> None:
        if words and squash(words) not in (squash(line.words), squash(line.subtitle)):
            self.done.kept.append(line.name)

    def _add(self, cells: dict[str, str]) -> None:
        self._table.add(cells)
        self.done.rows += 1

    def _bring(self, takes: list[Arrival], words: str) -> None:
        self._copies += [(take, bool(take.words) and squash(take.words) != squash(words)) for take in takes]

    def finish(self) -> Drafted:
        self._table.check()
        for arrival, with_words in self._copies:
            copy_in(arrival, with_words=with_words)
            if arrival.copy:
                self.done.copied += 1
            elif arrival.source.is_file():
                self.done.present += 1
        self._table.save()
        names = dict.fromkeys(entry.name for entry in self.sheet.entries)
        self.done.unused = [name for name in names if name not in self._used]
        self.done.kept = list(dict.fromkeys(self.done.kept))
        return self.done


def _owner(who: Character, place: str, there: set[str]) -> Line | None:
    """The row that would play it. An entry plays one file, so `01` is not `cave/01` if there is an `01` as well."""
    entry = who.lists.entry_for(place)
    names_another_file = entry and entry != parts_of(place) and "/".join(entry) in there
    return None if names_another_file else who.line_for(place)


def _known_as(original: Character, line: Line) -> list[str]:
    own = line.original or line
    return [line.name, *map(stem_of, (*line.listed, *own.listed)), *map(original.takes.place_of, own.takes)]


def _free_name(place: str, names: set[str]) -> str:
    stem, whole = place.rpartition("/")[2].lstrip("# ") or "line", place.replace("/", "-").lstrip("# ") or "line"
    choices = itertools.chain((stem, whole), (f"{whole}-{number}" for number in itertools.count(2)))
    name = next(choice for choice in choices if fold(choice) not in names)
    names.add(fold(name))
    return name


def _takes_cell(places: Iterable[str]) -> str:
    """A place that itself ends like an audio file gets an extension, so that its end is not taken for one."""
    return "|".join(dict.fromkeys(place if stem_of(place) == place else f"{place}.wav" for place in places))
