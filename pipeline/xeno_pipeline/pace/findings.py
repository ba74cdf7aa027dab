"""What is wrong with the figures, with the cell or the row to mend it in."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from xeno_pipeline.pace.advice import Trial, advise
from xeno_pipeline.pace.measures import Wish
from xeno_pipeline.pace.tally import Asked, Tally
from xeno_pipeline.pace.variants import StandIn, stand_in_name
from xeno_voice.core.names import category_key
from xeno_voice.plain_text import count
from xeno_voice.project.categories import built_in
from xeno_voice.project.loading import Project

Json = dict[str, Any]
BUSY = {"battle": 0.5, "field": 0.15}  # shares of time past which a party is heard as never shutting up
QUIET_BATTLE = 0.1
TOO_SOON = 60.0  # seconds within which a player notices the same words
MOSTLY_CUT = 0.5
FEW_ARTS = 0.1
_ENOUGH = 5  # requests, before a share of them means anything
_MOST_OF_A_KIND = 5
_CAUSES = {
    "chance": "AI Chance",
    "priority": "Priority",
    "gap": "Priority",
    "speaker_cooldown": "Speaker Cooldown",
    "category_cooldown": "Category Cooldown",
    "expired": "Wait",
}


class _Trouble(NamedTuple):
    """`asked` and `column` say where to look. `otherwise` is what is left when no rule helps."""

    text: str
    goal: Wish
    asked: Asked
    column: str
    otherwise: str = "xeno-voice tune searches further"


def findings(project: Project, tally: Tally, report: Json, trial: Trial | None = None) -> list[Json]:
    """Each has its `text`, and the `file`, `row` and `column` that it names. With advice, it also has the `changes`
    that were tried and the figure that it `reaches`."""
    kinds = (_airtime, _repeats, _unheard)
    troubles = [trouble for kind in kinds for trouble in islice(kind(project, tally, report), _MOST_OF_A_KIND)]
    found = [_finding(project, tally, trouble, trial) for trouble in troubles]
    missing = dict(islice(_missing(project, tally), _MOST_OF_A_KIND))
    if trial and missing:
        played = trial(project.rules, list(missing))
        for (table, asked), finding in missing.items():
            if project.select([table])[0].takes.all():  # or the stand-in had none to borrow
                finding["reaches"] = said = played.plays[table, stand_in_name(asked)]
                finding["text"] += (
                    f" Tried with a stand-in: it is said {count(said, 'time')} in {count(played.runs, 'run')}."
                )
    return found + list(missing.values())


def _finding(project: Project, tally: Tally, trouble: _Trouble, trial: Trial | None) -> Json:
    rule = project.rules.find(*trouble.asked)
    row = project.rules.row_of(rule).number if rule else None
    finding = {"text": f"{trouble.text}.", "file": project.rules_path.name, "row": row, "column": trouble.column}
    if not trial:
        return finding
    if not (advice := advise(project, tally, trouble.goal, trial)):
        return finding | {"text": f"{trouble.text}. No change that was tried helps much; {trouble.otherwise}."}
    first = advice["changes"][0]
    where = {"row": first["row"], "column": first["column"] if first["row"] else "Category"}
    return finding | advice | where | {"text": f"{trouble.text}: {advice['text']}."}


def _airtime(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    for place, limit in BUSY.items():
        share = report["talking"][place]
        if share is None or tally.seconds[place] < TOO_SOON:
            continue
        if share > limit:
            seconds, category = max((own, name) for (where, name), own in tally.airtime.items() if where == place)
            own = seconds / tally.seconds[place]
            text = f"Someone is talking for {share:.0%} of {place} time, and {category} takes {own:.0%}"
            yield _Trouble(text, Wish("talk fills {}", "talk", True, limit, place), category, "Chance")
        elif place == "battle" and share < QUIET_BATTLE:
            goal = Wish("talk fills {}", "talk", False, QUIET_BATTLE, place)
            yield _Trouble(f"Someone is talking for only {share:.0%} of battle time", goal, Asked("Art"), "AI Chance")


def _repeats(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    seen = set()
    for entry in report["repeats"]:
        row, character = (entry["character"], entry["line"]), project.character(entry["character"])
        asked, soon = tally.said_for[row], [gap for gap in tally.repeats.get(row, []) if gap < TOO_SOON]
        group = (entry["character"], category_key(asked.category))
        if character and group not in seen and entry["wears_out"] and soon and len(soon) >= tally.runs / 10:
            seen.add(group)
            line = next(line for line in character.lines if line.name == entry["line"])
            rows = len(character.candidates(line.category, line.art, line.addressee))
            which = f"one {line.category} line" if rows == 1 else f"{line.category} line {line.name}"
            problem = (
                f"{character.name}'s {which} repeats every {entry['median']:.0f} s, and as soon as {min(soon):.0f} s"
            )
            more = f"it needs more wordings ({character.table.name}, beside row {line.row})"
            column = "Category Cooldown" if character.is_foe else "Speaker Cooldown"  # each enemy has its own of those
            goal = Wish("the soonest is {}", "repeat", False, TOO_SOON, member=character.name, category=asked.category)
            yield _Trouble(problem, goal, asked, column, more)


def _unheard(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    by_request: dict[Asked, Counter[str]] = defaultdict(Counter)
    for (_, asked, outcome), times in sorted(tally.outcomes.items()):
        by_request[asked][outcome] += times
    for asked, counts in sorted(by_request.items()):
        rule, curable = project.rules.find(*asked), {reason: counts[reason] for reason in _CAUSES}
        said, cut, total = counts["said"], counts["cut"], counts.total() - counts["cut"]
        hear = Wish("{} are heard", "heard", False, FEW_ARTS, category=asked.category, art=asked.art)
        if rule is None:
            text = f"{asked} is asked for, and no rule covers it"
            yield _Trouble(text, hear, asked, "Category", "it needs lines as well as a rule")
        elif said >= _ENOUGH and cut / said > MOSTLY_CUT and not rule.overlaps:
            goal = Wish("{} are cut", "cut", True, MOSTLY_CUT, category=asked.category, art=asked.art)
            text = f"{cut} of {said} {asked} lines are cut short"
            if stopped := cut - sum(times for (victim, _), times in tally.cut_by.items() if victim == asked):
                text += f", {stopped} of them because the speaker fell or was stopped"
            yield _Trouble(text, goal, asked, "Priority", "that leaves shorter takes")
        elif not rule.off and sum(curable.values()) >= _ENOUGH:
            reason = max(curable, key=curable.__getitem__)
            why, column = f"mostly for {reason.replace('_', ' ')}", _CAUSES[reason]
            if asked.category == "Art" and (heard := (said - cut) / total) < FEW_ARTS:
                yield _Trouble(f"Only {heard:.0%} of {asked.art or 'art'} calls are heard, {why}", hear, asked, column)
            elif not said:
                goal = replace(hear, limit=0, strict=True)
                yield _Trouble(f"{asked} is asked for {total} times and never said, {why}", goal, asked, column)


def _missing(project: Project, tally: Tally) -> Iterator[tuple[StandIn, Json]]:
    """The party's come first. A line that is said once in a category of its own is meant to leave it silent."""
    party = set(project.party)
    for (table, asked, outcome), times in sorted(tally.outcomes.most_common(), key=lambda it: it[0][0] not in party):
        rule, character = project.rules.find(*asked), project.character(table)
        is_dry = outcome == "spent" and built_in(asked.category)
        if (outcome == "no_line" or is_dry) and character and rule and not rule.off:
            lack = (
                "after its Once lines are spent: add a row without Once"
                if is_dry
                else "with no line that fits: add a row"
            )
            yield (
                (table, asked),
                {
                    "text": f"{table} is asked for {asked} {count(times, 'time')} {lack} to {character.table.name}.",
                    "file": character.table.name,
                    "row": None,
                    "column": "Category",
                },
            )
