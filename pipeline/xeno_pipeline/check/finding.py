"""Something that a check has to say."""

from dataclasses import dataclass
from typing import Self

from xeno_voice import Project
from xeno_voice.project.lines import Line


@dataclass(frozen=True)
class Finding:
    """A fault fails the check; anything else is a note. `file` is a path in the project."""

    kind: str
    message: str
    file: str
    row: int | None = None
    take: str | None = None
    is_fault: bool = True

    @classmethod
    def at(
        cls, project: Project, line: Line, kind: str, message: str, take: str | None = None, *, is_fault: bool = True
    ) -> Self:
        character = project.character(line.character)
        assert character
        table = character.table.relative_to(project.root).as_posix()
        return cls(kind, f"{line.name}: {message}", table, line.row, take, is_fault)

    def __str__(self) -> str:
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {self.message} [{self.kind}]"
