"""Text in whichever of the system's fonts has its letters."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError
from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
# The starts of file names. Others are tried after these.
_PLAIN = ("segoeui.", "helvetica.", "notosans-regular", "dejavusans.", "arial.", "liberationsans-regular")
_FOR_LANGUAGE = {
    "ja": ("yugothm", "meiryo.", "msgothic", "ヒラ", "notosanscjk-regular"),
    "zh": ("msyh.", "pingfang", "hiragino sans gb", "notosanscjk-regular"),
    "ko": ("malgun.", "applesdgothic", "notosanscjk-regular"),
}
_NOTO_FACES = {"ko": 1, "zh": 2}  # in its CJK collection, where the first is Japanese
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_PIECE = re.compile(f"[「『（]*(?:[{_UNSPACED}][、。，！？」』）ー…ゃゅょっャュョッ]*|[^ {_UNSPACED}]+) *")


class Lettering:
    def __init__(self) -> None:
        self.missing: set[str] = set()  # letters that no font had

    def font(self, text: str, size: int, language: str = "") -> Font:
        letters = frozenset(letter for letter in text if letter.isprintable() and not letter.isspace())
        path, lacking = _best(letters, language := language.partition("-")[0].lower())
        self.missing |= lacking
        return _opened(path, size, language)

    def fitted(self, text: str, language: str, width: int, height: int, size: int) -> tuple[Font, list[str]]:
        """The font and the lines, at `size` or as much smaller as it takes to fit them in the box."""
        while True:
            lines = list(_wrapped(text, font := self.font(text, size, language), width))
            if size <= 10 or (len(lines) * size * 1.3 <= height and all(font.getlength(s) <= width for s in lines)):
                return font, lines
            size -= 2


def _wrapped(text: str, font: Font, width: int) -> Iterator[str]:
    for paragraph in filter(str.strip, text.splitlines()):
        line = ""
        for piece in _PIECE.findall(" ".join(paragraph.split())):
            if line and font.getlength((line + piece).rstrip()) > width:
                yield line.rstrip()
                line = ""
            line += piece
        yield line


@cache
def _opened(path: Path | None, size: int, language: str) -> Font:
    if path is None:
        return ImageFont.load_default(size)
    is_noto = path.name.lower().startswith("notosanscjk") and path.suffix == ".ttc"
    return ImageFont.truetype(path, size, _NOTO_FACES.get(language, 0) if is_noto else 0)


@cache
def _best(letters: frozenset[str], language: str) -> tuple[Path | None, frozenset[str]]:
    """None is Pillow's own font, which has little more than ASCII."""
    best: tuple[Path | None, frozenset[str]] = (None, frozenset(letter for letter in letters if not letter.isascii()))
    for path in _in_order(language):
        lacking = letters - _letters_of(path)
        if not lacking and _letters_of(path):
            return path, lacking
        if len(lacking) < len(best[1]):
            best = path, lacking
    return best


@cache
def _in_order(language: str) -> list[Path]:
    liked = (*_FOR_LANGUAGE.get(language, ()), *_PLAIN, *(name for names in _FOR_LANGUAGE.values() for name in names))

    def rank(path: Path) -> tuple[int, bool, bool, str]:
        name = path.name.lower()
        place = next((at for at, start in enumerate(liked) if name.startswith(start)), len(liked))
        return place, bool(re.search("bold|italic|oblique|mono", name)), "sans" not in name, name

    found = (path for folder in font_folders() for path in folder.rglob("*"))
    return sorted((path for path in found if path.suffix.lower() in (".ttf", ".otf", ".ttc")), key=rank)


def font_folders() -> list[Path]:
    windows = [("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")]
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return [
        *(Path(os.environ[name], below) for name, below in windows if name in os.environ),
        *(Path(folder, "fonts") for folder in shared),
        *map(Path, ("/System/Library/Fonts", "/Library/Fonts")),
        *(Path.home() / below for below in ("Library/Fonts", ".local/share/fonts", ".fonts")),
    ]


@cache
def _letters_of(path: Path) -> frozenset[str]:
    """Empty for a font that cannot be read or scaled."""
    with suppress(OSError, TTLibError, struct.error, KeyError, AssertionError), path.open("rb") as file:
        ImageFont.truetype(path, 31)
        return frozenset(map(chr, TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ()))
    return frozenset()
