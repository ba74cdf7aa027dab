"""A tally as the figures that `pace` reports. docs/studio.md says what each means."""

from collections import Counter, defaultdict
from statistics import median
from typing import Any

from xeno_pipeline.pace.findings import findings
from xeno_pipeline.pace.tally import Tally
from xeno_voice.present.records import Reason
from xeno_voice.project.loading import Project

Json = dict[str, Any]


def figures(project: Project, tally: Tally) -> Json:
    seconds = sum(tally.seconds.values())
    by_category: dict[str, Counter[str]] = defaultdict(Counter)
    by_speaker: dict[str, Counter[str]] = {name: Counter() for name in project.names}
    for (speaker, category, outcome), count in sorted(tally.outcomes.items()):
        by_category[category][outcome] += count
        if outcome == "said":
            by_speaker.setdefault(speaker, Counter())[category] += count

    def a_minute(count: int) -> float:
        return _ratio(60 * count, seconds) or 0.0

    def category_figures(outcomes: Counter[str]) -> Json:
        dropped = {reason.value: outcomes[reason] for reason in Reason if outcomes[reason]}
        counts = {"asked": outcomes["said"] + sum(dropped.values()), "said": outcomes["said"], "cut": outcomes["cut"]}
        return counts | {"dropped": dropped, "per_minute": a_minute(outcomes["said"])}

    categories = {name: category_figures(by_category[name]) for name in sorted(by_category)}
    arts = categories.get("Art") or category_figures(Counter())
    report = {
        "runs": tally.runs,
        "seconds": round(seconds, 3),
        "battle_seconds": round(tally.seconds["battle"], 3),
        "talking": {"all": _ratio(sum(tally.talking.values()), seconds)}
        | {place: _ratio(tally.talking[place], tally.seconds[place]) for place in ("battle", "field")},
        "lines_per_minute": a_minute(tally.plays.total()),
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
            "heard": _ratio(arts["said"] - arts["cut"], arts["asked"]),
        },
        "repeats": _repeats(project, tally, seconds),
        "never_played": [
            {"character": line.character, "line": line.name, "category": line.category, "row": line.row}
            for line in project.lines
            if not tally.plays[line.character, line.name]
        ],
    }
    return report | {"findings": findings(project, tally, report)}


def _repeats(project: Project, tally: Tally, seconds: float) -> list[Json]:
    """Soonest first. `every` spreads the plays over all the runs, as one long session would hear them."""
    found = []
    for line in project.lines:
        gaps, plays = tally.repeats.get((line.character, line.name), []), tally.plays[line.character, line.name]
        if gaps or plays > 1:
            named = {
                "character": line.character,
                "line": line.name,
                "category": line.category,
                "subtitle": line.subtitle,
            }
            timing = {"soonest": min(gaps, default=None), "median": round(median(gaps), 3) if gaps else None}
            found.append(named | timing | {"plays": plays, "repeats": len(gaps), "every": round(seconds / plays, 1)})
    return sorted(found, key=lambda entry: (entry["soonest"] is None, entry["soonest"], entry["every"]))


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None
