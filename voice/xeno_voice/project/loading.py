"""A voice project: a folder with lines/ and rules/."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from xeno_voice.core.bank import Bank
from xeno_voice.core.names import fold
from xeno_voice.errors import InputError, VoiceError
from xeno_voice.project.compiling import compile_bank
from xeno_voice.project.config import Config, load_config
from xeno_voice.project.lines import Character, Line, load_character
from xeno_voice.project.rules import Rules, load_rules
from xeno_voice.project.takes import Take
from xeno_voice.suggestions import suggest
from xeno_voice.tables.sheet import find_sheets
from xeno_voice.tables.text import CodePage


@dataclass(frozen=True, eq=False)
class Project:
    """`cast` is keyed by folded name. `read_only` marks the sample, when it is used for want of another project."""

    root: Path
    cast: dict[str, Character]
    rules: Rules
    rules_path: Path
    config: Config
    read_only: bool = False

    @cached_property
    def bank(self) -> Bank:
        """Compiled when first wanted, which reads the length of every take."""
        return compile_bank(self.cast, self.rules, self.config)

    @cached_property
    def takes(self) -> dict[str, Take]:
        """By their path in the project."""
        return {take.name: take for character in self.cast.values() for take in character.takes.all()}

    def character(self, name: str) -> Character | None:
        return self.cast.get(fold(name))

    def select(self, names: Sequence[str]) -> list[Character]:
        """The characters named, or all of them if none is."""
        for name in names:
            if not self.character(name):
                raise VoiceError(f"{name} is not in the cast. {suggest(name, self.names)}")
        return [self.cast[key] for key in dict.fromkeys(map(fold, names)) or self.cast]

    @property
    def names(self) -> list[str]:
        return [character.name for character in self.cast.values()]

    @property
    def party(self) -> list[str]:
        """The names of those who are not enemies."""
        return [character.name for character in self.cast.values() if not character.is_foe]

    @property
    def lines(self) -> list[Line]:
        return [line for character in self.cast.values() for line in character.lines]


def child(folder: Path, name: str) -> Path:
    """`folder / name`, in whatever letter case it exists."""
    if not (folder / name).exists() and os.access(folder, os.R_OK) and folder.is_dir():
        return next((path for path in sorted(folder.iterdir()) if fold(path.name) == fold(name)), folder / name)
    return folder / name


def is_project(folder: Path) -> bool:
    return os.access(folder, os.X_OK) and child(folder, "lines").is_dir() and child(folder, "rules").is_dir()


def find_project(start: Path) -> Path | None:
    """The nearest project at or above `start`."""
    return next((folder for folder in (start.absolute(), *start.absolute().parents) if is_project(folder)), None)


def code_page_of(root: Path) -> CodePage:
    """For a project's files that are read without loading it."""
    return load_config(child(child(root, "rules"), "config.toml")).code_page


def sample_root() -> Path:
    """Inside the package when installed from a wheel; the repository's root in a checkout."""
    package = Path(__file__).parents[1]
    return package / "sample" if (package / "sample").is_dir() else package.parents[1]


def load_project(
    folder: str | Path | None = None, *, characters: Iterable[Character] = (), takes: Iterable[Take] = ()
) -> Project:
    """Load the project in `folder`; by default the nearest at or above the current folder, else the sample.

    `characters` and `takes` are those of an earlier load that have not changed since, and are not read again.
    """
    found = Path(folder) if folder is not None else find_project(Path.cwd())
    root = found or sample_root()
    if not is_project(root):
        raise InputError(root, "not a voice project, which is a folder with lines/ and rules/ in it")
    lines, rules = child(root, "lines"), child(root, "rules")
    rules_path = find_sheets(rules).get("rules")
    if rules_path is None:
        raise InputError(rules, "has no rules.csv")
    config = load_config(child(rules, "config.toml"))
    kept, known = {character.table: character for character in characters}, {take.name: take for take in takes}
    cast = {
        key: kept.get(table) or load_character(root, table, child(lines, table.stem), known, config.code_page)
        for key, table in sorted(find_sheets(lines).items())
    }
    read_only = found is None or root.resolve() == Path(__file__).resolve().parents[1] / "sample"
    return Project(root, cast, load_rules(rules_path, config.code_page), rules_path, config, read_only)
