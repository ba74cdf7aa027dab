"""A proposal of `tune` as text."""

from collections.abc import Iterator

from xeno_pipeline.pace.measures import Reading, Wish
from xeno_pipeline.pace.tuning import Outcome, Proposal
from xeno_voice.plain_text import columns, count

_MOST_TO_WRITE = 12


def tune_text(proposal: Proposal, file: str) -> Iterator[str]:
    every = "every wish that was asked for" if proposal.others else "every wish"
    if edits := proposal.edits:
        cells = f"{count(len(edits), 'cell')} of {file}"
        yield (
            f"Changing {cells} meets {every}." if proposal.is_met else f"The nearest that was found changes {cells}."
        )
        rows = [("new" if e.is_new_row else e.row, e.rule, e.column, f"{e.before} -> {e.after}") for e in edits]
        yield from ["", *columns(("Row", "Rule", "Column", "Change"), rows)]
    else:
        yield f"{file} already meets {every}." if proposal.is_met else f"No change to {file} was found that helps."
    yield from ["", *columns(("Wish", "Before", "After", ""), list(map(_row, proposal.outcomes))), ""]
    if proposal.others:
        yield from [*columns(("On file, and set aside", "Before", "After", ""), list(map(_row, proposal.others))), ""]
    if proposal.losses:
        yield from [*columns(("Loses over half of its lines", "Before", "After"), proposal.losses), ""]
    seeds = f"{proposal.seeds[0]} to {proposal.seeds[-1]}"
    yield f"Figures are for seeds {seeds}, which were not searched. In brackets: the least and the most in one run."
    for obstacle in proposal.obstacles:
        yield from ["", obstacle.text, *(["Lines to write:"] if obstacle.write else [])]
        yield from (f"- {line}" for line in obstacle.write[:_MOST_TO_WRITE])
        if len(obstacle.write) > _MOST_TO_WRITE:
            yield f"and {len(obstacle.write) - _MOST_TO_WRITE} more (--json lists them all)"


def _row(outcome: Outcome) -> tuple[str, ...]:
    wish = outcome.wish
    return (
        wish.text,
        _spread(wish, outcome.before),
        _spread(wish, outcome.after),
        "met" if outcome.is_met else "NOT MET",
    )


def _spread(wish: Wish, figures: Reading) -> str:
    spread = f" ({wish.show(figures.low)} to {wish.show(figures.high)})"
    return wish.show(figures.value) + ("" if figures.low == figures.high else spread)
