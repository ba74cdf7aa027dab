"""The changes worth trying for some wishes, likeliest first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from xeno_pipeline.pace.changes import ROUND, SCALE, round_up
from xeno_pipeline.pace.measures import Wish, is_for_fewer, narrowed, too_soon
from xeno_pipeline.pace.tally import Asked, Call, Tally, is_cue
from xeno_voice import Project
from xeno_voice.core.names import art_key, is_within
from xeno_voice.project.rules import Rules

T = TypeVar("T")
Step = Callable[[str, float], float]  # from a column and its value to a new value
Steps = Mapping[str, Step]  # by column
Tiers = tuple[list[Steps], list[Steps]]  # what is tried on every row first, and what only afterwards
CHANCES, COOLDOWNS = ("Chance", "AI Chance"), ("Speaker Cooldown", "Category Cooldown")
_CUES_WAIT, _STORYS_WAIT = 0.3, 4  # seconds


class Move(NamedTuple):
    row: Asked
    steps: Steps


def moves(project: Project, rules: Rules, tally: Tally, wishes: Sequence[Wish]) -> Iterator[Move]:
    """The wishes take turns. `tally` was played under `rules`."""
    return _in_turns(_moves_for(project, rules, tally, narrowed(project, wish, tally)) for wish in wishes)


def _moves_for(project: Project, rules: Rules, tally: Tally, wish: Wish) -> Iterator[Move]:
    """First on the rows that the wish is about. Then on the others, which take up the room or the share."""
    own, others = _rows(project, rules, tally, wish)
    louder = partial(_oftener, rules=rules, rivals=others)
    if wish.measure in ("late", "latest"):
        plans = [(row, _sooner()) for row in own]
    elif wish.measure == "cut" and wish.at_most:  # only a higher priority cuts, however often a line is said
        plans = [(row, _rarer(wish)) for row in own if len(own) > 1]
        plans += [(row, (_above(row, rules, others + own), [])) for row in own]
        plans += [(row, _rarer(wish)) for row in others]
    else:
        plans = [(row, _rarer(wish) if is_for_fewer(wish) else louder(row)) for row in own]
        plans += [(row, louder(row) if wish.measure == "share" and wish.at_most else _rarer(wish)) for row in others]
    for tier in (0, 1):
        yield from (Move(row, steps) for row, tiers in plans for steps in tiers[tier])


def _rows(project: Project, rules: Rules, tally: Tally, wish: Wish) -> tuple[list[Asked], list[Asked]]:
    """Those that the wish is about, and the rest that are heard in the same places and channel, by what is at stake."""
    stakes: Counter[Call] = Counter()
    if wish.is_wait:
        for row, gaps in too_soon(project, wish, tally).items():
            stakes[tally.said_for[row]] += len(gaps)
    elif wish.measure == "talk" and wish.at_most:
        stakes.update({call: round(seconds * 10) for call, seconds in tally.airtime.items()})
    else:
        counted = {"cut": "cut", "late": "late"}.get(wish.measure, "said" if is_for_fewer(wish) else "asked")
        stakes.update({call: times for (call, outcome), times in tally.calls.items() if outcome == counted})
    own, places = Counter[Asked](), Counter[tuple[str, bool]]()
    for call, stake in sorted(stakes.items()):
        rule = rules.find(call.category, call.art)
        if wish.covers(call) and (wish.category or wish.arts or (rule and not rule.off)):
            own[_row_for(rules, call, wish)] += stake
            places[call.place, call.is_party] += stake
    others: Counter[Asked] = Counter()
    for call, seconds in sorted(tally.airtime.items()):
        if not wish.covers(call) and not call.is_grunt and 5 * places[call.place, call.is_party] > places.total():
            others[_row_for(rules, call, None)] += round(seconds * 10)
    return [row for row, _ in own.most_common()], [row for row, _ in others.most_common()]


def _row_for(rules: Rules, call: Call, wish: Wish | None) -> Asked:
    """The row that paces a request; or a new one, where that row paces more than the wish is about."""
    rule = rules.find(call.category, call.art)
    if rule and rule.art:
        return Asked(rule.category, rule.art)
    if wish and wish.arts:
        return Asked(call.category, next(art for art in wish.arts if art_key(art) == art_key(call.art)))
    if wish and wish.category and not (rule and is_within(rule.category, wish.category)):
        return Asked(wish.category)
    return Asked(rule.category if rule else call.category)


def _rarer(wish: Wish) -> Tiers:
    halved, lowered = dict.fromkeys(CHANCES, _times(0.5)), [{column: _times(0.75)} for column in CHANCES]
    if wish.is_wait:
        return [{column: _at_least(wish.limit + 1 if wish.strict else wish.limit)} for column in COOLDOWNS], [halved]
    return [halved], [*lowered, *({column: _times(2, least=10)} for column in COOLDOWNS)]


def _above(row: Asked, rules: Rules, rivals: Sequence[Asked]) -> list[Steps]:
    """Priorities just above the busiest rival, and above the four busiest. `rivals` are the busiest first."""
    own = rules.find(*row)
    found = (rules.find(*rival) for rival in rivals if rival != row)
    ranks = [rule.priority for rule in found if rule and own and rule.channel == own.channel]
    ranks = [rank for rank in ranks if own and rank >= own.priority]
    return [{"Priority": _at_least(max(ranks[:count]) + 1)} for count in (1, 4) if ranks]


def _oftener(row: Asked, rules: Rules, rivals: Sequence[Asked]) -> Tiers:
    above = _above(row, rules, rivals)
    waiting = {"Wait": _at_least(_CUES_WAIT if is_cue(row.category) else _STORYS_WAIT)}
    likelier, sooner = dict.fromkeys(CHANCES, _times(2)), dict.fromkeys(COOLDOWNS, _times(0.5))
    always = dict.fromkeys(CHANCES, _at_least(1)) | dict.fromkeys((SCALE, *COOLDOWNS), _at_most(0))
    singly = [{column: _times(1.3)} for column in CHANCES] + [{column: _times(0.5)} for column in COOLDOWNS]
    on_time = [{"Wait": _at_most(_CUES_WAIT)}] if is_cue(row.category) else []
    return [*on_time, likelier | sooner, {**always, **waiting, **(above[-1] if above else {})}], [
        *above,
        waiting,
        *singly,
    ]


def _sooner() -> Tiers:
    return [{"Wait": _at_most(_CUES_WAIT)}, {"Wait": _at_most(0)}], []


def _times(factor: float, least: float = 0) -> Step:
    """To the nearest round number that is a step the right way. A chance of 0 is off, and stays so."""

    def step(column: str, now: float) -> float:
        further = [value for value in ROUND[column] if (value > now if factor > 1 else value < now)]
        aim = max(least, now * factor)
        return min(further, key=lambda value: abs(value - aim), default=now) if aim else now

    return step


def _at_least(value: float) -> Step:
    return lambda column, now: max(now, round_up(column, value))


def _at_most(value: float) -> Step:
    return lambda column, now: min(now, value)


def _in_turns(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))
