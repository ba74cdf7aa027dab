"""Which file an entry of a Takes cell means, when takes of one name may be in several folders."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from xeno_voice.core.names import fold
from xeno_voice.project.takes import Take, TakeFolder, stem_of

Parts = tuple[str, ...]  # a folded path with no extension: ("art", "01")


def parts_of(path: str) -> Parts:
    return tuple(fold(part) for part in path.replace("\\", "/").split("/") if part not in ("", ".")) or ("",)


class TakeLists:
    """The entries of all of one table's Takes cells. `names` are the folded Names of the rows that list none.

    A take belongs to the longest entry that its path ends with, so `01` finds `art/01.wav` unless some row lists
    `art/01`. An entry may also begin with folders that are not there, as `lines/Kael/attack.wav` does, provided that
    no other row could mean that take.
    """

    def __init__(self, entries: Iterable[str], names: Collection[str]) -> None:
        self._names = names
        self._by_stem: dict[str, set[Parts]] = defaultdict(set)
        for parts in (parts_of(stem_of(entry)) for entry in entries):
            self._by_stem[parts[-1]].add(parts)

    def entry_for(self, place: str) -> Parts | None:
        """The entry that a take at this place in the character's folder belongs to."""
        take = parts_of(place)
        entries = self._by_stem.get(take[-1], ())
        if endings := [entry for entry in entries if take[-len(entry) :] == entry]:
            return max(endings, key=len)
        longer = [entry for entry in entries if entry[-len(take) :] == take]
        return longer[0] if len(longer) == 1 and take[-1] not in self._names else None

    def take_for(self, entry: str, folder: TakeFolder) -> Take | None:
        wanted = parts_of(stem_of(entry))
        takes = (take for take in folder.by_stem.get(wanted[-1], ()) if self.entry_for(folder.place_of(take)) == wanted)
        return min(takes, key=lambda take: abs(folder.place_of(take).count("/") + 1 - len(wanted)), default=None)

    def is_free(self, take: Take, folder: TakeFolder) -> bool:
        """Whether a row may find this take by its Name: no row lists it by its folder."""
        return not self._by_stem or len(self.entry_for(folder.place_of(take)) or ()) < 2
