"""What a game ships: the bank, the takes under the names that records use, and the library that reads it."""

from functools import cache, partial
from pathlib import Path

import xeno_voice
from xeno_pipeline.exchange.export.writer import File
from xeno_voice import Project
from xeno_voice.project.takes import Take
from xeno_voice.shipping.bank_file import project_file

NAME = "voice.bank"
_SOURCES = (
    *("CMakeLists.txt", "include/*.h", "src/**/*.h", "src/**/*.cpp", "tools/*.cpp"),
    *("web/*.mjs", "web/*.d.mts", "web/*.html", "csharp/*.cs"),
)


def files(project: Project, takes: list[Take], *, runtime: bool) -> list[File]:
    sounds = {take.name: take.path.read_bytes for take in takes}  # two rows may share a take
    home = runtime_folder()
    sources = sorted(path for pattern in _SOURCES for path in home.glob(pattern)) if runtime else []
    return [
        (NAME, cache(partial(project_file, project))),
        *sounds.items(),
        *((f"runtime/{path.relative_to(home).as_posix()}", path.read_bytes) for path in sources),
    ]


def runtime_folder() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(xeno_voice.__file__).parent
    return package / "native" if (package / "native").is_dir() else package.parent / "native"
