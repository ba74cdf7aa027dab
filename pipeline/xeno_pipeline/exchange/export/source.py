"""What is exported: the takes that play, from a project or from a plain folder."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from xeno_pipeline.bake.corrections import fault_in
from xeno_pipeline.bake.current import is_outdated
from xeno_pipeline.bake.provenance import made_by
from xeno_voice import InputError, Project
from xeno_voice.project.keys import Keys, keys_of, keys_path
from xeno_voice.project.lines import Line
from xeno_voice.project.takes import Take, TakeFolder


@dataclass(frozen=True)
class Exported:
    """`place` is where its files go in the export, less their extension."""

    take: Take
    place: PurePosixPath
    line: Line | None = None

    def keys(self) -> Keys | None:
        """None if it has none, or they are of another sound. Raises InputError for keys that cannot be used."""
        keys = keys_of(self.take.path)
        if keys and (fault := fault_in(keys)):
            raise InputError(keys_path(self.take.path), fault)
        return None if keys is None or is_outdated(keys, made_by(keys), self.take) else keys


@dataclass(frozen=True)
class Source:
    takes: list[Exported]
    project: Project | None = None


def project_source(project: Project) -> Source:
    """Not rejected takes, nor scratch takes that a recording has replaced."""
    takes: dict[Take, Exported] = {}
    for character in project.cast.values():
        for line in character.lines:
            for take in line.playable:
                inside = take.path.relative_to(character.folder).with_name(take.stem).as_posix()
                takes.setdefault(take, Exported(take, PurePosixPath(character.name, inside), line))
    return Source(list(takes.values()), project)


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
