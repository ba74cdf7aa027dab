"""Something that a check has to say."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from xeno_pipeline.script.check.kinds import FAULTS, NOTES
from xeno_voice import InputError, Project
from xeno_voice.project.lines import Line
from xeno_voice.project.triggers import Trigger


@dataclass(frozen=True)
class Finding:
    """`kind` is one of those in `kinds`, and says whether it can be a fault. `file` is a path in the project.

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

    def __post_init__(self) -> None:
        if self.kind in NOTES:
            object.__setattr__(self, "is_fault", False)
        else:
            assert self.kind in FAULTS, f"{self.kind} is not declared in kinds.py"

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

    @classmethod
    def of_trigger(
        cls, project: Project, trigger: Trigger, kind: str, message: str, *, is_fault: bool = True, about: str = ""
    ) -> Self:
        table = project.triggers_path.relative_to(project.root).as_posix()
        names = tuple(filter(None, (trigger.on, trigger.category, about)))
        return cls(kind, message, table, trigger.row, None, is_fault, names)

    @classmethod
    def of_error(cls, error: InputError, root: Path | None = None, kind: str = "unreadable") -> Self:
        """For a file that cannot be read. With a `root`, the file is named by its path in the project."""
        path = Path(error.source)
        file = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix() if root else str(error.source)
        return cls(kind, error.cause, f"{file}, {error.place}" if error.place else file)

    def __str__(self) -> str:
        return f"{self.file}{f', row {self.row}' if self.row else ''}: {self.message} [{self.kind}]"
