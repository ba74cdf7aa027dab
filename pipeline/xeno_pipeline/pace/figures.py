"""A tally as the figures that `pace` reports."""

from collections import Counter, defaultdict
from statistics import median
from typing import Any

from xeno_pipeline.pace.advice import Trial
from xeno_pipeline.pace.findings import findings
from xeno_pipeline.pace.measures import wears_out
from xeno_pipeline.pace.tally import Tally
from xeno_voice.core.bank import Bank
from xeno_voice.core.names import is_within
from xeno_voice.present.records import Reason
from xeno_voice.project.lines import Line
from xeno_voice.project.loading import OWN_LANGUAGE, Languages, Project

Json = dict[str, Any]


def figures(project: Project, tally: Tally, languages: Languages = OWN_LANGUAGE, trial: Trial | None = None) -> Json:
    """`trial` plays the same runs under other rules. Without it, findings name the trouble and give no advice."""
    voice, text = project.tags(*languages)
    seconds = sum(tally.seconds.values())
    by_category = tally.by(lambda call: call.category)
    by_speaker: dict[str, Counter[str]] = {name: Counter() for name in project.names}
    for (speaker, category), outcomes in tally.by(lambda call: (call.table, call.category)).items():
        if outcomes["said"]:
            by_speaker.setdefault(speaker, Counter())[category] = outcomes["said"]

    def a_minute(count: int) -> float:
        return _ratio(60 * count, seconds) or 0.0

    def category_figures(name: str) -> Json:
        outcomes = by_category.get(name, Counter())
        return {outcome: outcomes[outcome] for outcome in ("asked", "said", "heard", "cut", "late")} | {
            "latest": max((late for call, late in tally.latest.items() if call.category == name), default=0.0),
            "dropped": {reason.value: outcomes[reason] for reason in Reason if outcomes[reason]},
            "per_minute": a_minute(outcomes["said"]),
        }

    categories, arts = {name: category_figures(name) for name in by_category}, category_figures("Art")
    party_lines = sum(times for (call, outcome), times in tally.calls.items() if outcome == "said" and call.is_party)
    report = {
        "voice": voice,
        "text": text,
        "runs": tally.runs,
        "seconds": round(seconds, 3),
        "battle_seconds": round(tally.seconds["battle"], 3),
        "talking": {"all": _ratio(sum(tally.talking.values()), seconds)}
        | {place: _ratio(tally.talking[place], tally.seconds[place]) for place in ("battle", "field")},
        "lines_per_minute": a_minute(party_lines),
        "other_channels": {name: _ratio(talk, seconds) for name, talk in sorted(tally.channels.items())},
        "characters": {
            name: {
                "said": said.total(),
                "per_minute": a_minute(said.total()),
                "categories": {c: a_minute(n) for c, n in said.items()},
            }
            for name, said in by_speaker.items()
        },
        "categories": categories,
        "art_calls": {
            "asked": arts["asked"],
            "said": arts["said"],
            "heard": _ratio(arts["heard"], arts["asked"]),
            "late": _ratio(arts["late"], arts["said"]),
        },
        "repeats": _repeats(project, tally, seconds),
        "never_played": [
            {"character": line.character, "line": line.name, "category": line.category, "row": line.row}
            for line in project.lines
            if not tally.plays[line.character, line.name]
        ],
        "never_reached": _never_reached(project, tally, project.edition(voice, text).bank),
    }
    return report | {"findings": findings(project, tally, report, trial)}


def _never_reached(project: Project, tally: Tally, bank: Bank) -> list[Json]:
    """The rows with a Condition that never began, and what is known of why. Those seen to fail a test come first."""
    asked: dict[str, set[str]] = defaultdict(set)
    for call, _ in tally.calls:
        asked[call.table].add(call.category)
    playable = {(table.name, line.name) for table in bank.tables.values() for line in table.lines.values()}

    def why(line: Line) -> str:
        if (line.character, line.name) not in playable:
            return "has no take that plays"
        if not line.category:
            return "has no Category"
        if failed := tally.failed.get((line.character, line.name)):
            return failed
        if not any(is_within(category, line.category) for category in asked[line.character]):
            return f"{line.character} was never asked for {line.category}"
        return f"was not chosen when {line.category} was asked for"

    return [
        {"character": line.character, "line": line.name, "category": line.category, "row": line.row}
        | {"condition": line.story_cells["Condition"], "why": why(line)}
        for line in sorted(project.lines, key=lambda line: (line.character, line.name) not in tally.failed)
        if line.story and line.story.condition and not tally.plays[line.character, line.name]
    ]


def _repeats(project: Project, tally: Tally, seconds: float) -> list[Json]:
    """Soonest first. `every` spreads the plays over all the runs, as one long session would hear them."""
    found = []
    for line in project.lines:
        gaps, plays = tally.repeats.get((line.character, line.name), []), tally.plays[line.character, line.name]
        is_once = line.story and line.story.once == "ever"  # it plays in each run, and one session hears it once
        if gaps or (plays > 1 and not is_once):
            named = {
                "character": line.character,
                "line": line.name,
                "category": line.category,
                "subtitle": tally.subtitles[line.character, line.name],
                "wears_out": wears_out(tally.said_for[line.character, line.name]),
            }
            timing = {"soonest": min(gaps, default=None), "median": round(median(gaps), 3) if gaps else None}
            found.append(named | timing | {"plays": plays, "repeats": len(gaps), "every": round(seconds / plays, 1)})
    return sorted(found, key=lambda entry: (entry["soonest"] is None, entry["soonest"], entry["every"]))


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None
