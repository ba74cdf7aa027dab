"""What the mouth does for each of the lip model's phones."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    """`opening` is for ordinary speech. `shape` is a mix of the five curves, and `hold` is how firmly the phone keeps
    to it against its neighbours: k takes the shape of any vowel near it, and w of none. A diphthong `glides` to
    another phone's pose."""

    viseme: str
    opening: float
    shape: dict[str, float]
    hold: float
    glides: str = ""


def _vowel(viseme: str, opening: float, glides: str = "", hold: float = 1.0, **shape: float) -> Pose:
    return Pose(viseme, opening, shape, hold, glides)


def _consonants(phones: str, viseme: str, opening: float, hold: float, **shape: float) -> dict[str, Pose]:
    return dict.fromkeys(phones.split(), Pose(viseme, opening, shape, hold))


POSES = {
    "AA": _vowel("aa", 0.88, aa=1),
    "AE": _vowel("aa", 0.8, ee=0.55, aa=0.45),
    "AH": _vowel("aa", 0.58, hold=0.3, aa=0.8, ee=0.2),
    "AO": _vowel("oh", 0.76, oh=0.75, aa=0.25),
    "AW": _vowel("aa", 0.88, "UH", aa=1),
    "AY": _vowel("aa", 0.88, "IH", aa=1),
    "EH": _vowel("E", 0.68, hold=1.2, ee=0.9, aa=0.1),
    "ER": _vowel("RR", 0.48, hold=0.6, ou=0.45, ee=0.3, aa=0.25),
    "EY": _vowel("E", 0.66, "IY", hold=1.2, ee=1),
    "IH": _vowel("ih", 0.6, hold=0.8, ih=0.8, ee=0.2),
    "IY": _vowel("ih", 0.62, ih=1),
    "OW": _vowel("oh", 0.74, "UW", hold=1.5, oh=1),
    "OY": _vowel("oh", 0.74, "IH", oh=1),
    "UH": _vowel("ou", 0.62, hold=1.5, ou=0.75, oh=0.25),
    "UW": _vowel("ou", 0.64, hold=1.5, ou=1),
    **_consonants("P B M", "PP", 0.15, 0.02, aa=1),  # the lips are then closed over this
    **_consonants("F V", "FF", 0.1, 0.1, ih=1),
    **_consonants("TH DH", "TH", 0.26, 0.1, ee=0.6, ih=0.4),
    **_consonants("T D", "DD", 0.24, 0.08, ih=1),
    **_consonants("K G NG", "kk", 0.3, 0.03, ee=0.5, aa=0.5),
    **_consonants("HH", "kk", 0.42, 0.02, aa=1),
    **_consonants("CH JH SH ZH", "CH", 0.3, 0.3, ou=0.6, ih=0.4),
    **_consonants("S Z", "SS", 0.22, 0.12, ih=1),
    **_consonants("N", "nn", 0.26, 0.06, ih=0.6, ee=0.4),
    **_consonants("L", "nn", 0.34, 0.03, ee=0.6, aa=0.4),
    **_consonants("R", "RR", 0.34, 0.15, ou=0.7, ee=0.3),
    **_consonants("W", "ou", 0.36, 0.6, ou=1),
    **_consonants("Y", "ih", 0.38, 0.3, ih=1),
    **_consonants("SIL", "sil", 0.2, 0.001, aa=1),  # a catch of breath; a real pause is closed over this
}
