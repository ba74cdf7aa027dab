"""What the mouth does for each of the lip model's phones."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    """`opening` is the jaw's, in ordinary speech. A diphthong `glides` to another phone's pose.

    A vowel that lies between two visemes gives the share `ah` of its odds to `aa`.
    """

    viseme: str
    opening: float
    glides: str = ""
    ah: float = 0.0


_ALIKE = {
    "AA": Pose("aa", 0.88),
    "AE": Pose("E", 0.8, ah=0.45),
    "AH": Pose("aa", 0.58),
    "AO": Pose("oh", 0.76, ah=0.25),
    "AW": Pose("aa", 0.88, "UH"),
    "AY": Pose("aa", 0.88, "IH"),
    "EH": Pose("E", 0.68),
    "ER": Pose("RR", 0.48),
    "EY": Pose("E", 0.66, "IY"),
    "IH": Pose("ih", 0.6),
    "IY": Pose("ih", 0.62),
    "OW": Pose("oh", 0.74, "UW"),
    "OY": Pose("oh", 0.74, "IH"),
    "UH": Pose("ou", 0.62),
    "UW": Pose("ou", 0.64),
    "P B M": Pose("PP", 0.3),  # the lips close without waiting for the jaw
    "F V": Pose("FF", 0.1),
    "TH DH": Pose("TH", 0.26),
    "T D": Pose("DD", 0.24),
    "K G NG": Pose("kk", 0.3),
    "HH": Pose("kk", 0.42),
    "CH JH SH ZH": Pose("CH", 0.3),
    "S Z": Pose("SS", 0.22),
    "N": Pose("nn", 0.26),
    "L": Pose("nn", 0.34),
    "R": Pose("RR", 0.34),
    "W": Pose("ou", 0.36),
    "Y": Pose("ih", 0.38),
    "SIL": Pose("sil", 0.2),  # a catch of breath, since the mouth rests in a real pause
}
POSES = {phone: pose for phones, pose in _ALIKE.items() for phone in phones.split()}
