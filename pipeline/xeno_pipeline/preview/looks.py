"""The parts of a portrait that keep their shape: bust, head and hair. x is from the middle, and y from the top."""

from dataclasses import dataclass

from PIL import Image

from xeno_pipeline.preview.pen import Colour, Sheet, curve, mirrored, mix, oval, stroke, symmetric

SIZE = 560
INK, WHITE = (38, 22, 24), (255, 255, 255)
_SKINS = [(232, 188, 160), (198, 146, 112), (240, 203, 180), (164, 112, 82), (221, 172, 136)]
_HAIRS = [(66, 44, 34), (34, 30, 36), (134, 72, 42), (44, 32, 30), (170, 134, 82), (126, 126, 134), (88, 58, 44)]
_EYES = [(92, 62, 38), (62, 98, 124), (74, 104, 70)]
_CLOTHES = [(58, 92, 140), (140, 62, 66), (60, 116, 98), (156, 118, 56), (102, 76, 136), (84, 96, 110)]


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    eyes: Colour
    clothes: Colour

    @classmethod
    def numbered(cls, number: int) -> "Look":
        return cls(*(choices[number % len(choices)] for choices in (_SKINS, _HAIRS, _EYES, _CLOTHES)))

    @property
    def shade(self) -> Colour:
        return mix(self.skin, (96, 44, 40), 0.55)


def bust(look: Look) -> Image.Image:
    sheet = Sheet(SIZE // 2, 0, SIZE)
    neck = symmetric((0, 340), (74, 350), (72, 450), (92, 510), (130, 560), (0, 600))
    sheet.fill(neck, mix(look.skin, look.shade, 0.22))
    sheet.fill(oval(0, 425, 100, 76), look.shade, 0.7, soft=10, within=neck)
    half = [*curve((0, 556), (56, 536), (84, 484)), *curve((84, 484), (130, 510), (226, 538), (268, 580)), (0, 580)]
    shirt = half + mirrored(half[::-1])
    sheet.fill(shirt, look.clothes)
    collar = curve((-86, 486), (-58, 540), (0, 560), (58, 540), (86, 486))
    sheet.fill(stroke(collar, 16, 0.7), mix(look.clothes, INK, 0.4))
    return sheet.finished()


def head(look: Look) -> Image.Image:
    sheet = Sheet(SIZE // 2, 0, SIZE)
    sheet.fill(symmetric((0, 22), (98, 44), (152, 124), (156, 220), (134, 300), (0, 300)), mix(look.hair, INK, 0.3))
    ear = curve((128, 246), (148, 228), (160, 252), (151, 298), (130, 322), closed=True)
    fold = stroke(curve((138, 256), (148, 243), (151, 264), (141, 298)), 5)
    for side in (list, mirrored):
        sheet.fill(side(ear), mix(look.skin, look.shade, 0.25))
        sheet.fill(side(fold), look.shade, 0.7, soft=1)
    face = symmetric((0, 66), (96, 92), (134, 180), (136, 270), (125, 350), (96, 417), (46, 461), (0, 470))
    sheet.fill(face, look.skin)
    sheet.fill(stroke(face, 26, 1), look.shade, 0.4, soft=9, within=face)
    sheet.fill(oval(142, 300, 44, 170), look.shade, 0.3, soft=16, within=face)
    sheet.fill(oval(-22, 165, 66, 30), WHITE, 0.14, soft=14)
    for x in (-1, 1):
        sheet.fill(oval(56 * x, 238, 38, 19), look.shade, 0.3, soft=7)
        sheet.fill(oval(80 * x, 322, 32, 22), (214, 96, 90), 0.16, soft=13, within=face)
    sheet.fill(stroke(curve((16, 244), (14, 280), (23, 318)), 11), look.shade, 0.42, soft=4)
    sheet.fill(stroke(curve((-16, 250), (-14, 280), (-21, 314)), 7), look.shade, 0.18, soft=4)
    sheet.fill(stroke(curve((-2, 256), (-2, 290), (-2, 320)), 9, 0.6), WHITE, 0.2, soft=3)
    sheet.fill(oval(1, 336, 22, 6), look.shade, 0.55, soft=3)
    for side in (list, mirrored):
        sheet.fill(side(stroke(curve((23, 312), (29, 324), (24, 333)), 3)), look.shade, 0.8, soft=0.6)
        sheet.fill(side(stroke(curve((7, 333), (14, 329.5), (21, 332)), 5)), mix(look.shade, INK, 0.55), 0.9, soft=0.6)
    sheet.fill(oval(-2, 442, 22, 10), WHITE, 0.1, soft=6)
    crown = curve((-134, 250), (-152, 170), (-124, 70), (-40, 24), (60, 26), (130, 78), (152, 170), (134, 250))
    fringe = curve((134, 250), (122, 186), (96, 150), (20, 134), (-52, 102))
    hair = crown + fringe + curve((-52, 102), (-98, 138), (-122, 188), (-134, 250))
    sheet.fill([(x, y + 9) for x, y in hair], look.shade, 0.5, soft=5, within=face)
    sheet.fill(hair, look.hair)
    for step in range(7):
        tint = mix(look.hair, WHITE, 0.2) if step % 2 else mix(look.hair, INK, 0.5)
        right = curve((-50 + step, 96 - 9 * step), (36 + 3 * step, 120 - 13 * step), (110 + 5 * step, 156 - 7 * step))
        left = curve((-58, 96 - 8 * step), (-96 - 3 * step, 124 - 8 * step), (-124 - 3 * step, 184 - 6 * step))
        for strand in (right, left):
            sheet.fill(stroke(strand, 6), tint, 0.55, soft=1.2, within=hair)
    return sheet.finished()
