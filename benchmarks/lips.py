"""The lip scores of a folder of labelled speech: uv run benchmarks/lips.py SPEECH [--language en] [--model small]

lip_scores.py describes the folder. A file's name up to its first `_` or `-` is its speaker or its language. Those are
dealt in turn into two halves: choose weights and constants by the first half, and believe the second.
"""

import argparse
import re
from pathlib import Path

from lip_scores import LEEWAY, LIPS, PAUSES, baked_takes, five_shares, rates, score, shares_right

from xeno_voice.project.rig import shipped_rig

CONTROLS = {"oculus": ("PP", "FF"), "arkit": ("mouthPressLeft", "mouthRollLower")}  # for p, b and m; for f and v
SHOWN = 0.5


def group_of(take):
    return re.split("[_-]", take.name)[0]


def print_scores(title, takes):
    groups = sorted({group_of(take) for take in takes})
    parts = {"all": groups} | ({"first half": groups[::2], "second half": groups[1::2]} if len(groups) > 1 else {})
    for name, own in parts.items():
        part = [take for take in takes if group_of(take) in own]
        shares = ", ".join(f"{kind} {share:.3f}" for kind, share in five_shares(part).items())
        jitter, syllables = rates(part)
        print(f"{title}, {name}: {score(part):.3f} ({shares}); jitter {jitter:.1f}, syllables {syllables:.1f}")


def shown_on(rig, take):
    curves = take.keys.curves_for(shipped_rig(rig))
    pressed, bitten = (take.sampled(curves[control]) >= SHOWN for control in CONTROLS[rig])
    for phone in take.phones:
        if phone.name in LIPS:
            yield "p, b and m pressed", pressed[phone.frames(LEEWAY)].any()
        elif phone.name not in PAUSES:
            yield "other sounds pressed", pressed[phone.frames()].any()
        if phone.name in ("f", "v"):
            yield "f and v shown", bitten[phone.frames(LEEWAY)].any()


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("speech", type=Path)
parser.add_argument("--language", default="en", help="of the words")
parser.add_argument("--model", default="small", choices=["small", "large"])
given = parser.parse_args()

if any(given.speech.glob("*.txt")):
    takes = baked_takes(given.speech, given.model, given.language)
    print_scores("with words", takes)
    for rig in CONTROLS:
        shares = shares_right(verdict for take in takes for verdict in shown_on(rig, take))
        print(f"with words, on {rig}:", "; ".join(f"{kind} {share:.1%}" for kind, share in sorted(shares.items())))
print_scores("without words", baked_takes(given.speech, given.model))
