"""Smooth shapes for Pillow, which draws only straight lines with hard edges."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

Point = tuple[float, float]
Colour = tuple[int, int, int]
_FINE = 3  # samples a pixel, each way


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def curve(*points: Point, closed: bool = False) -> list[Point]:
    """A Catmull-Rom spline through the points."""
    ends = [points[-1], *points, *points[:2]] if closed else [points[0], *points, points[-1]]
    knots, t = np.array(ends, float), np.linspace(0, 1, 9)[None, :, None]
    a, b, c, d = (knots[start : len(knots) - 3 + start, None] for start in range(4))
    spline = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return [(x, y) for x, y in spline.reshape(-1, 2).tolist()]


def mirrored(points: Sequence[Point]) -> list[Point]:
    return [(-x, y) for x, y in points]


def symmetric(*half: Point) -> list[Point]:
    """A closed curve from its right half, which starts and ends on the middle line."""
    return curve(*half, *mirrored(half[-2:0:-1]), closed=True)


def oval(x: float, y: float, across: float, down: float) -> list[Point]:
    turn = np.linspace(0, 2 * np.pi, 40)
    return list(zip((x + across * np.cos(turn)).tolist(), (y + down * np.sin(turn)).tolist(), strict=True))


def stroke(line: Sequence[Point], width: float, end: float = 0.15) -> list[Point]:
    """The outline of a brush stroke, which tapers to `end` of its width."""
    points = np.array(line)
    along = np.gradient(points, axis=0)
    along /= np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    reach = width / 2 * (end + (1 - end) * np.sin(np.linspace(0, np.pi, len(points))).clip(0) ** 0.6)
    aside = along[:, ::-1] * (1, -1) * reach[:, None]
    return [(x, y) for x, y in np.vstack([points + aside, (points - aside)[::-1]]).tolist()]


class Sheet:
    """A clear sheet that reaches `reach` to each side of x = 0, and from `top` to `bottom`."""

    def __init__(self, reach: int, top: int, bottom: int) -> None:
        self._corner = (-reach, top)
        self._image = Image.new("RGBa", (2 * reach * _FINE, (bottom - top) * _FINE))

    def fill(
        self, shape: Sequence[Point], colour: Colour, alpha: float = 1, *, soft: float = 0, within: Sequence[Point] = ()
    ) -> None:
        """`soft` is the radius of a blur, and `within` a shape that the paint stays inside."""
        points = (np.array(shape) - self._corner) * _FINE
        margin = 2 + 3 * soft * _FINE
        left, top = np.maximum(points.min(0) - margin, 0).astype(int).tolist()
        right, bottom = np.minimum(points.max(0) + margin, self._image.size).astype(int).tolist()
        if alpha <= 0 or right <= left or bottom <= top:
            return

        def mask_of(outline: Sequence[Point], level: int) -> Image.Image:
            mask = Image.new("L", (right - left, bottom - top))
            placed = (np.array(outline) - self._corner) * _FINE - (left, top)
            ImageDraw.Draw(mask).polygon(placed.ravel().tolist(), level)
            return mask

        mask = mask_of(shape, round(255 * min(alpha, 1)))
        if soft:
            mask = mask.filter(ImageFilter.BoxBlur(soft * _FINE)).filter(ImageFilter.BoxBlur(soft * _FINE))
        if within:
            mask = ImageChops.darker(mask, mask_of(within, 255))
        self._image.paste(Image.new("RGBa", mask.size, (*colour, 255)), (left, top), mask)

    def finished(self) -> Image.Image:
        return self._image.reduce(_FINE).convert("RGBA")
