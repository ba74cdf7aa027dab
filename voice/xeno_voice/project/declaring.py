"""How a column or a setting is declared. The loaders and the manual's reference both read these declarations."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from xeno_voice.core.names import short_category
from xeno_voice.tables import values
from xeno_voice.tables.sheet import Row, Sheet, read_sheet
from xeno_voice.tables.text import CodePage

T = TypeVar("T")


@dataclass(frozen=True)
class Kind:
    """A unit, or a kind of value. `name` is for the user, and `read` raises ValueError for what is not of this kind."""

    name: str
    read: Callable[[str], Any] = str
    in_millionths: bool = False  # how the core counts it, where it needs a whole number


TEXT = Kind("text")
NAME = Kind("a name")
CATEGORY = Kind("a category", short_category)
SWITCH = Kind("true or false", values.switch)
SECONDS = Kind("seconds", values.seconds, in_millionths=True)
FRACTION = Kind("0 to 1, or a percentage", values.fraction, in_millionths=True)
CENTIMETRES = Kind("centimetres", values.centimetres)
DECIBELS = Kind("dB", values.decibels)


def number(low: float, high: float, unit: str = "", suffixes: tuple[tuple[str, float], ...] = ()) -> Kind:
    """`suffixes` are those that may be typed after it, each with its factor."""
    return Kind(f"{low:,.10g} to {high:,.10g} {unit}".rstrip(), values.Number(low, high, suffixes))


@dataclass(frozen=True)
class Setting:
    default: Any
    kind: Kind
    meaning: str


def setting(default: T, kind: Kind, meaning: str) -> T:
    """A field of a dataclass that the config may set by the field's name."""
    return field(default=default, metadata={Setting: Setting(default, kind, meaning)})


def settings_of(section: type) -> dict[str, Setting]:
    return {own.name: own.metadata[Setting] for own in fields(section) if Setting in own.metadata}


@dataclass(frozen=True)
class Column:
    """`default` is what an empty cell gives, and `field` is where a row's dataclass keeps the value.

    A title that is very like a column's is refused as a slip. If the column `may_be_resembled`, as Weight is by a
    user's own Weights, the title is passed over, and `check` points it out.
    """

    title: str
    kind: Kind
    meaning: str
    default: Any = ""
    field: str = ""
    may_be_resembled: bool = False


def column(title: str, default: T, kind: Kind, meaning: str, *, may_be_resembled: bool = False) -> T:
    """A field of a row's dataclass that is read from this column."""
    return field(
        default=default, metadata={Column: [Column(title, kind, meaning, default, may_be_resembled=may_be_resembled)]}
    )


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of table. Its header is the row that has the title `key`."""

    file: str
    key: str
    columns: tuple[Column, ...]

    @classmethod
    def of(cls, row_type: type, file: str, key: str) -> Self:
        """From the columns that a dataclass declares, in the order of its fields."""
        found = (replace(it, field=own.name) for own in fields(row_type) for it in own.metadata.get(Column, ()))
        return cls(file, key, tuple(found))

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return tuple(it.title for it in self.columns)

    def read(self, path: Path, page: CodePage, *, most_rows: int | None = None) -> Sheet:
        resembled = [it.title for it in self.columns if it.may_be_resembled]
        return read_sheet(path, self.titles, self.key, page, most_rows=most_rows, resembled=resembled)

    def fields_in(self, row: Row, but: str = "") -> dict[str, Any]:
        """The value of each filled cell, by the name of its field. `but` is a field that the caller reads itself."""
        filled = (it for it in self.columns if row.cells.get(it.title) and it.field != but)
        return {it.field: row.parse(it.title, it.kind.read) for it in filled}
