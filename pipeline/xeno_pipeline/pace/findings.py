"""What is wrong with the figures, with the cell or the row to mend it in."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from xeno_pipeline.pace.advice import Trial, advise
from xeno_pipeline.pace.measures import Wish, outcomes
from xeno_pipeline.pace.tally import Asked, Tally
from xeno_pipeline.pace.variants import StandIn, stand_in_name
from xeno_pipeline.script.scenes import is_a_kind
from xeno_voice.core.names import category_key
from xeno_voice.plain_text import count
from xeno_voice.project.categories import built_in
from xeno_voice.project.choosing import winning_rows
from xeno_voice.project.loading import Project

Json = dict[str, Any]
BUSY = {"battle": 0.5, "field": 0.15}  # shares of time past which a party is heard as never shutting up
QUIET_BATTLE = 0.1
TOO_SOON = 60.0  # seconds within which a player notices the same words
MOSTLY_CUT = 0.5
FEW_ARTS = 0.1
OFTEN_LATE = 0.05
_ENOUGH = 5  # requests, before a share of them means anything
_MOST_OF_A_KIND = 5
_CAUSES = {
    "chance": "AI Chance",
    "priority": "Priority",
    "gap": "Priority",
    "speaker_cooldown": "Speaker Cooldown",
    "category_cooldown": "Category Cooldown",
    "expired": "Priority",
}


class _Trouble(NamedTuple):
    """`wording` is how to say the goal's figure. `asked` and `column` say where to look, and `otherwise` is what is
    left when no rule helps. With a `remedy`, no rule is tried."""

    text: str
    goal: Wish
    wording: str
    asked: Asked
    column: str
    otherwise: str = "xeno-voice tune searches further"
    remedy: str = ""


def findings(project: Project, tally: Tally, report: Json, trial: Trial | None = None) -> list[Json]:
    """Each has its whole `text`, and that in parts: the `trouble`, the `steps` to take and their `outcome`. It names a
    `file`, `row` and `column`, and the `category` and `art` that are at issue.

    One about the rules has the `wish` that would mend it; and with advice, the `changes` that were tried, the figure
    that it `reaches`, and `met`. One about a missing line has its `character`.
    """
    kinds = (_airtime, _repeats, _unheard)
    troubles = [trouble for kind in kinds for trouble in islice(kind(project, tally, report), _MOST_OF_A_KIND)]
    found = [_finding(project, tally, trouble, trial) for trouble in troubles]
    missing = dict(islice(_missing(project, tally), _MOST_OF_A_KIND))
    if trial and missing:
        played = trial(project.rules, list(missing))
        for (table, asked), finding in missing.items():
            if project.select([table])[0].takes.all():  # or the stand-in had none to borrow
                finding["reaches"] = said = played.plays[table, stand_in_name(asked)]
                tried = f"Tried with a stand-in: it is said {count(said, 'time')} in {count(played.runs, 'run')}."
                finding["outcome"] = tried
    return [_with_text(finding) for finding in (*found, *missing.values())]


def _with_text(finding: Json) -> Json:
    return {"text": " ".join(filter(None, [finding["trouble"], *finding["steps"], finding["outcome"]]))} | finding


def _finding(project: Project, tally: Tally, trouble: _Trouble, trial: Trial | None) -> Json:
    rule = project.rules.find(*trouble.asked)
    row = project.rules.row_of(rule).number if rule else None
    finding: Json = {"trouble": f"{trouble.text}.", "steps": [], "outcome": "", "wish": trouble.goal.text}
    finding |= {"file": project.rules_path.name, "row": row, "column": trouble.column, **trouble.asked._asdict()}
    if trouble.remedy:
        return finding | {"steps": [trouble.remedy]}
    if not trial:
        return finding
    if not (advice := advise(project, tally, trouble.goal, trouble.wording, trial)):
        return finding | {"outcome": f"No change that was tried helps much; {trouble.otherwise}."}
    for first in advice["changes"][:1]:
        finding |= {"row": first["row"], "column": first["column"] if first["row"] else "Category"}
    return finding | advice


def _airtime(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    is_own_game = bool(project.triggers.asking)
    limits = {"field": BUSY["battle"]} if is_own_game and not tally.seconds["battle"] else BUSY  # it has no lulls
    for place, limit in limits.items():
        share = report["talking"][place]
        if share is None or tally.seconds[place] < TOO_SOON:
            continue
        if share > limit:
            seconds: Counter[Asked] = Counter()
            for call, own in sorted(tally.airtime.items()):
                seconds[call.asked] += round(own * 1000) if call.place == place and call.is_party else 0
            ((asked, most),) = seconds.most_common(1)
            own = most / 1000 / tally.seconds[place]
            text = f"Someone is talking for {share:.0%} of {place} time, and {asked} takes {own:.0%}"
            goal = Wish(f"{place} talk <= {limit:.0%}", "talk", True, limit, place)
            yield _Trouble(text, goal, "talk fills {}", asked, "Chance")
        elif place == "battle" and share < QUIET_BATTLE and not is_own_game:
            text = f"Someone is talking for only {share:.0%} of battle time"
            goal = Wish(f"battle talk >= {QUIET_BATTLE:.0%}", "talk", False, QUIET_BATTLE, place)
            yield _Trouble(text, goal, "talk fills {}", Asked("Art"), "AI Chance")


def _repeats(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    seen = set()
    for entry in report["repeats"]:
        row, character = (entry["character"], entry["line"]), project.character(entry["character"])
        asked, soon = tally.said_for[row].asked, [gap for gap in tally.repeats.get(row, []) if gap < TOO_SOON]
        group = (entry["character"], category_key(asked.category))
        wears_out = entry["wears_out"] and not _is_prompt(project, asked)
        if character and group not in seen and wears_out and soon and len(soon) >= tally.runs / 10:
            seen.add(group)
            line = character.named[entry["line"]]
            rows = len(winning_rows(project, character, line.category, line.art, line.addressee, with_takes=True))
            which = f"one {line.category} line" if rows == 1 else f"{line.category} line {line.name}"
            problem = (
                f"{character.name}'s {which} repeats every {entry['median']:.0f} s, and as soon as {min(soon):.0f} s"
            )
            more = f"it needs more wordings ({character.table.name}, beside row {line.row})"
            is_shared = is_a_kind(project, character)  # and each of them has a Speaker Cooldown of their own
            column = "Category Cooldown" if is_shared else "Speaker Cooldown"
            wish = f"{character.name} {asked.category} repeat >= {TOO_SOON:g}s"
            goal = Wish(wish, "repeat", False, TOO_SOON, member=character.name, category=asked.category)
            remedy = f"It is always said, so {more}." if _is_needed(project, asked) else ""
            yield _Trouble(problem, goal, "the soonest is {}", asked, column, more, remedy)


def _unheard(project: Project, tally: Tally, report: Json) -> Iterator[_Trouble]:
    """Each is counted by the very wish that would mend it, so that the advice speaks of the same lines."""
    requests = tally.by(lambda call: call.asked)
    for asked in requests:
        other_arts = asked == Asked("Art") and any(other.art for other in requests if other.category == "Art")
        name = "other arts" if other_arts else asked.art or asked.category
        category, arts = ("", (asked.art,)) if asked.art else (asked.category, ())
        wish = partial(Wish, category=category, arts=arts, other_arts=other_arts)
        hear = wish(f"{name} heard >= {FEW_ARTS:.0%}", "heard", False, FEW_ARTS)
        rule, counts = project.rules.find(*asked), outcomes(hear, tally)
        said, cut, total = counts["said"], counts["cut"], counts["asked"]
        lost = {reason: counts[reason] for reason in _CAUSES}
        if rule is None:
            text = f"{asked} is asked for, and no rule covers it"
            yield _Trouble(text, hear, "{} are heard", asked, "Category", "it needs lines as well as a rule")
        elif said >= _ENOUGH and _is_call(asked) and counts["late"] / said > OFTEN_LATE:
            text = f"{counts['late']} of {said} calls of {name} come too late to be a cue"
            goal = wish(f"{name} late <= {OFTEN_LATE:.0%}", "late", True, OFTEN_LATE)
            yield _Trouble(text, goal, "{} are late", asked, "Wait")
        elif said >= _ENOUGH and cut / said > MOSTLY_CUT and not (rule.overlaps or _is_prompt(project, asked)):
            goal = wish(f"{name} cut <= {MOSTLY_CUT:.0%}", "cut", True, MOSTLY_CUT)
            text = f"{cut} of {said} {asked} lines are cut short"
            yield _Trouble(text, goal, "{} are cut", asked, "Priority", "that leaves shorter takes")
        elif not rule.off and sum(lost.values()) >= _ENOUGH:
            reason = max(lost, key=lost.__getitem__)
            why, column = f"mostly for {reason.replace('_', ' ')}", _CAUSES[reason]
            if _is_call(asked) and (heard := counts["heard"] / total) < FEW_ARTS:
                calls = "the calls of arts with no rule of their own" if other_arts else f"{asked.art or 'art'} calls"
                text = f"Only {hear.show(heard)} of {calls} are heard, {why}"
                yield _Trouble(text, hear, "{} of them are heard", asked, column)
            elif not said:
                goal = wish(f"{name} heard > 0%", "heard", False, 0, strict=True)
                text = f"{asked} is asked for {total} times and never said, {why}"
                yield _Trouble(text, goal, "{} are heard", asked, column)


def _is_prompt(project: Project, asked: Asked) -> bool:
    """Where the newest line wins, each event is meant to be answered, though that cuts or repeats a line."""
    rule = project.rules.find(*asked)
    return bool(rule and project.channels.find(rule.channel).ties == "newest")


def _is_needed(project: Project, asked: Asked) -> bool:
    """A game's own line that is left to no chance tells the player something, and a cooldown would withhold it."""
    rule = project.rules.find(*asked)
    return bool(project.triggers.asking and rule and min(rule.chance, rule.ai_chance) >= 1)


def _is_call(asked: Asked) -> bool:
    return asked.category == "Art"


def _is_wanted(project: Project, asked: Asked) -> bool:
    """A game with triggers of its own has no use for a built-in category that nobody has written a row for."""
    if not (project.triggers.asking and built_in(asked.category)):
        return True
    return category_key(asked.category) in map(category_key, project.categories)


def _missing(project: Project, tally: Tally) -> Iterator[tuple[StandIn, Json]]:
    """The party's come first. A line that is said once in a category of its own is meant to leave it silent."""
    party = set(project.party)
    found = tally.by(lambda call: (call.table, call.asked))
    found = {key: counts for key, counts in found.items() if _is_wanted(project, key[1])}
    lacks = [(*key, outcome, times) for key, counts in found.items() for outcome, times in counts.items()]
    for table, asked, outcome, times in sorted(lacks, key=lambda lack: (lack[0] not in party, -lack[3])):
        rule, character = project.rules.find(*asked), project.character(table)
        is_dry = outcome == "spent" and built_in(asked.category)
        if (outcome == "no_line" or is_dry) and character and rule and not rule.off:
            lack = "after its Once lines are spent" if is_dry else "with no line that fits"
            row = "a row without Once" if is_dry else "a row"
            finding = {
                "trouble": f"{table} is asked for {asked} {count(times, 'time')} {lack}.",
                "steps": [f"Add {row} to {character.table.name}."],
                "outcome": "",
                "file": character.table.name,
                "row": None,
                "column": "Category",
                "character": character.name,
            }
            yield (table, asked), finding | asked._asdict()
