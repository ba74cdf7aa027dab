"""Which stretches of a recording are which rows of a script.

A line may have pauses of its own, so every run of a few pieces is tried. A rough hearing of each picks the likely rows,
their words are aligned to it, and the runs that explain the most sound between them win.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from xeno_pipeline.takes.audio.sound import Sound
from xeno_pipeline.takes.lips.poses import POSES
from xeno_pipeline.takes.speech.fit import WRONG_LINE, fit_words
from xeno_pipeline.takes.speech.model import Model
from xeno_pipeline.takes.speech.odds import Float32s
from xeno_pipeline.takes.split.pauses import Span, excerpt, with_margins
from xeno_pipeline.takes.words.lexicon import Choice, likeliest
from xeno_pipeline.takes.words.phones import PHONES
from xeno_voice.project.keys import VISEMES
from xeno_voice.project.lines import Line

_MOST_PIECES, _LONGEST_PAUSE, _LONGEST_LINE = 5, 1.6, 30.0  # a count, and seconds
_ROWS_TRIED, _ALIKE = 3, 0.35
_BRIEF, _BRIEF_ROWS_TRIED = 10, 10  # phones: so few say little about which row it is, and cost little to try
_CLEAR_WIN = 0.03  # misfit by which the best row must beat the next
_DOUBT_COST = 0.5


@dataclass(frozen=True)
class Match:
    """`doubt` is empty when the words leave none. `worth` is how much sound the row explains.

    `label` is its marker's, and `by_label` says that the label named the row.
    """

    span: Span
    line: Line | None = None
    doubt: str = ""
    worth: float = 0.0
    label: str = ""
    by_label: bool = False

    @property
    def row(self) -> str:
        return self.line.name if self.line else ""


class Matcher:
    def __init__(self, script: dict[Line, list[Choice]], model: Model) -> None:
        self._script, self._model = script, model
        self._sketches = {
            line: _sketch([p for word in likeliest(words) if word.ways for p in word.ways[0]])
            for line, words in script.items()
        }

    def match(self, sound: Sound, pieces: list[Span]) -> list[Match]:
        spans = [with_margins(pieces, at, at, sound.duration) for at in range(len(pieces))]
        heard = [self._model.listen(excerpt(sound, span)).odds for span in spans]
        best: list[tuple[float, list[Match]]] = [(0.0, [])]  # for the pieces before each
        for last in range(len(pieces)):
            choices = [(best[last][0], [*best[last][1], Match(spans[last])])]
            for first in range(last, max(-1, last - _MOST_PIECES), -1):
                span = with_margins(pieces, first, last, sound.duration)
                if span[1] - span[0] > _LONGEST_LINE or (
                    first < last and pieces[first + 1][0] - pieces[first][1] > _LONGEST_PAUSE
                ):
                    break
                voiced = sum(end - start for start, end in pieces[first : last + 1])
                if found := self._best_row(np.concatenate(heard[first : last + 1]), span, voiced):
                    choices.append((best[first][0] + found.worth, [*best[first][1], found]))
            best.append(max(choices, key=lambda choice: choice[0]))
        return best[-1][1]

    def _best_row(self, heard: Float32s, span: Span, voiced: float) -> Match | None:
        phones = itertools.groupby(heard.argmax(axis=1).tolist())
        sketch = _sketch([PHONES[phone] for phone, run in phones if len(list(run)) > 1])
        comparing, likeness = SequenceMatcher(b=sketch, autojunk=False), {}
        for line, own in self._sketches.items():
            comparing.set_seq1(own)
            if comparing.real_quick_ratio() > 2 * _ALIKE or max(len(sketch), len(own)) < _BRIEF:
                likeness[line] = comparing.ratio()
        ranked = sorted(likeness, key=lambda line: -likeness[line])
        alike = [line for line in ranked if likeness[line] >= _ALIKE]
        tried = ranked[:_BRIEF_ROWS_TRIED] if len(sketch) < _BRIEF else alike[:_ROWS_TRIED]
        fits = [(fit.misfit, fit.departs, line) for line in tried if (fit := fit_words(heard, self._script[line]))]
        if not fits:
            return None
        (misfit, departs, line), *others = sorted(fits, key=lambda fit: fit[0])
        if misfit >= WRONG_LINE:
            return None
        doubt = "the words only partly match" if departs else ""
        if others and others[0][0] - misfit < _CLEAR_WIN:
            doubt = f"it could as well be {others[0][2].name}"
        return Match(span, line, doubt, voiced * (WRONG_LINE - misfit) * (_DOUBT_COST if departs else 1))


def _sketch(phones: Sequence[str]) -> str:
    """A letter for each viseme, which is about as much as can be heard reliably without the words."""
    return "".join(
        chr(ord("a") + VISEMES.index(POSES[phone].viseme)) for phone in phones if POSES[phone].viseme != "sil"
    )
