"""The project as it was at one time, with its takes by the ids that the page knows."""

from collections import defaultdict

from flask import abort

from xeno_cli.studio.takes import Item, project_items
from xeno_voice import Project

ByLine = dict[tuple[str, str], list[Item]]


def in_locale(project: Project, locale: str | None) -> Project:
    """No locale is what lines/ itself holds."""
    if locale and locale not in project.locales:
        abort(404, "that locale is no longer there")
    return project.in_locale(locale) if locale else project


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
