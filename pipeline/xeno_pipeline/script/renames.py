"""What a row that is gone from lines/ may now be called."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from xeno_pipeline.script.originals import source_text
from xeno_voice import Project
from xeno_voice.core.names import fold
from xeno_voice.project.lines import Line
from xeno_voice.suggestions import Names


class Renames:
    """Guesses among a locale's untranslated rows. Make one for a whole run: it reads each table once."""

    def __init__(self, locale: Project) -> None:
        self._locale = locale
        self._tables: dict[str, _Rows] = {}

    @cached_property
    def _speakers(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for line in self._locale.lines:
            found[source_text(line)].add(line.character)
        return found

    def likely_row(self, character: str, name: str, original: str) -> str:
        """A sentence, which may be empty. It names another character only if this one has no table any more."""
        if self._locale.character(character):
            rows = self._rows(character)
            line = rows.with_words(original, name) or rows.like(original, name)
            return f" Is it now {line.name}?" if line else ""
        heirs = list(self._speakers.get(original, ()))
        line = self._rows(heirs[0]).with_words(original, name) if len(heirs) == 1 else None
        return f" Is it now {line.character}'s {line.name}?" if line else ""

    def _rows(self, character: str) -> "_Rows":
        if (key := fold(character)) not in self._tables:
            self._tables[key] = _Rows(self._locale.cast[key].lines)
        return self._tables[key]


class _Rows:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._by_name = {line.name: line for line in lines if not line.is_translated}
        self._by_words: dict[str, dict[str, Line]] = defaultdict(dict)
        for line in lines:
            if source_text(line) and not line.is_translated:
                self._by_words[source_text(line)].setdefault(line.name, line)
        self._names, self._words = Names(self._by_name), Names(self._by_words)
        self._names_by_words = {words: Names(rows) for words, rows in self._by_words.items()}

    def with_words(self, words: str, name: str) -> Line | None:
        """Of several, the one whose name is nearest."""
        if not (rows := self._by_words.get(words)):
            return None
        return rows[next(iter(self._names_by_words[words].nearest(name) or rows))]

    def like(self, words: str, name: str) -> Line | None:
        if words and (close := self._words.nearest(words, cutoff=0.8)):
            return self.with_words(close[0], name)
        return next((self._by_name[close] for close in self._names.nearest(name)), None)
