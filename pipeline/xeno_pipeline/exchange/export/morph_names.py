"""Finds a rig's controls among morph targets, named as modelling tools and avatar makers name them."""

import re
from collections.abc import Iterable, Sequence

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")
_SIDES = {"l": "left", "r": "right"}
_OF_THE_MOUTH = ("viseme", "v", "mth", "mouth")  # what may stand before a name as short as "A" or "PP"
# The better name first: VRM 0.x, VRoid, Ready Player Me and MMD have their own.
_SPELLINGS = {
    "aa": ("aa", "a", "あ"),
    "ih": ("ih", "i", "い"),
    "ou": ("ou", "u", "う"),
    "ee": ("ee", "e", "え"),
    "e": ("e", "ee", "え"),
    "oh": ("oh", "o", "お"),
    "happy": ("happy", "alljoy", "joy"),
    "angry": ("allangry", "angry"),
    "sad": ("sad", "allsorrow", "sorrow"),
    "relaxed": ("relaxed", "allfun", "fun"),
    "surprised": ("allsurprised", "surprised"),
    "blink": ("blink", "eyeclose", "eyesclosed", "まばたき"),
}


def match_targets(controls: Iterable[str], targets: Sequence[str]) -> dict[int, str]:
    """The control of each target that has one. A control that the model splits into left and right drives both."""
    found: dict[int, str] = {}
    waiting = list(controls)
    for sides in (("",), ("left", "right")):
        fits = sorted(
            (fit, at, control, side)
            for control in waiting
            for side in sides
            for at, target in enumerate(targets)
            if (fit := _fit(control, side, target))
        )
        placed = set()
        for _, at, control, side in fits:
            if at not in found and (control, side) not in placed:
                found[at] = control
                placed.add((control, side))
        waiting = [control for control in waiting if control not in found.values()]
    return found


def _words(name: str) -> list[str]:
    return [_SIDES.get(word.lower(), word.lower()) for word in _WORD.findall(name)]


def _fit(control: str, side: str, target: str) -> tuple[int, int] | None:
    """Lower is better: which spelling it is, and how many words of prefix stand before that."""
    if not side and control.casefold() == target.casefold():
        return (-1, control != target)
    own = "".join(_words(control)).removeprefix("viseme")
    words = _words(re.split(r"[.:|](?!\d|[LRlr]$)", target)[-1])  # after a namespace, such as "blendShape1."
    for rank, spelling in enumerate(_SPELLINGS.get(own, (own,))):
        for start in range(len(words)):
            is_plain = len(spelling) > 2 or not start or words[start - 1] in _OF_THE_MOUTH
            if is_plain and "".join(words[start:]) == spelling + side:
                return (rank, start)
    return None
