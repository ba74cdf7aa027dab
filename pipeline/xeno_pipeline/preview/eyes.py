"""Eyes and brows from ARKit's controls. y = 0 is the line of the eyes."""

from collections.abc import Mapping

from PIL import Image

from xeno_pipeline.preview.looks import INK, WHITE, Look
from xeno_pipeline.preview.pen import Point, Sheet, curve, mix, oval, stroke

REACH, TOP, BOTTOM = 116, -76, 32


def eyes(look: Look, controls: Mapping[str, float]) -> Image.Image:
    sheet = Sheet(REACH, TOP, BOTTOM)
    _one_side(sheet, look, controls, "Left", 1)
    _one_side(sheet, look, controls, "Right", -1)
    return sheet.finished()


def _one_side(sheet: Sheet, look: Look, controls: Mapping[str, float], side: str, sign: int) -> None:
    def amount(name: str) -> float:
        return controls.get(name + side, controls.get(name, 0))

    def line(*points: Point) -> list[Point]:
        return curve(*((sign * x, y) for x, y in points))

    frown, inner, outer = amount("browDown"), amount("browInnerUp"), amount("browOuterUp")
    low = 10 - 6 * min(1, amount("eyeSquint") + 0.6 * amount("cheekSquint"))
    high = -13 - 6 * amount("eyeWide") + 3 * frown
    high += (low - high) * amount("eyeBlink")
    lid = line((31, 3), (43, 0.8 * high + 2 * frown), (59, high), (74, 0.68 * high), (85, 0))
    under = line((31, 3), (43, 0.85 * low), (59, low), (74, 0.7 * low), (85, 0))
    if low - high > 1.5:
        eye, x = lid + under[::-1], sign * 57
        sheet.fill(eye, (244, 240, 236))
        for radius, colour in ((13, mix(look.eyes, INK, 0.55)), (11.3, look.eyes), (5.4, (16, 12, 14))):
            sheet.fill(oval(x, -2, radius, radius), colour, within=eye)
        sheet.fill(stroke(lid, 9, 1), INK, 0.3, soft=1.5, within=eye)
        sheet.fill(oval(x - 4, -6, 2.6, 2.6), WHITE, 0.95, within=eye)
    sheet.fill(stroke(under, 1.8), look.shade, 0.9)
    sheet.fill(stroke(lid, 4, 0.35), INK)
    fold = min(high, -11) - 7
    sheet.fill(stroke(line((34, -7), (46, fold + 2), (62, fold), (84, -9)), 2), look.shade, 0.7, soft=0.5)
    brow = line(
        (22 - 5 * frown, -35 - 17 * inner + 15 * frown),
        (44, -42 - 12 * inner - 6 * outer + 11 * frown),
        (74, -45 - 4 * inner - 14 * outer + 4 * frown),
        (99, -34 - 12 * outer),
    )
    sheet.fill(stroke(brow, 9.5, 0.35), mix(look.hair, INK, 0.35), soft=0.5)
    sheet.fill(stroke(line((10, -38), (8, -26), (10, -14)), 2.5), look.shade, 0.7 * frown, soft=1)
