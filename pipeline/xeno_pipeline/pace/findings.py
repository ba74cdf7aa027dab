"""What a designer should do about the figures, with the cell or the row to do it in."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from xeno_pipeline.pace.tally import Asked, Tally
from xeno_voice.core.names import category_key, is_within
from xeno_voice.plain_text import count
from xeno_voice.present.records import Reason
from xeno_voice.project.categories import built_in
from xeno_voice.project.loading import Project
from xeno_voice.project.rules import FIELDS

Json = dict[str, Any]
BUSY = {"battle": 0.5, "field": 0.15}  # shares of time past which a party is heard as never shutting up
QUIET_BATTLE = 0.1
TOO_SOON = 60.0  # seconds within which a player notices the same words
MOSTLY_CUT = 0.5
FEW_ARTS = 0.1
_ENOUGH = 5  # requests, before a share of them means anything
_MOST_OF_A_KIND = 5
_CURES = {
    "chance": ("raise", "AI Chance"),
    "priority": ("raise", "Priority"),
    "gap": ("raise", "Priority"),
    "speaker_cooldown": ("lower", "Speaker Cooldown"),
    "category_cooldown": ("lower", "Category Cooldown"),
    "expired": ("raise", "Wait"),
}


def findings(project: Project, tally: Tally, report: Json) -> list[Json]:
    """Each has its `text`, and the `file`, `row` and `column` that it names."""
    kinds = (_airtime, _repeats, _unheard, _missing)
    return [finding for kind in kinds for finding in list(kind(project, tally, report))[:_MOST_OF_A_KIND]]


def wears_out(project: Project, category: str, art: str = "") -> bool:
    """Art calls and grunts are meant to be the same each time."""
    rule = project.rules.find(category, art)
    return not (is_within(category, "Art") or is_within(category, "Foe.Art")) and not (rule and rule.overlaps)


def _at_cell(project: Project, problem: str, verb: str, asked: Asked, column: str, otherwise: str = "") -> Json:
    """The cell on the category's own rule, which takes effect whether or not it is now inherited."""
    rule, file = project.rules.find(*asked), project.rules_path.name
    if rule is None:
        return {"text": f"{problem}: add a row for it to {file}.", "file": file, "row": None, "column": "Category"}
    row, value = project.rules.row_of(rule), getattr(rule, FIELDS[column][0])
    cure = f"{verb} {column} of {Asked(rule.category, rule.art)} ({file} row {row.number}, now {value:g})"
    return {"text": f"{problem}: {cure}{otherwise}.", "file": file, "row": row.number, "column": column}


def _airtime(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
    for place, limit in BUSY.items():
        share = report["talking"][place]
        if share and share > limit and tally.seconds[place] >= TOO_SOON:
            seconds, category = max(
                (seconds, name) for (where, name), seconds in tally.airtime.items() if where == place
            )
            own = seconds / tally.seconds[place]
            problem = f"Someone is talking for {share:.0%} of {place} time, and {category} takes {own:.0%}"
            yield _at_cell(project, problem, "lower", category, "AI Chance", ", or raise its cooldowns")
    if (
        (share := report["talking"]["battle"]) is not None
        and share < QUIET_BATTLE
        and tally.seconds["battle"] >= TOO_SOON
    ):
        yield _at_cell(
            project, f"Someone is talking for only {share:.0%} of battle time", "raise", Asked("Art"), "AI Chance"
        )


def _repeats(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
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
            more = f", or write two more ({character.table.name}, beside row {line.row})"
            column = "Category Cooldown" if character.is_foe else "Speaker Cooldown"  # each enemy has its own of those
            yield _at_cell(project, problem, "raise", asked, column, more)


def _unheard(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
    by_request: dict[Asked, Counter[str]] = defaultdict(Counter)
    for (_, asked, outcome), times in sorted(tally.outcomes.items()):
        by_request[asked][outcome] += times
    for asked, counts in sorted(by_request.items()):
        rule, curable = project.rules.find(*asked), {r.value: counts[r] for r in Reason if r in _CURES}
        said, cut, total = counts["said"], counts["cut"], counts.total() - counts["cut"]
        if rule is None:
            yield _at_cell(project, f"{asked} is asked for, and no rule covers it", "", asked, "")
        elif said >= _ENOUGH and cut / said > MOSTLY_CUT and not rule.overlaps:
            problem = f"{cut} of {said} {asked} lines are cut short"
            yield _at_cell(project, problem, "raise", asked, "Priority", ", or shorten them")
        elif not rule.off and sum(curable.values()) >= _ENOUGH:
            reason = max(curable, key=curable.__getitem__)
            why, (verb, column) = f"mostly for {reason.replace('_', ' ')}", _CURES[reason]
            if asked.category == "Art" and (heard := (said - cut) / total) < FEW_ARTS:
                problem = f"Only {heard:.0%} of {asked.art or 'art'} calls are heard, {why}"
                yield _at_cell(project, problem, verb, asked, column)
            elif not said:
                problem = f"{asked} is asked for {total} times and never said, {why}"
                yield _at_cell(project, problem, verb, asked, column)


def _missing(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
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
            yield {
                "text": f"{table} is asked for {asked} {count(times, 'time')} {lack} to {character.table.name}.",
                "file": character.table.name,
                "row": None,
                "column": "Category",
            }
