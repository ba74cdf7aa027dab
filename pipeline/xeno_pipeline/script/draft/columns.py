"""Which columns of a script are read. Where that is in doubt it is refused, so no language is stored as another."""

from dataclasses import dataclass, replace

from xeno_pipeline.script.draft.language_titles import distance, nearest_languages, words_in
from xeno_pipeline.script.draft.titles import SPEECH, Holds, Title, read_title, speaks_of_words
from xeno_voice.core.names import squash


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
    if is_name and words.holds is Holds.OTHER and _is_titular(words.text):
        return [name, replace(words, holds=Holds.WORDS)]
    if name.holds is Holds.OTHER and words.holds in SPEECH and _is_word(name.text) and _is_word(words.text):
        is_line = squash(name.text) == squash(words.text) or (words.language and len(words.text) <= 3)  # `greet,Hi`
        return [name, words] if is_line else [replace(name, holds=Holds.KEY), words]
    return [name, words]


def _is_word(text: str) -> bool:
    return text.replace("-", "").replace(" ", "").isalpha()


def _is_titular(text: str) -> bool:
    return _is_word(text) and (" " not in text or speaks_of_words(text))


def first(titles: list[Title], *kinds: Holds) -> Title | None:
    """The best of the first kind that there is."""
    found = (title for title in titles if title.holds in kinds)
    return min(found, key=lambda title: (kinds.index(title.holds), title.rank), default=None)


def words_column(titles: list[Title], wanted: Wanted) -> Title:
    speech = [title for title in titles if title.holds in SPEECH]
    tags = wanted.among({title.language for title in speech})
    named = [title for title in speech if title.language in tags]
    unnamed = [title for title in speech if not title.language]
    plain = first(unnamed, Holds.WORDS)
    if named:
        found = named
    elif wanted.original:
        found = [title for title in unnamed if title.holds is Holds.TRANSLATION]
        others = [title for title in speech if title.language and not _is_in(title, wanted.original)]
        others += [title for title in titles if title.holds is Holds.OTHER and _mentions(title, wanted)]
        if plain and not found and not others:  # beside another translation, plain `Text` is the original
            found = [plain]
    else:
        found = [title for title in (plain or first(unnamed, Holds.ORIGINAL),) if title]
    if len(found) == 1:
        return found[0]
    if found:
        either = " and ".join(f"'{title.text}'" for title in found)
        remedy = f"give the right one the title '{wanted.language}', and no other a title that names it"
        raise Unclear(f"{either} could each be the words in {wanted.language}; {remedy}")
    there = ", ".join(f"'{title.text}'" for title in titles if title.holds in (*SPEECH, Holds.OTHER))
    remedy = f"give the right one the title '{wanted.language}', or give the sheet's language with --voice"
    raise Unclear(f"no column is plainly in {wanted.language}, among {there}; {remedy}")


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


def _mentions(title: Title, wanted: Wanted) -> bool:
    """As `Deutsch final` does German."""
    return bool(wanted.among({wanted.language_in(word) for word in words_in(title.text)}))


def _is_in(title: Title, language: str) -> bool:
    return bool(title.language and nearest_languages(language, [title.language]))
