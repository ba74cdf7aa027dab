"""Things that the data files know by name, and the fault raised when a file is wrong."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from xeno_voice import InputError
from xeno_voice.core.names import squash
from xeno_voice.suggestions import suggest

T = TypeVar("T")


class Fault(ValueError):
    """What is wrong at a key, such as `spawns[2].at`. It is a ValueError so that msgspec adds the way to that key."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key, self.cause = key, cause

    def under(self, outer: str) -> "Fault":
        return Fault(".".join(filter(None, (outer, self.key))).replace(".[", "["), self.cause)

    def in_file(self, path: Path) -> InputError:
        return InputError(path, self.cause, self.key)


class Named(Mapping[str, T]):
    """Things by name, found without regard to case, spaces or punctuation."""

    def __init__(self, items: Iterable[tuple[str, T]] = ()) -> None:
        self._items = {squash(name): (name, item) for name, item in items}

    def __getitem__(self, name: str) -> T:
        return self._items[squash(name)][1]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def require(self, name: str, what: str, key: str) -> T:
        if name not in self:
            raise Fault(key, f"there is no {what} '{name}'. {suggest(name, self)}")
        return self[name]
