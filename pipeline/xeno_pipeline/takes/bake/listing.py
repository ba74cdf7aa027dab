"""Finds files by name, in any letter case."""

import os
from pathlib import Path

from xeno_voice.core.names import fold


class Listing:
    """Files by folder and folded stem, so that each folder is read once however many takes it has."""

    def __init__(self) -> None:
        self._folders: dict[str, dict[str, list[str]]] = {}

    def with_stem(self, path: Path, suffixes: tuple[str, ...]) -> list[Path]:
        names = self._stems(str(path).removesuffix(path.name)).get(fold(path.stem), [])
        return [
            path if name == path.name else path.with_name(name) for name in names if name.lower().endswith(suffixes)
        ]

    def spellings(self, folder: str, name: str) -> list[str]:
        """The files that are called `name`, in any letter case."""
        stem, _, ending = name.rpartition(".")
        return [found for found in self._stems(folder).get(fold(stem), []) if found.endswith(f".{ending}")]

    def _stems(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._folders:
            stems = self._folders[folder] = {}
            for name in sorted(os.listdir(folder or ".")) if Path(folder).is_dir() else ():  # noqa: PTH208 - far quicker
                stems.setdefault(fold(name.rpartition(".")[0]), []).append(name)
        return self._folders[folder]
