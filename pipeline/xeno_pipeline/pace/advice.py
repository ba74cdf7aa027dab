"""Tries changes that might mend a finding, and gives the one that does, with the figure that it reaches."""

from collections.abc import Callable, Sequence
from typing import Any

from xeno_pipeline.pace.changes import SCALE, Changes, applied, as_text, value_of
from xeno_pipeline.pace.levers import Levers
from xeno_pipeline.pace.measures import Wish, figure
from xeno_pipeline.pace.tally import Tally
from xeno_pipeline.pace.variants import StandIn
from xeno_voice import Project
from xeno_voice.plain_text import count
from xeno_voice.project.rules import Rules, rule_key

Json = dict[str, Any]
Trial = Callable[[Rules, Sequence[StandIn]], Tally]  # plays the report's runs, or the first of them, so varied
_MOST_TRIES, _MOST_PRUNED = 5, 3  # changes; cells
_WORTH_SAYING = 0.25  # of the way to the goal


def advise(project: Project, tally: Tally, goal: Wish, trial: Trial) -> Json | None:
    """The first change that meets the goal, else the one that comes nearest; or None if none does much.

    `goal.text` is how to say its figure, with {} for the value.
    """
    before = figure(project, goal, tally)
    tried: list[tuple[float, int, Changes, float, int]] = []
    for move in Levers(project, project.rules, tally, priorities=True).moves(goal)[:_MOST_TRIES]:
        if (value := figure(project, goal, played := trial(applied(project.rules, move), ()))) is not None:
            tried.append((-1 if goal.is_met(value) else goal.excess(value), len(tried), move, value, played.runs))
            if goal.is_met(value):
                break
    if not tried or before is None:
        return None
    excess, _, move, value, runs = min(tried)
    if excess >= (1 - _WORTH_SAYING) * goal.excess(before):
        return None
    for cell in list(move) if len(move) <= _MOST_PRUNED else ():  # name no cell that does nothing
        rest = {other: new for other, new in move.items() if other != cell}
        without = figure(project, goal, trial(applied(project.rules, rest), ())) if rest else None
        if without is not None and (goal.is_met(without) or goal.excess(without) <= goal.excess(value)):
            move, value = rest, without
    reaches = "it no longer repeats" if value == float("inf") else goal.text.format(goal.show(value))
    cells = [
        {"category": rule.category, "art": rule.art, "column": column, "value": as_text(column, new)}
        | {"row": row.number if (row := project.rules.rows.get(rule_key(*rule))) else None}
        for (rule, column), new in move.items()
    ]
    on = f" on the first {count(runs, 'run')}" * (runs != tally.runs)
    text = f"{_in_words(project, move)}. Tried{on}: {reaches}"
    return {"text": text, "changes": cells, "reaches": None if value == float("inf") else round(value, 4)}


def _in_words(project: Project, move: Changes) -> str:
    parts = []
    for rule in dict.fromkeys(cell.rule for cell in move):
        row, steps = project.rules.rows.get(rule_key(*rule)), []
        for cell in (cell for cell in move if cell.rule == rule):
            old, new = value_of(project.rules, cell), move[cell]
            verb = "raise" if new > old else "lower"
            steps.append(
                f"turn {SCALE} off" if cell.column == SCALE else f"{verb} {cell.column} from {old:g} to {new:g}"
            )
        file = project.rules_path.name
        where = f"for {rule} ({file} row {row.number})" if row else f"in a new row of {file} for {rule}"
        parts.append(f"{where}, {' and '.join(steps)}")
    return "; ".join(parts)
