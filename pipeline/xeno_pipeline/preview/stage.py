"""Lays out a frame: the speaker in the middle, the rest of the cast at the sides, and subtitles below."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from PIL import Image, ImageDraw

from xeno_pipeline.preview.lettering import Lettering
from xeno_pipeline.preview.looks import SIZE, Look
from xeno_pipeline.preview.movie import FPS, HEIGHT, WIDTH
from xeno_pipeline.preview.pen import Colour
from xeno_pipeline.preview.portrait import Portrait
from xeno_pipeline.preview.posing import Pose
from xeno_pipeline.preview.shots import Shot
from xeno_voice import Spoke
from xeno_voice.plain_text import is_right_to_left

_BACKDROP, _BAND, _WORDS, _QUIET, _LIT = (44, 50, 62), (17, 19, 25), (245, 245, 245), (160, 168, 182), (244, 200, 96)
_FLOOR = 580  # where the subtitles' band begins
_TILE, _MOST_TILES, _MOST_SUBTITLES = SIZE // 4, 12, 3
_AT_REST = Pose()


class Stage:
    def __init__(self, shots: Sequence[Shot], names: Sequence[str]) -> None:
        """`names` are the project's tables, whose order gives each the same look in every film."""
        self.lettering, self._shots = Lettering(), shots
        heard = Counter(name for shot in shots for name in {shot.featured.table: None, **shot.poses})
        self._cast = [name for name in names if name in dict(heard.most_common(_MOST_TILES))] if len(heard) > 1 else []
        self._portraits = {name: Portrait(Look.numbered(names.index(name)), _BACKDROP) for name in heard}
        self._posed, self._tile = lru_cache(16)(self._draw_portrait), lru_cache(128)(self._draw_tile)
        self._band, self._caption = lru_cache(2)(self._draw_band), lru_cache(2)(self._draw_caption)

    def pictures(self) -> Iterator[Image.Image]:
        """The same object again, while nothing changes."""
        before, picture = None, Image.new("RGB", (WIDTH, HEIGHT))
        for number, shot in enumerate(self._shots):
            poses = {name: shot.poses.get(name) or _idle(number, at) for at, name in enumerate(self._portraits)}
            if (now := (poses, shot)) != before:
                before, picture = now, self._draw(shot, poses)
            yield picture

    def _draw(self, shot: Shot, poses: dict[str, Pose]) -> Image.Image:
        picture = Image.new("RGB", (WIDTH, HEIGHT), _BACKDROP)
        picture.paste(
            self._posed(shot.featured.table, poses[shot.featured.table]), ((WIDTH - SIZE) // 2, _FLOOR - SIZE)
        )
        each_side = (len(self._cast) + 1) // 2
        for at, name in enumerate(self._cast):
            side, place = divmod(at, each_side)
            column, row = divmod(place, 3)
            x = 28 + (column if each_side > 3 else 0.5) * (_TILE + 18)
            tile = self._tile(name, poses[name], name in shot.poses)
            picture.paste(tile, (round(WIDTH - _TILE - x if side else x), 48 + row * (_TILE + 36)))
        picture.paste(caption := self._caption(shot.featured), (28, 8), caption)
        picture.paste(self._band(shot.subtitled[:_MOST_SUBTITLES]), (0, _FLOOR))
        return picture

    def _draw_portrait(self, name: str, pose: Pose) -> Image.Image:
        return self._portraits[name].posed(dict(pose.controls), pose.nod)

    def _draw_tile(self, name: str, pose: Pose, is_speaking: bool) -> Image.Image:
        tile, face = Image.new("RGB", (_TILE, _TILE + 28), _BAND), self._posed(name, pose).reduce(SIZE // _TILE)
        tile.paste(face if is_speaking else Image.blend(face, Image.new("RGB", face.size, _BAND), 0.45))
        ImageDraw.Draw(tile).rectangle(
            (0, 0, _TILE - 1, tile.height - 1), outline=_LIT if is_speaking else _BAND, width=2
        )
        self._write(tile, name, "", _TILE, 26, 17, _LIT if is_speaking else _QUIET)
        return tile

    def _draw_caption(self, spoke: Spoke) -> Image.Image:
        """Which take this is, for the director's notes."""
        caption, words = Image.new("RGBA", (WIDTH - 56, 28), (*_QUIET, 0)), " ".join(spoke.take.name.split())
        ImageDraw.Draw(caption).text((0, 14), words, _QUIET, self.lettering.font(words, 17), "lm")
        return caption

    def _draw_band(self, lines: tuple[Spoke, ...]) -> Image.Image:
        band = Image.new("RGB", (WIDTH, HEIGHT - _FLOOR), _BAND)
        if len(lines) == 1:
            self._write(band, lines[0].table, "", 6, 30, 22, _LIT)
            self._write(band, lines[0].subtitle, lines[0].text, 36, 96, 36, _WORDS)
            return band
        for at, spoke in enumerate(lines):
            height = (band.height - 12) // len(lines)
            self._write(band, f"{spoke.table}: {spoke.subtitle}", spoke.text, 6 + at * height, height, 30, _WORDS)
        return band

    def _write(self, on: Image.Image, text: str, language: str, top: int, height: int, size: int, ink: Colour) -> None:
        font, lines = self.lettering.fitted(text, language, round(on.width * 0.92), height, size)
        step = 1.3 * getattr(font, "size", size)
        mark = "\u200f" if is_right_to_left(text) else ""
        for at, line in enumerate(lines):
            middle = (on.width / 2, top + height / 2 + step * (at - (len(lines) - 1) / 2))
            ImageDraw.Draw(on).text(middle, mark + line, ink, font, "mm")


def _idle(frame: int, seat: int) -> Pose:
    """Someone who is not speaking blinks every few seconds, and not in time with the others."""
    blink = (0.5, 1.0, 0.9, 0.5, 0.2)
    at = (frame + FPS + 37 * seat) % (4 * FPS + 7 * seat)
    return Pose((("eyeBlinkLeft", blink[at]), ("eyeBlinkRight", blink[at]))) if at < len(blink) else _AT_REST
