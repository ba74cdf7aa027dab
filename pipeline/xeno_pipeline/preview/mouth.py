"""Lips, teeth and tongue from ARKit's controls. y = 0 is where the lips meet at rest."""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from xeno_pipeline.preview.looks import INK, WHITE, Look
from xeno_pipeline.preview.pen import Point, Sheet, curve, mirrored, mix, oval, stroke

REACH, TOP, BOTTOM = 100, -56, 116
JAW_DROP = 58  # pixels, wide open
_TEETH, _THROAT, _TONGUE = (246, 241, 232), (52, 16, 22), (190, 88, 94)
_BITE = 6.5  # the edge of the upper teeth
_ACROSS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 49))  # from corner to corner


def mouth(look: Look, controls: Mapping[str, float]) -> Image.Image:
    def amount(name: str) -> float:
        name = f"mouth{name}"
        return controls.get(name, (controls.get(f"{name}Left", 0) + controls.get(f"{name}Right", 0)) / 2)

    jaw, pucker, funnel, press = controls.get("jawOpen", 0), amount("Pucker"), amount("Funnel"), amount("Press")
    closed, smile = min(jaw, amount("Close")), amount("Smile")
    tuck = min(1, 1.6 * max(0, amount("RollLower") - amount("RollUpper")))  # the lower lip is under the teeth
    round_ = min(1, pucker + 0.8 * funnel)
    half = 52 * (1 + 0.24 * smile + 0.22 * amount("Stretch") + 0.08 * press - 0.44 * round_ - 0.1 * (jaw - closed))
    seam = 0.4 * JAW_DROP * closed
    parted = (1 - min(1, 1.5 * press)) * (1 - tuck)
    up = seam - parted * (11 * amount("UpperUp") + 7 * funnel + 6 * (jaw - closed)) - 7 * tuck
    hang = JAW_DROP * (jaw - closed) * (1 - 0.4 * pucker)
    down = seam + (1 - tuck) * hang + parted * (12 * amount("LowerDown") + 7 * funnel) + 5 * tuck
    corner = 0.5 * (up + down) * (0.7 + 0.3 * round_) - 12 * smile * (1 - round_) + 10 * amount("Frown")

    def edge(middle: float, width: float, fullness: float, bow: float = 0) -> list[Point]:
        y = corner + (middle - corner) * (1 - _ACROSS**2).clip(0) ** fullness
        y += bow * (np.exp(-((_ACROSS / 0.12) ** 2)) - 0.7 * np.exp(-(((abs(_ACROSS) - 0.25) / 0.16) ** 2)))
        return list(zip((width * _ACROSS).tolist(), y.tolist(), strict=True))

    gap = down - up
    fullness = 1 - 0.45 * min(1, gap / 22 + round_)
    inner = half * (1 - 0.44 * round_ - 0.03)
    upper = 11 * (1 + 0.5 * round_ - 0.5 * amount("RollUpper") - 0.45 * press)
    lower = 16 * (1 + 0.25 * round_ - 0.5 * amount("RollLower") - 0.45 * press - 0.2 * (jaw - closed))
    top, bottom = edge(up, inner, fullness), edge(down, inner, fullness)
    above = edge(up - max(3, upper), half, 1 - 0.45 * round_ - 0.15 * min(1, gap / 22), 2.4 * (1 - 0.6 * press))
    below = edge(down + max(4, lower), half, 0.8 - 0.25 * max(round_, min(1, gap / 22)))
    lip, sheet = mix(look.skin, (158, 52, 62), 0.6), Sheet(REACH, TOP, BOTTOM)

    sheet.fill(oval(0, down + lower + 5, half * 0.55, 5), look.shade, 0.5, soft=3)
    sheet.fill(oval(0, up - upper - 8, 4.5, 8), look.shade, 0.25, soft=2)
    crease = stroke(curve((35, -52), (half + 9, corner - 20), (half + 14, corner + 8)), 5)
    dimple = stroke(curve((half + 1, corner - 7), (half + 5, corner), (half + 2, corner + 8)), 3)
    for side in (list, mirrored):
        sheet.fill(side(crease), look.shade, 0.55 * smile * (1 - round_), soft=2)
        sheet.fill(side(dimple), look.shade, 0.9 * press + 0.4 * smile, soft=1)
    for bulge in (up - upper - 4, down + lower + 1):  # pressed lips push out the skin round them
        sheet.fill(oval(0, bulge, half * 0.7, 3), WHITE, 0.22 * press, soft=2)
    sheet.fill(above + below[::-1], lip, soft=0.4)
    sheet.fill(above + top[::-1], mix(lip, INK, 0.16), soft=0.4)
    sheet.fill(oval(-3, down + lower * 0.48, half * 0.36, lower * 0.15), WHITE, 0.3 * (1 - tuck), soft=1.5)

    if gap > 0.8:
        opening = top + bottom[::-1]
        floor = _BITE + JAW_DROP * jaw * 0.82
        sheet.fill(opening, _THROAT)
        sheet.fill(oval(0, floor + 6, 30, 8 + 14 * jaw), _TONGUE, 0.9 - 0.5 * round_, soft=1.5, within=opening)
        seen = (1 - round_) ** 1.5 if round_ > 0.3 else 1  # rounded lips stand out in front of the teeth
        low_teeth = [*curve((-40, floor - 5), (0, floor + 1), (40, floor - 5)), (40, floor + 20), (-40, floor + 20)]
        sheet.fill(low_teeth, mix(_TEETH, _THROAT, 0.2), min(1, 1.3 * seen), within=opening)
        bite = _BITE - 14 * max(0, round_ - 0.25)
        teeth = [*curve((-50, bite - 7), (-24, bite - 1), (0, bite), (24, bite - 1), (50, bite - 7)), (0, -60)]
        sheet.fill(teeth, _TEETH, within=opening)
        for x in (-31, -22, -12, 0, 12, 22, 31):
            sheet.fill(stroke([(x, -20), (x, -6), (x, bite - abs(x) / 14)], 0.9, 1), INK, 0.22, within=opening)
        for end in (-inner, inner):
            sheet.fill(oval(end, corner, inner * 0.24, 26), _THROAT, 0.8, soft=3, within=opening)
        sheet.fill(stroke(top, 4, 1), _THROAT, 0.35, soft=1, within=opening)
        if tongue := controls.get("tongueOut", 0):
            sheet.fill(oval(0, _BITE + 5, 20, 6 + 3 * tongue), _TONGUE, 4 * tongue, within=opening)
        sheet.fill(stroke(bottom, 1.4 + 2 * tuck), mix(lip, INK, 0.5), 0.8, soft=0.4)
    sheet.fill(stroke(top, 2 + 1.8 * press, 0.5), mix(lip, INK, 0.72))
    return sheet.finished()
