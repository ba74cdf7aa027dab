"""A feed made from a project's own triggers, so that they can be heard with no game and no combat data."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from xeno_pipeline.pace.staging import FULL_HEALTH, Act, Timed, staged
from xeno_pipeline.script.scenes import how_many, rows_for
from xeno_voice import InputError, Project
from xeno_voice import events as ev
from xeno_voice.core.bank import ANY_ALLY, ID, NEAREST_ALLY, TARGET, Condition
from xeno_voice.core.conditions import compare
from xeno_voice.core.names import fold
from xeno_voice.core.units import ONE, ORIGIN, Position
from xeno_voice.core.values import Given, Value, as_given, comparable
from xeno_voice.feed.reader import Moment, moments
from xeno_voice.feed.schema import MAX_MEMBERS
from xeno_voice.live.remote import can_be_set
from xeno_voice.project.config import head_count
from xeno_voice.project.lines import Character
from xeno_voice.project.loading import child
from xeno_voice.project.story import is_kept_by_runtime
from xeno_voice.project.triggers import Trigger
from xeno_voice.suggestions import suggest

SHORTEST, LONGEST = 90.0, 1200.0  # seconds; between them, it lasts as long as the rarest event takes to come
USUAL_EVERY = (10.0, 30.0)  # for a table in which no row has an Every
_RADIUS = 400.0  # centimetres
_MOST_IN_A_STREAK = 10


@dataclass(frozen=True)
class _Player:
    name: str
    table: Character
    pos: Position


def rehearse(project: Project, seed: int) -> Iterator[Moment]:
    """Raises InputError if there is nothing to rehearse.

    Each row keeps its own time, so that after an edit to one, the others' events come as they did before.
    """
    rates, players, seen = _rates(project), _players(project), Counter[str]()
    length = min(LONGEST, max(SHORTEST, *(high for _, (_, high) in rates)))
    timed = [(0.0, event) for event in _arrivals(players)]
    for trigger, every in rates:
        alike = [other for other in project.triggers.asking if other.key == trigger.key and not other.every]
        rows = [trigger] * (len(alike) + 1) + alike  # those with no Every share the rest
        seen[trigger.key] += 1
        clock = Random(f"{seed} {trigger.key} {seen[trigger.key]}")
        t = 1 + clock.random() * clock.uniform(*every)
        while t < length:
            dice = Random(clock.random())
            timed += [(round(t + after, 2), event) for after, event in _once(project, dice.choice(rows), players, dice)]
            t += clock.uniform(*every)
    return moments(sorted([*timed, (length, ev.Ping())], key=lambda entry: entry[0]))


def _rates(project: Project) -> list[tuple[Trigger, tuple[float, float]]]:
    if not (asking := project.triggers.asking):
        raise InputError(project.triggers_path, "has no row that asks for a line, so there is nothing to rehearse")
    given = [(trigger, trigger.every) for trigger in asking if trigger.every]
    return given or [(trigger, USUAL_EVERY) for trigger in {it.key: it for it in asking}.values()]


def _players(project: Project) -> list[_Player]:
    """In a ring round the listener. A voice that needs no actor has none."""
    names = [head_count(entry)[0] for entry in project.config.rehearsal_cast] or project.names
    cast = []
    for name in dict.fromkeys(map(fold, names)):
        if not (who := project.character(name)):
            config = child(child(project.root, "rules"), "config.toml")
            raise InputError(config, f"{name} has no table in lines/. {suggest(name, project.names)}", "rehearsal_cast")
        count = how_many(project, who)
        if count > 1 or not project.is_voice_alone(who):
            cast += [(f"{who.name} {number}" if count > 1 else who.name, who) for number in range(1, count + 1)]
    angles = (2 * math.pi * at / len(cast) for at in range(len(cast)))
    ring = ((round(_RADIUS * math.cos(angle)), round(_RADIUS * math.sin(angle)), 0) for angle in angles)
    return [_Player(name, who, pos) for (name, who), pos in zip(cast, ring, strict=True)]


def _arrivals(players: list[_Player]) -> Iterator[ev.Event]:
    yield ev.Listener(ORIGIN, 0.0)
    friends = [player for player in players if not player.table.is_foe]
    if party := friends[:MAX_MEMBERS]:
        yield ev.Party(
            party[0].name, tuple(ev.PartyMember(it.name, 1, FULL_HEALTH, it.pos, it.table.name) for it in party)
        )
    yield from (ev.Npc(it.name, it.table.name, it.pos, max_hp=FULL_HEALTH) for it in friends[MAX_MEMBERS:])
    yield from (ev.Enemy(it.name, 1, FULL_HEALTH, it.pos, it.table.name) for it in players if it.table.is_foe)


def _once(project: Project, trigger: Trigger, players: list[_Player], dice: Random) -> Iterator[Timed]:
    """Its event, with what its Condition and one of its rows call for."""
    rows = rows_for(project, trigger)
    able = [player for player in players if any(row.character == player.table.name for row in rows)]
    speaker = dice.choice(able or players) if players else None
    rows = [row for row in rows if speaker and row.character == speaker.table.name] or rows
    line = dice.choice(rows) if rows else None
    wanted = dict(_wanted(line.story.condition, dice) if line and line.story and line.story.condition else ())
    wanted = {name: value for name, value in wanted.items() if name.startswith("event.")}
    wanted |= _wanted(trigger.condition, dice) if trigger.condition else {}
    fields = {name.removeprefix("event."): value for name, value in wanted.items() if name.startswith("event.")}
    parts = _parts(trigger, speaker, players, dice)
    if line and line.addressee and trigger.to in (ID, TARGET):
        parts[trigger.to] = next(
            (it.name for it in players if fold(it.table.name) == fold(line.addressee)), line.addressee
        )
    parts |= {part: str(fields.pop(part)) for part in (ID, TARGET) if part in fields}
    if world := {name: value for name, value in wanted.items() if can_be_set(name) and not name.startswith("event.")}:
        yield 0, ev.Facts(world)
    own = {
        name: value for name, value in wanted.items() if name.startswith("speaker.") and not is_kept_by_runtime(name)
    }
    if own and speaker:
        yield 0, ev.Facts({name.removeprefix("speaker."): value for name, value in own.items()}, speaker.name)
    streak, _ = fields.pop("streak", 1), fields.pop("speaker_distance", None)
    foes = [player for player in players if player.table.is_foe]
    foe = (speaker if speaker in foes else dice.choice(foes)) if foes else None
    act = Act(
        trigger.on,
        parts[ID],
        parts[TARGET],
        fields,
        line.art if line else "",
        bool(wanted.get("in_battle")),
        (foe.name, foe.table.name, foe.pos) if foe else None,
    )
    for number in range(max(1, min(_MOST_IN_A_STREAK, int(streak))) if isinstance(streak, int | float) else 1):
        later = number * min(1.0, project.config.streak_seconds / 2)
        yield from ((later + after, event) for after, event in staged(act))


def _parts(trigger: Trigger, speaker: _Player | None, players: list[_Player], dice: Random) -> dict[str, str]:
    """The event's id and target, so that `speaker` is one who could be asked."""
    if speaker is None:
        return {ID: "someone", TARGET: "someone else"}
    others = [it.name for it in players if it is not speaker and it.table.is_foe == speaker.table.is_foe]
    other = dice.choice(others or ["someone else"])
    is_doer = trigger.speaker not in (TARGET, NEAREST_ALLY, ANY_ALLY)
    return {ID: speaker.name, TARGET: other} if is_doer else {ID: other, TARGET: speaker.name}


def _wanted(condition: Condition, dice: Random, *, to_hold: bool = True) -> Iterator[tuple[str, Given]]:
    """Values that make each test come out as it should. Where two tests of one fact disagree, the later has its way."""
    if condition.op == "not":
        yield from _wanted(condition.parts[0], dice, to_hold=not to_hold)
    elif condition.parts:
        for part in condition.parts if (condition.op == "and") == to_hold else [dice.choice(condition.parts)]:
            yield from _wanted(part, dice, to_hold=to_hold)
    else:
        limits = condition.values or (ONE,)
        if condition.other_fact:
            yield condition.other_fact, 1
        near: list[Value] = [it + step for it in limits if type(it) is int for step in (-ONE, ONE)]
        best_first: list[list[Value]] = [list(limits), near, [False, "other"]]
        for choices in best_first:
            compared = [comparable(limit) for limit in limits]
            if fitting := [it for it in choices if compare(condition.op, comparable(it), compared) == to_hold]:
                yield condition.fact, as_given(dice.choice(fitting))
                break
