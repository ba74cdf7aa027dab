"""Something that a check has to say."""

from dataclasses import dataclass
from typing import Self

from xeno_voice import Project
from xeno_voice.project.lines import Line


@dataclass(frozen=True)
class Finding:
    """A fault fails the check; anything else is a note. `file` is a path in the project.

    `about` holds the names by which a waiver may pick it out, and `waived` that waiver's reason.
    """

    kind: str
    message: str
    file: str
    row: int | None = None
    take: str | None = None
    is_fault: bool = True
    about: tuple[str, ...] = ()
    waived: str = ""

    @classmethod
    def at(
        cls,
        project: Project,
        line: Line,
        kind: str,
        message: str,
        take: str | None = None,
        *,
        is_fault: bool = True,
        about: str = "",
    ) -> Self:
        character = project.character(line.character)
        assert character
        table = character.table.relative_to(project.root).as_posix()
        names = tuple(filter(None, (line.name, line.category, line.art, line.addressee, about)))
        return cls(kind, f"{line.name}: {message}", table, line.row or None, take, is_fault, names)

    def __str__(self) -> str:
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {self.message} [{self.kind}]"
