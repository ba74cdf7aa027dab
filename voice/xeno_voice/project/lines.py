"""A character's table of lines."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from xeno_voice.core.bank import Story
from xeno_voice.core.names import category_key, fold, is_within, short_category
from xeno_voice.project.declaring import CATEGORY, DECIBELS, FRACTION, NAME, TEXT, Column, Kind, Layout, column, number
from xeno_voice.project.story import STORY_PARTS, read_story
from xeno_voice.project.take_lists import Parts, TakeLists, parts_of
from xeno_voice.project.takes import Take, TakeFolder, stem_of, unnumbered
from xeno_voice.tables.sheet import Row
from xeno_voice.tables.text import CodePage

EXPRESSIONS = ("happy", "angry", "sad", "relaxed", "surprised", "neutral")


def _expression(text: str) -> str:
    return fold(text) if fold(text) in EXPRESSIONS else text


def _entries(text: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in re.split(r"[|\n]", text) if entry.strip())


@dataclass(frozen=True, eq=False)
class Line:
    """One row. Each `column` field is a column of the table. docs/architecture.md has the steps for adding one."""

    character: str
    row: int
    name: str = column(
        "Name",
        "",
        NAME,
        "The row and its takes go by this name, which is unique in the table. A row needs a Name or Takes.",
    )
    category: str = column(
        "Category",
        "",
        CATEGORY,
        "The row is said when this category is asked for. A row without one is said only when it is asked for by name.",
    )
    art: str = column("Art", "", NAME, "The row is said only for this art.")
    addressee: str = column("Addressee", "", NAME, "The row is said only to this character.")
    reply: str = column("Reply", "", CATEGORY, "The addressee answers with a line of this category.")
    listed: tuple[str, ...] = column(
        "Takes",
        (),
        Kind("file names, separated by |", _entries),
        "These files in the character's folder are the row's takes, whatever their extensions. If the cell is "
        "empty, its takes are the files named after it, such as `attack.wav` and `attack_2.wav`.",
    )
    expression: str = column(
        "Expression",
        "",
        Kind("a name", _expression),
        "The face holds this expression during the line. It is `happy`, `angry`, `sad`, `relaxed`, `surprised`, "
        "`neutral`, or one of your avatar's own.",
    )
    expression_weight: float = column("Expression Weight", 1.0, FRACTION, "The expression is shown this strongly.")
    subtitle: str = column("Subtitle", "", TEXT, "These are the words that the player reads.")
    direction: str = column("Direction", "", TEXT, "This tells the actor how to say it, as `[shouts]` does.")
    volume: float = column("Volume", 0.0, DECIBELS, "The line gets this gain in the mix.")
    spoken: str = column("Spoken", "", TEXT, "The actor says these words, if they differ from the Subtitle.")
    story: Story | None = field(default=None, metadata={Column: STORY_PARTS})
    weight: float = column(
        "Weight",
        1.0,
        number(0, 1000, "times", (("x", 1), ("%", 0.01))),
        "The row is picked this many times as often as another that fits. A row of Weight 0 is said only when it "
        "is asked for by name.",
        may_be_resembled=True,
    )
    reply_from: str = column(
        "Reply From",
        "",
        Kind("a name, or anyone"),
        "This character gives the Reply, in place of the addressee.",
        may_be_resembled=True,
    )
    takes: tuple[Take, ...] = ()  # the files that were found for it
    story_cells: Mapping[str, str] = field(default_factory=dict)  # those of STORY_COLUMNS that are filled, as typed
    original: "Line | None" = None  # for a row in a locale, the project's own
    is_translated: bool = False  # by this very locale

    @property
    def words(self) -> str:
        """What the actor says."""
        return self.spoken or self.subtitle

    @property
    def playable(self) -> list[Take]:
        """Scratch takes play only until the row has a real one."""
        takes = [take for take in self.takes if not take.rejected and take.duration]
        return [take for take in takes if not take.is_scratch] or takes


LAYOUT = Layout.of(Line, "lines/CHARACTER.csv", key="Category")
COLUMNS = LAYOUT.titles
STORY_COLUMNS = tuple(it.title for it in LAYOUT.columns if it.field in ("story", "weight", "reply_from"))


@dataclass(eq=False)
class Character:
    name: str
    table: Path
    folder: Path
    takes: TakeFolder
    lists: TakeLists
    lines: list[Line]
    named: dict[str, Line] = field(init=False, repr=False)  # by each row's Name, as it is spelt
    _by_category: dict[str, list[Line]] = field(init=False, repr=False)
    _by_stem: dict[str, Line] = field(init=False, repr=False)
    _by_entry: dict[Parts, Line] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.named = {line.name: line for line in self.lines}
        self._by_category = defaultdict(list)
        for line in self.lines:
            self._by_category[category_key(line.category)].append(line)
        self._by_stem = {fold(line.name): line for line in self.lines if not line.listed}
        self._by_entry = {parts_of(stem_of(entry)): line for line in self.lines for entry in line.listed}

    @property
    def is_foe(self) -> bool:
        """A table with a `Foe` line is an enemy's, and is not in the party."""
        return any(is_within(category, "Foe") for category, lines in self._by_category.items() if lines)

    def in_category(self, category: str) -> list[Line]:
        return self._by_category.get(category_key(category), [])

    def line_for(self, place: str) -> Line | None:
        """The row that a take such as `attack_1` or `art/01` belongs to, whether or not the take exists yet."""
        if entry := self.lists.entry_for(place):
            return self._by_entry[entry]
        stem = fold(place.rpartition("/")[2])
        return self._by_stem.get(stem) or self._by_stem.get(unnumbered(stem))

    def listed(self, entry: str) -> Take | None:
        """The take that an entry of a Takes cell names."""
        return self.lists.take_for(entry, self.takes)


def load_character(root: Path, table: Path, folder: Path, known: Mapping[str, Take], page: CodePage) -> Character:
    rows = list(LAYOUT.read(table, page).rows())
    named: dict[str, Row] = {}
    for row in rows:
        if row["Name"] and (other := named.setdefault(fold(row["Name"]), row)) is not row:
            raise row.fault(f"'{row['Name']}' is already the name of row {other.number}", "Name")
    takes, names, name = TakeFolder(root, folder, known), set(named), table.stem.strip()
    unlisted = {key for key, row in named.items() if not listed_in(row)}
    lists = TakeLists((entry for row in rows for entry in listed_in(row)), unlisted)
    return Character(name, table, folder, takes, lists, [_read_line(name, row, takes, lists, names) for row in rows])


def listed_in(row: Row) -> tuple[str, ...]:
    return _entries(row["Takes"])


def takes_for(
    name: str, listed: tuple[str, ...], folder: TakeFolder, lists: TakeLists, names: set[str]
) -> tuple[Take, ...]:
    """Those that a row lists, or else those that have its name. `names` are all the rows', folded."""
    if listed:
        return tuple(dict.fromkeys(take for entry in listed if (take := lists.take_for(entry, folder))))
    return tuple([take for take in folder.named(name, names) if lists.is_free(take, folder)])


def _read_line(character: str, row: Row, folder: TakeFolder, lists: TakeLists, names: set[str]) -> Line:
    listed = listed_in(row)
    if row["Category"] and not short_category(row["Category"]):
        raise row.fault("needs a category under the root, such as Art or Field.Idle", "Category")
    if not row["Name"] and not listed:
        raise row.fault("a line needs a Name or Takes")
    name = row["Name"]
    if not name:
        stem = stem_of(listed[0])  # never the row's number, which changes when a row is put in above
        told_apart = f"{stem} ({' '.join(filter(None, (row[title] for title in ('Category', 'Art', 'Addressee'))))})"
        choices = chain((stem, told_apart), (f"{told_apart} {number}" for number in count(2)))
        name = next(choice for choice in choices if fold(choice) not in names)
        names.add(fold(name))
    if row["Reply From"] and not row["Reply"]:
        raise row.fault("says who answers, but Reply does not say in which category", "Reply From")
    found = LAYOUT.fields_in(row, but="story")
    found["name"] = name
    if not row["Expression"]:
        found["expression_weight"] = 0.0
    return Line(
        character,
        row.number,
        **found,
        story=read_story(row),
        takes=takes_for(name, listed, folder, lists, names),
        story_cells={title: text for title in STORY_COLUMNS if (text := row.cells.get(title))},
    )
