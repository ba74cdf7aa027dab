"""A voice project: a folder with lines/ and rules/."""

import gc
import logging
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xeno_voice.core.bank import Bank
from xeno_voice.core.names import fold
from xeno_voice.errors import InputError, VoiceError
from xeno_voice.files.journal import recover
from xeno_voice.project.channels import Channels, load_channels
from xeno_voice.project.compiling import Edition, compile_edition, compile_outline
from xeno_voice.project.config import Config, load_config
from xeno_voice.project.lines import Character, Line, load_character
from xeno_voice.project.locales import are_akin, find_locales, language_tag, localised, read_translation
from xeno_voice.project.matching import locales_for, serving
from xeno_voice.project.renames import Rename, load_renames
from xeno_voice.project.rules import Rules, load_rules
from xeno_voice.project.takes import Take, TakeFolder
from xeno_voice.project.triggers import Triggers, load_triggers
from xeno_voice.suggestions import suggest
from xeno_voice.tables.sheet import find_sheets
from xeno_voice.tables.text import CodePage

log = logging.getLogger(__name__)
_compiling = threading.Lock()


class Languages(NamedTuple):
    """What is heard and what is read. None is the project's own language."""

    voice: str | None = None
    text: str | None = None

    def then(self, voice: str | None, text: str | None) -> "Languages":
        """After a switch. `text` follows `voice` if it is left out."""
        text = text or voice
        return Languages(
            checked_language(voice) if voice else self.voice, checked_language(text) if text else self.text
        )


OWN_LANGUAGE = Languages()


@dataclass(frozen=True, eq=False)
class Project:
    """`cast` is keyed by folded name. `read_only` marks the sample, when it is used for want of another project.

    `in_locale` gives a project too: the same rows with a locale's words and takes, and this one as its `original`.
    """

    root: Path
    cast: dict[str, Character]
    rules: Rules
    rules_path: Path
    config: Config
    read_only: bool = False
    original: "Project | None" = None
    known_takes: Mapping[str, Take] = field(default_factory=dict, repr=False)  # unchanged since an earlier load
    triggers: Triggers = field(default_factory=Triggers)
    channels: Channels = field(default_factory=Channels)
    renames: tuple[Rename, ...] = ()

    @cached_property
    def triggers_path(self) -> Path:
        """The file need not exist."""
        return _table_in(child(self.root, "rules"), "triggers")

    @cached_property
    def channels_path(self) -> Path:
        """The file need not exist."""
        return _table_in(child(self.root, "rules"), "channels")

    @cached_property
    def renames_path(self) -> Path:
        """The file need not exist."""
        return _table_in(child(self.root, "rules"), "renames")

    @property
    def language(self) -> str:
        return language_tag(self.config.language)

    @property
    def languages(self) -> list[str]:
        """Its own, and then those of its locales."""
        return list(dict.fromkeys([self.language, *self.locales]))

    @property
    def home(self) -> Path:
        """The folder that holds its lines/, recordings/ and rules/."""
        return self.original.locale_folder(self.language) if self.original else self.root

    @cached_property
    def locales(self) -> dict[str, Path]:
        """By language. None of them has been read yet."""
        return {} if self.original else find_locales(child(self.root, "locales"))

    def locale_folder(self, language: str) -> Path:
        """The folder need not exist."""
        return self.locales.get(language) or child(self.root, "locales") / language

    def in_locale(self, language: str) -> "Project":
        """Read when first wanted. The project's own language gives the project itself, unless it has a locale too."""
        tag = checked_language(language)
        if tag == self.language and tag not in self.locales:
            return self
        if tag not in self._in_locale:
            self._in_locale[tag] = _load_locale(self, tag)
        return self._in_locale[tag]

    def fallbacks(self, language: str) -> list["Project"]:
        """Where to look for a language's words or takes: for `es-AR`, in `es-419`, `es`, and the project's own."""
        served = serving(checked_language(language), self.languages)
        return [*map(self.in_locale, locales_for(served, self.locales)), self]

    def has_language(self, tag: str) -> bool:
        """Whether choosing it gives that language, and not the project's own for want of a locale."""
        return are_akin(tag, self.language) or bool(serving(checked_language(tag), self.languages))

    def edition(self, voice: str | None = None, text: str | None = None) -> Edition:
        """Compiled when first wanted, which reads the length of every take that may play."""
        chosen = self.tags(voice, text)
        if chosen in self._editions:
            return self._editions[chosen]
        with _compiling:  # another thread may be loading it ahead
            if chosen not in self._editions:
                for tag in dict.fromkeys(chosen):
                    if not self.has_language(tag):
                        log.warning(
                            "there is no locale %s, so %s is used. %s", tag, self.language, suggest(tag, self.locales)
                        )
                voices, texts = ([(found.language, found.cast) for found in self.fallbacks(tag)] for tag in chosen)
                with _collector_off():
                    self._editions[chosen] = compile_edition(voices, texts, self)
        return self._editions[chosen]

    def tags(self, voice: str | None, text: str | None) -> tuple[str, str]:
        """The languages of voice and text, with the defaults filled in."""
        return checked_language(voice or self.language), checked_language(text or voice or self.language)

    def has_compiled(self, voice: str | None, text: str | None) -> bool:
        return self.tags(voice, text) in self._editions

    @property
    def loaded_locales(self) -> list["Project"]:
        return list(self._in_locale.values())

    @property
    def bank(self) -> Bank:
        return self.edition().bank

    @cached_property
    def outline(self) -> Bank:
        """A bank that has every row and no takes, so it reads none. It is for `choosing`, and cannot be played."""
        return compile_outline(self.cast, self)

    @cached_property
    def _in_locale(self) -> dict[str, "Project"]:
        return {}

    @cached_property
    def _editions(self) -> dict[tuple[str, str], Edition]:
        return {}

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
        """The names of those who are neither enemies nor voices alone."""
        return [who.name for who in self.cast.values() if not who.is_foe and not self.is_voice_alone(who)]

    def is_voice_alone(self, who: Character) -> bool:
        """Whether all its rows are on channels that are not positional, as a radio's are. It needs no actor."""
        if all(channel.positional for channel in self.channels.all()):
            return False
        rules = [
            self.rules.find(*asked) for asked in {(line.category, line.art) for line in who.lines if line.category}
        ]
        return bool(rules) and all(rule and not self.channels.find(rule.channel).positional for rule in rules)

    @property
    def categories(self) -> list[str]:
        """Those that its own triggers ask for, and those of its rows. One may come several times."""
        return [it.category for it in self.triggers.asking] + [line.category for line in self.lines if line.category]

    @property
    def lines(self) -> list[Line]:
        return [line for character in self.cast.values() for line in character.lines]


@contextmanager
def _collector_off() -> Iterator[None]:
    """Loading makes no garbage, and the collector would add a tenth to its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def checked_language(language: str) -> str:
    try:
        return language_tag(language)
    except ValueError as error:
        raise VoiceError(str(error)) from error


@_collector_off()
def _load_locale(project: Project, tag: str) -> Project:
    home = project.locale_folder(tag)
    inherited = replace(project.config, language=tag.lower(), encoding="")
    config = replace(load_config(child(child(home, "rules"), "config.toml"), inherited), language=tag.lower())
    lines = child(home, "lines")
    tables = find_sheets(lines) if lines.is_dir() else {}
    if parents := locales_for(serving(tag, [tag, *project.languages])[1:], project.locales):
        kin: Project | None = project.in_locale(parents[0])
    else:
        kin = project if are_akin(tag, project.language) else None
    cast = {}
    for key, original in project.cast.items():
        translation = read_translation(tables.get(key) or lines / f"{original.name}.csv", config.code_page)
        takes = TakeFolder(project.root, folder := child(lines, original.name), project.known_takes)
        cast[key] = localised(original, translation, takes, folder, kin.cast[key] if kin else None)
    return replace(project, cast=cast, config=config, original=project)


def child(folder: Path, name: str) -> Path:
    """`folder / name`, in whatever letter case it exists."""
    if not (folder / name).exists() and os.access(folder, os.R_OK) and folder.is_dir():
        return min((path for path in folder.iterdir() if fold(path.name) == fold(name)), default=folder / name)
    return folder / name


def _table_in(folder: Path, name: str) -> Path:
    return find_sheets(folder).get(name) or folder / f"{name}.csv"


def is_project(folder: Path) -> bool:
    return os.access(folder, os.X_OK) and child(folder, "lines").is_dir() and child(folder, "rules").is_dir()


def find_project(start: Path) -> Path | None:
    """The nearest project at or above `start`. A locale is laid out as a project is, and is not one."""
    found = (folder for folder in (start.absolute(), *start.absolute().parents) if is_project(folder))
    return next((f for f in found if not (fold(f.parent.name) == "locales" and is_project(f.parent.parent))), None)


def code_page_of(root: Path) -> CodePage:
    """For a project's files that are read without loading it."""
    return load_config(child(child(root, "rules"), "config.toml")).code_page


def sample_root() -> Path:
    """Inside the package when installed from a wheel; the repository's root in a checkout."""
    package = Path(__file__).parents[1]
    return package / "sample" if (package / "sample").is_dir() else package.parents[1]


@_collector_off()
def load_project(
    folder: str | Path | None = None, *, characters: Iterable[Character] = (), takes: Iterable[Take] = ()
) -> Project:
    """Load the project in `folder`; by default the nearest at or above the current folder, else the sample.

    `characters` and `takes` are those of an earlier load that have not changed since, and are not read again.
    """
    found = Path(folder) if folder is not None else find_project(Path.cwd())
    if found is None and (own := child(Path.cwd(), "lines")).is_dir() and find_sheets(own):
        raise InputError(Path.cwd(), "has lines/ but no rules/; copy rules/ from a project that xeno-voice init starts")
    root = found or sample_root()
    if not is_project(root):
        raise InputError(root, "not a voice project, which is a folder with lines/ and rules/ in it")
    recover(root)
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
    return Project(
        root,
        cast,
        load_rules(rules_path, config.code_page),
        rules_path,
        config,
        read_only,
        known_takes=known,
        triggers=load_triggers(_table_in(rules, "triggers"), config.code_page),
        channels=load_channels(_table_in(rules, "channels"), config.code_page),
        renames=load_renames(_table_in(rules, "renames"), config.code_page),
    )
