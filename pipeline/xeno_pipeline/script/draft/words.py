"""A script of file names and their words, read for one character and one language."""

import itertools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from xeno_pipeline.script.draft.columns import Unclear, Wanted, first, original_column, titles_in, words_column
from xeno_pipeline.script.draft.language_titles import nearest_languages
from xeno_pipeline.script.draft.sheets import NO_HEADER, pairs_in, read_sheets
from xeno_pipeline.script.draft.titles import SPEECH, Holds, Title
from xeno_pipeline.takes.deliveries import place_in
from xeno_voice import InputError
from xeno_voice.core.names import squash
from xeno_voice.suggestions import suggest
from xeno_voice.tables.sheet import Sheet, unguard
from xeno_voice.tables.text import CodePage

Rows = list[tuple[int, list[str]]]  # each with its number
_NO_SENTENCE = re.compile(r"[\W\d]*|\w*[\d_]\w*")  # what a column called `Line` may hold instead
_TICKS = ("yes", "no", "y", "n", "x", "true", "false", "ok", "done")


@dataclass(frozen=True)
class Entry:
    """`name` is a file's, less its extension. `original` is what the words were translated from, if the sheet says."""

    name: str
    words: str
    original: str = ""
    character: str = ""


@dataclass
class Words:
    """`others` are the rows of other characters. `names_language` is whether the sheet says what its words are in."""

    entries: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)
    names_language: bool = True


def read_words_sheet(path: Path, page: CodePage, wanted: Wanted) -> Words:
    """A sheet of two columns needs no header."""
    found = Words()
    for sheet in read_sheets(path, page, wanted):
        try:
            entries, names_language = _read(sheet, wanted)
        except Unclear as error:
            raise InputError(path, str(error), f"sheet {sheet.title}" if sheet.title else "") from error
        found.names_language &= names_language
        for entry in entries:
            is_own = not entry.character or _names_member(entry.character, wanted.member)
            (found.entries if is_own else found.others).append(entry)
    if found.others and not found.entries:
        there = suggest(wanted.member, (entry.character for entry in found.others))
        raise InputError(path, f"has no row for {wanted.member}. {there}")
    if not any(entry.words for entry in found.entries):
        raise InputError(path, f"holds no words in {wanted.language}; it needs a column of file names and one of text")
    return found


def _read(sheet: Sheet, wanted: Wanted) -> tuple[list[Entry], bool]:
    """Its rows in the wanted language, and whether it says that they are in it."""
    if sheet.header == NO_HEADER:
        entries = [Entry(place_in(unguard(name)), unguard(words)) for name, words, *_ in pairs_in(sheet)]
        _check_language_in_name(sheet, wanted)
        return entries, False
    titles, rows = titles_in(sheet.grid[sheet.header], wanted), list(sheet.body())
    titles = [
        replace(title, holds=Holds.OTHER) if _is_wordless(title, titles, rows, wanted) else title for title in titles
    ]
    who, words = _character_column(titles, rows, wanted), words_column(titles, wanted)
    name = first([title for title in titles if title != who], Holds.FILE, Holds.KEY)
    original, language = original_column(titles, words, wanted), first(titles, Holds.LANGUAGE)
    rows = [(number, cells) for number, cells in rows if _cell(cells, name)]
    characters = _characters(rows, who)
    if language and not words.language and any(_cell(cells, language) for _, cells in rows):
        rows = _in_language(rows, language, wanted)
    elif not words.language:
        _check_language_in_name(sheet, wanted)
    entries = []
    for number, cells in rows:
        source = "" if _NO_SENTENCE.fullmatch(_cell(cells, original)) else _cell(cells, original)
        files = filter(None, map(str.strip, _cell(cells, name).split("|")))
        entries += [Entry(place_in(file), _cell(cells, words), source, characters[number]) for file in files]
    return entries, bool(words.language)


def _is_wordless(title: Title, titles: list[Title], rows: Rows, wanted: Wanted) -> bool:
    """`Line` may hold numbers, `Translated` ticks, and `Target` characters. Then they are not the words."""
    if title.holds not in SPEECH or title.language or len(titles) <= 2:
        return False
    has_rival = sum(other.holds in SPEECH for other in titles) > 1
    marks = {*_TICKS, *map(squash, wanted.cast)} if has_rival else set()
    texts = [text for _, cells in rows if (text := _cell(cells, title))]
    return bool(texts) and all(_NO_SENTENCE.fullmatch(text) or squash(text) in marks for text in texts)


def _cell(cells: list[str], column: Title | None) -> str:
    return unguard(cells[column.at]) if column and column.at < len(cells) else ""


def _check_language_in_name(sheet: Sheet, wanted: Wanted) -> None:
    """`fr.csv` is not German. A translation may keep the name of the file that was sent out, though."""
    for name in (sheet.title, sheet.path.stem):
        tag = wanted.language_in(name)
        if tag and wanted.among({tag}):
            return
        if tag and not (wanted.original and nearest_languages(wanted.original, [tag])):
            remedy = f"give --voice {tag}, or title the column of words {wanted.language}"
            raise Unclear(f"by the name '{name}', its words are in {tag} and not {wanted.language}; {remedy}")


def _in_language(rows: Rows, column: Title, wanted: Wanted) -> Rows:
    tags = {text: wanted.language_in(text) for text in {_cell(cells, column) for _, cells in rows}}
    if len(fitting := wanted.among({*tags.values()})) != 1:
        there = ", ".join(f"'{text}'" for text in sorted(tags))
        raise Unclear(f"no one language under '{column.text}' is plainly {wanted.language}, among {there}")
    return [(number, cells) for number, cells in rows if tags[_cell(cells, column)] in fitting]


def _character_column(titles: list[Title], rows: Rows, wanted: Wanted) -> Title | None:
    """`Sprecher` may be the actor, and `Name` the file's. They are the character's if they name one of the cast."""
    if found := first(titles, Holds.CHARACTER):
        return found
    keys = [title for title in titles if title.holds in (Holds.FILE, Holds.KEY)]
    possible = [title for title in titles if title.holds is Holds.PERSON]
    possible += [title for title in keys if title.holds is Holds.KEY and len(keys) > 1]
    for title in possible:
        texts = {_cell(cells, title) for _, cells in rows}
        if any(_names_member(text, name) for text in texts for name in (wanted.member, *wanted.cast)):
            return title
    return None


def _characters(rows: Rows, column: Title | None) -> dict[int, str]:
    """By row. A name that is written once over a block of rows, as a merged cell is, holds for all of them."""
    written = {number: _cell(cells, column) for number, cells in rows}
    blanks = [number for number, name in written.items() if not name]
    has_several = len({squash(name) for name in written.values() if name}) > 1
    repeats = any(name and name == below for name, below in itertools.pairwise(written.values()))
    if blanks and has_several and (repeats or blanks[0] == rows[0][0]):
        raise Unclear(f"row {blanks[0]} names no character, and the sheet has several; fill it in")
    for above, number in itertools.pairwise(list(written)):
        written[number] = written[number] or written[above]
    return written


def _names_member(cell: str, member: str) -> bool:
    """`KAEL`, `Kael (shouting)`, `Kael V.O.` and `Kael & Mira` all name Kael."""
    names = re.split(r"[,/&+|;]| and ", re.sub(r"[(\[].*?[)\]]| (?:V\.?O|O\.?[SC]|CONT['’]?D)\b\.?", "", cell))
    return squash(member) in map(squash, (cell, *names))
