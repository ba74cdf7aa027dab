"""A proposal of `tune` as text."""

from collections.abc import Iterator

from xeno_pipeline.pace.measures import Reading, Wish
from xeno_pipeline.pace.tuning import Proposal
from xeno_voice.plain_text import columns, count

_MOST_TO_WRITE = 12


def tune_text(proposal: Proposal, file: str) -> Iterator[str]:
    if edits := proposal.edits:
        cells = f"{count(len(edits), 'cell')} of {file}"
        yield (
            f"Changing {cells} meets every wish." if proposal.is_met else f"The nearest that was found changes {cells}."
        )
        rows = [("new" if e.is_new_row else e.row, e.rule, e.column, f"{e.before} -> {e.after}") for e in edits]
        yield from ["", *columns(("Row", "Rule", "Column", "Change"), rows)]
    else:
        yield f"{file} already meets every wish." if proposal.is_met else f"No change to {file} was found that helps."
    figures = [
        (it.wish.text, _spread(it.wish, it.before), _spread(it.wish, it.after), "met" if it.is_met else "NOT MET")
        for it in proposal.outcomes
    ]
    yield from ["", *columns(("Wish", "Before", "After", ""), figures), ""]
    seeds = f"{proposal.seeds[0]} to {proposal.seeds[-1]}"
    yield f"Figures are for seeds {seeds}, which were not searched. In brackets: the least and the most in one run."
    for obstacle in proposal.obstacles:
        yield from ["", obstacle.text, *(["Lines to write:"] if obstacle.write else [])]
        yield from (f"- {line}" for line in obstacle.write[:_MOST_TO_WRITE])
        if len(obstacle.write) > _MOST_TO_WRITE:
            yield f"and {len(obstacle.write) - _MOST_TO_WRITE} more (--json lists them all)"


def _spread(wish: Wish, figures: Reading) -> str:
    spread = f" ({wish.show(figures.low)} to {wish.show(figures.high)})"
    return wish.show(figures.value) + spread * (figures.low != figures.high)
