"""Tries changes that might mend a finding, and gives the best, with the figure that it reaches."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from xeno_pipeline.pace.changes import SCALE, Cell, Changes, Leeway, applied, as_text, value_of
from xeno_pipeline.pace.climbing import Climber
from xeno_pipeline.pace.measures import Wish, figure, miss
from xeno_pipeline.pace.moves import moves
from xeno_pipeline.pace.tally import Tally
from xeno_pipeline.pace.variants import StandIn
from xeno_voice import Project
from xeno_voice.core.bank import rule_key
from xeno_voice.plain_text import count
from xeno_voice.project.rules import Rules

Json = dict[str, Any]
Trial = Callable[[Rules, Sequence[StandIn]], Tally]  # replays the report's first runs with other rules or rows
_MOST_MOVES, _MOST_TRIES = 7, 12  # tables: to climb, and in all
_WORTH_SAYING = 0.25  # of the way to the goal


def advise(project: Project, tally: Tally, goal: Wish, wording: str, trial: Trial) -> Json | None:
    """None if no change does much. `wording` is how to say the goal's figure, with {} for the value."""
    played: dict[frozenset[tuple[Cell, float]], Tally] = {}

    def tried(changes: Changes) -> Tally:
        if (key := frozenset(changes.items())) not in played:
            played[key] = trial(applied(project.rules, changes), ())
        return played[key]

    def cost(changes: Changes) -> float:
        return max(0, miss(project, goal, tried(changes)))

    def climber(most: int) -> Climber:
        return Climber(
            project.rules, Leeway(priorities=True), cost, lambda: len(played) <= most, lambda it, _: cost(it)
        )

    if not cost({}):
        first = count(tried({}).runs, "run")
        return {
            "outcome": f"That is not so on the first {first}, where advice is tried; xeno-voice tune tries more.",
            "changes": [],
        }
    move = climber(_MOST_MOVES).climb({}, moves(project, project.rules, tally, [goal]))
    if not goal.is_wait:  # a cooldown as long as the goal holds on any seed, and a shorter one only by luck
        move = climber(_MOST_TRIES).shrink(move)
    if not move or cost(move) >= (1 - _WORTH_SAYING) * cost({}):
        return None
    value, runs = figure(project, goal, tried(move)), tried(move).runs
    reaches = "it no longer repeats" if value == math.inf else wording.format(goal.show(value))
    if not goal.is_met(value):
        reaches += f", which falls short of the aim of {goal.show(goal.limit)}"
    cells = [
        {"category": rule.category, "art": rule.art, "column": column, "value": as_text(column, new)}
        | {"row": row.number if (row := project.rules.rows.get(rule_key(*rule))) else None}
        for (rule, column), new in move.items()
    ]
    on = "" if runs == tally.runs else f" on the first {count(runs, 'run')}"
    words = {"steps": _in_words(project, move), "outcome": f"Tried{on}: {reaches}."}
    reached = None if value is None or value == math.inf else round(value, 4)
    return words | {"changes": cells, "reaches": reached, "met": goal.is_met(value)}


def _in_words(project: Project, move: Changes) -> list[str]:
    """A sentence for each rule."""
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
        where = f"For {rule} ({file} row {row.number})" if row else f"In a new row of {file} for {rule}"
        parts.append(f"{where}, {' and '.join(steps)}.")
    return parts
