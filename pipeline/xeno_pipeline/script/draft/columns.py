"""Which columns of a script are read. Where that is in doubt it is refused, so no language is stored as another."""

from dataclasses import dataclass, replace

from xeno_pipeline.script.draft.language_titles import nearest_languages, words_in
from xeno_pipeline.script.draft.titles import SPEECH, Holds, Title, read_title, speaks_of_words
from xeno_voice.core.names import squash
from xeno_voice.project.matching import distance


class Unclear(Exception):
    """The message is the cause and the remedy; the caller names the file."""


@dataclass(frozen=True)
class Wanted:
    """`original` is the project's own language, when `language` is a locale's."""

    member: str
    language: str
    original: str = ""
    cast: tuple[str, ...] = ()

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.original, self.language) if self.original else (self.language,)

    def language_in(self, title: str) -> str:
        return read_title(0, title, self.languages).language

    def among(self, tags: set[str]) -> list[str]:
        """Those that are the wanted language. To a locale `en-GB`, plain English is the original."""
        own = {tag for tag in tags if tag and not self._is_original(tag)}
        return nearest_languages(self.language, own)

    def _is_original(self, tag: str) -> bool:
        return bool(self.original) and distance(self.original, tag) < distance(self.language, tag)


def titles_in(cells: list[str], wanted: Wanted) -> list[Title]:
    """Empty unless the row is a header: it titles a column of names, and one of words."""
    titles = [read_title(at, cell, wanted.languages) for at, cell in enumerate(cells) if cell.strip()]
    if len(titles) == 2:
        titles = _as_pair(*titles)
    has_words = any(title.holds in SPEECH for title in titles)
    return titles if has_words and first(titles, Holds.FILE, Holds.KEY) else []


def _as_pair(name: Title, words: Title) -> list[Title]:
    """Of two columns, one known title is enough, if the other does not read as a file's name or a line."""
    is_name = name.holds is Holds.FILE or squash(name.text) in ("name", "id")
    could_be_title = _is_word(words.text) and (" " not in words.text or speaks_of_words(words.text))
    if is_name and words.holds is Holds.OTHER and could_be_title:
        return [name, replace(words, holds=Holds.WORDS)]
    if name.holds is Holds.OTHER and words.holds in SPEECH and _is_word(name.text) and _is_word(words.text):
        is_line = squash(name.text) == squash(words.text) or (words.language and len(words.text) <= 3)  # `greet,Hi`
        return [name, words] if is_line else [replace(name, holds=Holds.KEY), words]
    return [name, words]


def _is_word(text: str) -> bool:
    return text.replace("-", "").replace(" ", "").isalpha()


def first(titles: list[Title], *kinds: Holds) -> Title | None:
    """`kinds` are in order of preference. Within a kind, the rank decides."""
    found = (title for title in titles if title.holds in kinds)
    return min(found, key=lambda title: (kinds.index(title.holds), title.rank), default=None)


def words_column(titles: list[Title], wanted: Wanted) -> Title:
    found = _possible_words(titles, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        either = " and ".join(f"'{title.text}'" for title in found)
        remedy = f"give the right one the title '{wanted.language}', and no other a title that names it"
        raise Unclear(f"{either} could each be the words in {wanted.language}; {remedy}")
    there = ", ".join(f"'{title.text}'" for title in titles if title.holds in (*SPEECH, Holds.OTHER))
    remedy = f"give the right one the title '{wanted.language}', or give the sheet's language with --voice"
    raise Unclear(f"no column is plainly in {wanted.language}, among {there}; {remedy}")


def _possible_words(titles: list[Title], wanted: Wanted) -> list[Title]:
    """The columns that name the wanted language. Failing those, the likeliest that name none."""
    speech = [title for title in titles if title.holds in SPEECH]
    tags = wanted.among({title.language for title in speech})
    if named := [title for title in speech if title.language in tags]:
        return named
    unnamed = [title for title in speech if not title.language]
    if not wanted.original:
        best = first(unnamed, Holds.WORDS, Holds.ORIGINAL)
        return [best] if best else []
    if translations := [title for title in unnamed if title.holds is Holds.TRANSLATION]:
        return translations
    if any(_may_be_translated(title, wanted) for title in titles):  # and beside that, plain `Text` is the original
        return []
    plain = first(unnamed, Holds.WORDS)
    return [plain] if plain else []


def original_column(titles: list[Title], words: Title, wanted: Wanted) -> Title | None:
    """The one that a locale's words were translated from."""
    if not wanted.original:
        return None
    others = [title for title in titles if title != words]
    named = [title for title in others if _is_in(title, wanted.original)]
    unnamed = [title for title in others if not title.language]
    if words.holds is Holds.WORDS and not words.language:  # beside plain `Text`, a `Source` may be the studio
        unnamed = [title for title in unnamed if title.holds is Holds.ORIGINAL and squash(title.text) != "source"]
    return first(named, *SPEECH) or first(unnamed, Holds.ORIGINAL, Holds.WORDS)


def _may_be_translated(title: Title, wanted: Wanted) -> bool:
    """Whether it is in a third language, or mentions the wanted one, as `Deutsch final` does."""
    if title.holds is Holds.OTHER:
        return bool(wanted.among({wanted.language_in(word) for word in words_in(title.text)}))
    return bool(title.language) and not _is_in(title, wanted.original)


def _is_in(title: Title, language: str) -> bool:
    return bool(title.language and nearest_languages(language, [title.language]))
