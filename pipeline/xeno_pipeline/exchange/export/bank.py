"""What a game ships: the bank, the takes under the names that records use, and the library that reads it."""

from functools import partial
from pathlib import Path

import xeno_voice
from xeno_pipeline.exchange.export.source import Exported
from xeno_pipeline.exchange.export.writer import File, ledger_name
from xeno_voice import Project
from xeno_voice.files.ownership import Ledger, digest_content
from xeno_voice.shipping.bank_file import project_file

NAME = "voice.bank"
_RUNTIME = "runtime/"
_SOURCES = (
    "LICENSE",
    *("CMakeLists.txt", "include/*.h", "src/**/*.h", "src/**/*.cpp", "tools/*.cpp"),
    *("web/*.mjs", "web/*.d.mts", "web/*.html", "csharp/*.cs"),
)


def files(project: Project, takes: list[Exported]) -> list[File]:
    sounds = {item.take.name: item.take.path.read_bytes for item in takes}  # two rows may share a take
    keyless = {item.take.name for item in takes if not item.keys()}
    return [*sounds.items(), (NAME, partial(project_file, project, keyless))]


def runtime_files() -> list[File]:
    home = runtime_folder()
    sources = sorted(path for pattern in _SOURCES for path in home.glob(pattern))
    return [(f"{_RUNTIME}{path.relative_to(home).as_posix()}", path.read_bytes) for path in sources]


def runtime_upkeep(out: Path) -> tuple[list[File], set[str]]:
    """For a runtime that an earlier export wrote: the files to write again, and the names of those to leave alone.

    A library reads only the banks of its own version, so it is brought up to date with the bank.
    """
    written = Ledger(out / ledger_name("bank")).entries
    there = {name: digest for name, digest in written.items() if name.startswith(_RUNTIME) and (out / name).exists()}
    sources = runtime_files() if there else []
    current = {name for name, read in sources if there.get(name) == digest_content(read())}
    return [(name, read) for name, read in sources if name not in current], current


def runtime_folder() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(xeno_voice.__file__).parent
    return package / "native" if (package / "native").is_dir() else package.parent / "native"
