"""What a designer should do about the figures, with the cell or the row to do it in."""

from collections.abc import Iterator
from typing import Any

from xeno_pipeline.pace.tally import Tally
from xeno_voice.core.names import category_key, is_within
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
}


def findings(project: Project, tally: Tally, report: Json) -> list[Json]:
    """Each has its `text`, and the `file`, `row` and `column` that it names."""
    kinds = (_airtime, _repeats, _unheard, _missing)
    return [finding for kind in kinds for finding in list(kind(project, tally, report))[:_MOST_OF_A_KIND]]


def wears_out(project: Project, category: str) -> bool:
    """Art calls and grunts are meant to be the same each time."""
    rule = project.rules.find(category)
    return not is_within(category, "Art") and not (rule and rule.overlaps)


def _at_cell(project: Project, problem: str, verb: str, category: str, column: str, otherwise: str = "") -> Json:
    """The cell on the category's own rule, which takes effect whether or not it is now inherited."""
    rule, file = project.rules.find(category), project.rules_path.name
    if rule is None:
        return {"text": f"{problem}: add a row for it to {file}.", "file": file, "row": None, "column": "Category"}
    row, value = project.rules.row_of(rule), getattr(rule, FIELDS[column][0])
    cure = f"{verb} {column} of {rule.category} ({file} row {row.number}, now {value:g})"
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
        yield _at_cell(project, f"Someone is talking for only {share:.0%} of battle time", "raise", "Art", "AI Chance")


def _repeats(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
    seen = set()
    for entry in report["repeats"]:
        character, category = project.character(entry["character"]), entry["category"]
        soon = [gap for gap in tally.repeats.get((entry["character"], entry["line"]), []) if gap < TOO_SOON]
        group = (entry["character"], category_key(category))
        if character and group not in seen and wears_out(project, category) and soon and len(soon) >= tally.runs / 10:
            seen.add(group)
            line = next(line for line in character.lines if line.name == entry["line"])
            rows = len(character.candidates(category, line.art, line.addressee))
            which = f"one {category} line" if rows == 1 else f"{category} line {line.name}"
            problem = (
                f"{character.name}'s {which} repeats every {entry['median']:.0f} s, and as soon as {min(soon):.0f} s"
            )
            more = f", or write two more ({character.table.name}, beside row {line.row})"
            yield _at_cell(project, problem, "raise", category, "Speaker Cooldown", more)


def _unheard(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
    for category, counts in report["categories"].items():
        rule, curable = project.rules.find(category), {r: n for r, n in counts["dropped"].items() if r in _CURES}
        if rule is None:
            yield _at_cell(project, f"{category} is asked for, and no rule covers it", "", category, "")
        elif counts["said"] >= _ENOUGH and counts["cut"] / counts["said"] > MOSTLY_CUT and not rule.overlaps:
            problem = f"{counts['cut']} of {counts['said']} {category} lines are cut short"
            yield _at_cell(project, problem, "raise", category, "Priority", ", or shorten them")
        elif not rule.off and sum(curable.values()) >= _ENOUGH:
            reason = max(curable, key=curable.__getitem__)
            why = f"mostly for {reason.replace('_', ' ')}"
            if category == "Art" and report["art_calls"]["heard"] < FEW_ARTS:
                problem = f"Only {report['art_calls']['heard']:.0%} of art calls are heard, {why}"
                yield _at_cell(project, problem, _CURES[reason][0], category, _CURES[reason][1])
            elif not counts["said"]:
                problem = f"{category} is asked for {counts['asked']} times and never said, {why}"
                yield _at_cell(project, problem, _CURES[reason][0], category, _CURES[reason][1])


def _missing(project: Project, tally: Tally, report: Json) -> Iterator[Json]:
    for (speaker, category, outcome), count in tally.outcomes.most_common():
        rule, character = project.rules.find(category), project.character(speaker)
        if outcome == "no_line" and character and rule and not rule.off:
            times = f"{count} time{'s' * (count > 1)}"
            text = f"{speaker} is asked for {category} {times} with no line that fits: add a row to"
            yield {
                "text": f"{text} {character.table.name}.",
                "file": character.table.name,
                "row": None,
                "column": "Category",
            }
