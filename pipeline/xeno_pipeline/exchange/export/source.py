"""What is exported: the takes that play, from a project or from a plain folder."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from xeno_pipeline.takes.bake.corrections import fault_in
from xeno_pipeline.takes.bake.current import is_outdated
from xeno_pipeline.takes.bake.provenance import made_by
from xeno_voice import InputError, Project
from xeno_voice.project.keys import SHAPES, Curve, Keys, keys_of, keys_path
from xeno_voice.project.lines import Line
from xeno_voice.project.locales import heard, shown, versions
from xeno_voice.project.rig import Rig, shipped_rig
from xeno_voice.project.takes import Take, TakeFolder


@dataclass(frozen=True)
class Exported:
    """`own_place` is where its files go among those of its language, less their extension."""

    take: Take
    own_place: PurePosixPath
    line: Line | None = None
    locale: str = ""

    @property
    def place(self) -> PurePosixPath:
        return PurePosixPath("locales", self.locale, self.own_place) if self.locale else self.own_place

    def keys(self) -> Keys | None:
        """None if it has none, or they are of another sound. Raises InputError for keys that cannot be used."""
        keys = keys_of(self.take.path)
        if keys and (fault := fault_in(keys)):
            raise InputError(keys_path(self.take.path), fault)
        return None if keys is None or is_outdated(keys, made_by(keys), self.take) else keys

    def curves(self, rig: Rig) -> dict[str, Curve]:
        """The rig's controls, under its row's expression. With no keys the mouth stays shut."""
        keys, line = self.keys() or Keys(0.0, 0.0, [], {shape: [] for shape in SHAPES}), self.line
        mood = (line.expression, line.expression_weight) if line else ("", 0.0)
        return replace(keys, duration=keys.duration or round(self.take.duration, 6)).curves_for(rig, *mood)


@dataclass(frozen=True)
class Source:
    """`locales` are those that go beside the project's own language. `languages` are those of voice and text, when
    the project's rows have been given their words and takes instead."""

    takes: list[Exported]
    project: Project | None = None
    locales: tuple[Project, ...] = ()
    languages: tuple[str, str] | None = None
    rig: Rig = field(default_factory=lambda: shipped_rig("vrm"))


def project_source(project: Project) -> Source:
    """Every language. Not rejected takes, nor scratch takes that a recording has replaced."""
    locales = tuple(map(project.in_locale, project.locales))
    return Source([item for own in (project, *locales) for item in _takes(own)], project, locales)


def layered_source(project: Project, voice: str, text: str) -> Source:
    """The project's own language and the chosen ones, for an engine that does its own falling back."""
    voices, texts = project.fallbacks(voice), project.fallbacks(text)
    return Source([item for own in reversed(voices) for item in _takes(own)], project, tuple(texts[:-1]))


def chosen_source(project: Project, voice: str, text: str) -> Source:
    """Only what is heard and shown with these languages."""
    voices, texts = project.fallbacks(voice), project.fallbacks(text)

    def chosen(key: str) -> Iterator[Line]:
        all_dubs, all_translations = (versions(own.cast[key] for own in chain) for chain in (voices, texts))
        for dubs, translations in zip(all_dubs, all_translations, strict=True):
            dub, subtitle = heard(dubs), shown(translations).subtitle
            yield replace(dub, subtitle=subtitle, spoken=dub.words if dub.words != subtitle else "")

    cast = {key: replace(who, lines=list(chosen(key))) for key, who in project.cast.items()}
    merged = replace(project, cast=cast)
    playing = {take for line in merged.lines for take in line.playable}
    takes = [item for own in reversed(voices) for item in _takes(own) if item.take in playing]
    return Source(takes, merged, languages=(voice, text))


def _takes(project: Project) -> list[Exported]:
    takes: dict[Take, Exported] = {}
    for character in project.cast.values():
        for line in character.lines:
            for take in line.playable:
                inside = take.path.relative_to(character.folder).with_name(take.stem).as_posix()
                place = PurePosixPath(character.name, inside)
                takes.setdefault(take, Exported(take, place, line, project.language if project.original else ""))
    return list(takes.values())


def folder_source(folder: Path, out: Path) -> Source:
    if not folder.is_dir():
        raise InputError(folder, "no such folder")
    folder, out = folder.resolve(), out.resolve()
    found = [
        take for take in TakeFolder(folder.parent, folder, {}).all() if out == folder or out not in take.path.parents
    ]
    playing = sorted((take for take in found if not take.rejected and take.duration), key=lambda take: take.name)
    return Source(
        [
            Exported(take, PurePosixPath(take.path.relative_to(folder).with_name(take.stem).as_posix()))
            for take in playing
        ]
    )
