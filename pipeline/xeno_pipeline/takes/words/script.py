"""The words of a line that are actually said. Where the text leaves that open, each reading is kept for the sound to
choose from."""

import re
import unicodedata

from xeno_pipeline.takes.words import numbers

Passage = tuple[str, ...]  # its readings, the likeliest first; an empty one means that it is not said

_RUBY = re.compile(r"<ruby\b[^<>]*>(.*?)</ruby>", re.IGNORECASE | re.DOTALL)
_RUBY_TEXT = re.compile(r"<rt\b[^<>]*>([^<]*)(?:</rt>)?", re.IGNORECASE)
_NOT_SAID = re.compile(
    r"\[[^\[\]]*\]|<rp>[^<]*|<[^<>]*>|\{[^{}]*\}"  # directions, markup and placeholders
    r"|^[ \t]*#(?!\d).*$|(?<![a-z])#[a-z_]+:\S+|(?<!\S)#[a-z_]\w*(?=[ \t]*(?:#|$))",  # comments and tags
    re.MULTILINE | re.IGNORECASE,
)
_OPEN = re.compile(
    r"(?:\|(?P<marked>[^|《\n]{1,40})|(?P<kanji>[\u3005\u3400-\u9fff]{1,20}))[《(](?P<kana>[\u3041-\u30ff]+)[》)]"
    r"|\((?P<aside>[^()]*)\)|[【《](?P<name>[^【《】》]*)[】》]"
    r"|(?<![\w*])(?P<stars>\*{1,3})(?P<starred>[^*\n]+)(?P=stars)(?![\w*])"
    r"|^[ \t]*(?P<label>[^\W\d][\w'.-]{0,30}(?: [\w'.-]{1,30}){0,2} ?(?:\([^()]*\))?:)(?!\d\d)",
    re.MULTILINE,
)
_ACTIONS = re.compile(
    r"\b(sigh|gasp|cough|laugh|grunt|groan|pant|sob|sniff|yawn|chuckle|giggle|gulp|whistle|hum|scream|snort|ahem"
    r"|breath|inhale|exhale)(s|es|.?ing|ter)?\b",
    re.IGNORECASE,
)
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")


def passages(text: str) -> list[Passage]:
    text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES))
    if aside := re.fullmatch(r"\s*\(([^()]*[.!?…])\)\s*", text):
        text = aside[1] if len(aside[1].split()) > 1 else text  # a whole sentence in brackets is muttered
    found: list[Passage] = []
    for index, piece in enumerate(_RUBY.split(text)):
        if index % 2:
            written = _NOT_SAID.sub("", _RUBY_TEXT.sub("", piece))
            found.append(("".join(_RUBY_TEXT.findall(piece)) or written, written))
            continue
        plain, done = _NOT_SAID.sub(" ", piece), 0
        for match in _OPEN.finditer(plain):
            found += [(plain[done : match.start()],), _readings(match)]
            done = match.end()
        found.append((plain[done:],))
    return [tuple(dict.fromkeys(reading.replace("*", " ") for reading in each)) for each in found if any(each)]


def _readings(match: re.Match[str]) -> Passage:
    if match["kana"]:
        return match["kana"], match["marked"] or match["kanji"]
    if match["label"]:  # "Mira: Behind you!", but "Warning: low health"
        return re.sub(r"\(.*\)", "", match["label"]), " "
    if match["name"] is not None:
        return f" {match['name']} ", " "
    if match["aside"] is not None:
        return " ", f" {match['aside']} "
    before, after = match.string[: match.start()].rstrip()[-1:], match.string[match.end() :].lstrip()[:1]
    words, follows = match["starred"], after.islower() or after in tuple("!?,")
    is_verb = re.match(r"(?!this|always|yes)[a-z]+[^s']s\b", words.lower()) and not (before.isalnum() and follows)
    is_stressed = (before.isalnum() or follows) and not is_verb and not _ACTIONS.search(words)
    return (words, " ") if len(match["stars"]) > 1 or is_stressed else (" ", words)


def spoken_text(text: str) -> str:
    """The likeliest reading: without directions such as [shouts] and *sighs*, but with a word that is *stressed*."""
    return " ".join("".join(passage[0] for passage in passages(text)).split())


def asks_for_noise(text: str) -> bool:
    """Whether a direction in the line calls for a gasp, a laugh or the like."""
    return any(_ACTIONS.search(direction) for direction in re.findall(r"[\[(*][^\[\]()*]*[\])*]", text))


def split_words(text: str) -> list[str]:
    """Runs of letters, with their marks and inner apostrophes; numbers; and the signs that are read aloud."""
    marks = "".join(sorted({c for c in text if unicodedata.category(c).startswith("M")}))
    letters = rf"(?:[^\W\d_]|[{marks}])+" if marks else r"[^\W\d_]+"
    return re.findall(rf"{numbers.PATTERN}|{letters}(?:'{letters})*(?:(?<=in)')?|[%&+]", text)
