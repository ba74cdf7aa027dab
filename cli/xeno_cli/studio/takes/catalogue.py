"""The project as it was at one time, with its takes by the ids that the page knows."""

from collections import defaultdict

from flask import abort

from xeno_cli.studio.desk import Desk, in_locale, is_own
from xeno_cli.studio.takes.items import Item, project_items
from xeno_voice import Project
from xeno_voice.project.takes import Take

ByLine = dict[tuple[str, str], list[Item]]


class Catalogue:
    def __init__(self, project: Project, revision: str) -> None:
        self.project, self.revision = project, revision
        self._items: dict[str, Item] = {}
        self._by_line: dict[str, ByLine] = {}

    def lines_in(self, locale: str) -> ByLine:
        """Each locale is read when it is first wanted."""
        if locale not in self._by_line:
            found: ByLine = defaultdict(list)
            for item in project_items(in_locale(self.project, locale)):
                self._items[item.id] = item
                found[item.line.character, item.line.name].append(item)
            self._by_line[locale] = dict(found)
        return self._by_line[locale]

    def item(self, name: str) -> Item:
        self.lines_in(name.partition(":")[0])
        return self._items.get(name) or abort(404, "that take is no longer there")

    def take_of(self, item: Item) -> Take:
        if not all(is_own(self.project, path) for path in (item.take and item.take.path, item.source) if path):
            abort(404, "that file is outside the project")
        return item.take or abort(404, "the row has no take")


class Shelf:
    """Keeps the latest catalogue, since a large project takes seconds to read."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._kept: Catalogue | None = None

    def current(self) -> Catalogue:
        kept = self._kept
        return kept if kept and kept.revision == self._desk.follower.revision else self.afresh()

    def afresh(self) -> Catalogue:
        revision = self._desk.follower.revision  # first, so that a change during the reading is not missed
        self._kept = read = Catalogue(self._desk.load(), revision)
        return read
