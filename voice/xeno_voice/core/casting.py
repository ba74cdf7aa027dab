"""Who a trigger's Speaker and To are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from xeno_voice.core.bank import (
    ANY_ALLY,
    ANYONE,
    ID,
    IN_TURN,
    LEADER,
    NEAREST_ALLY,
    SAME,
    TARGET,
    Bank,
    Trigger,
    is_positional,
)
from xeno_voice.core.conditions import holds
from xeno_voice.core.dice import pick
from xeno_voice.core.facts import Lookup
from xeno_voice.core.messages import Message, Why, message
from xeno_voice.core.names import fold
from xeno_voice.core.selection import has_line
from xeno_voice.core.state import Actor, Notice, Request, State
from xeno_voice.core.units import ONE, Position, distance
from xeno_voice.core.values import Value
from xeno_voice.core.world import (
    actor,
    can_be_heard,
    ear,
    enemy,
    everyone,
    friend,
    is_alive,
    leader,
    party,
    place,
    speaker_named,
    speaker_of,
    spelling,
    standing,
    voice_alone,
)

MOST_CANDIDATES = 8  # that a record names
Facts = dict[str, Value | None]


@dataclass(slots=True)
class _Part:
    """A trigger that has fired, and is yet to have a speaker."""

    bank: Bank
    state: State
    trigger: Trigger
    notice: Notice
    facts: Facts
    addressees: list[str]


def cast(
    bank: Bank, state: State, trigger: Trigger, notice: Notice, facts: Facts, above: Request | None = None
) -> Request | None:
    """None if the trigger asks for nothing, as when its Condition holds for nobody.

    `above` is the last request that the rows above it made of the same notice.
    """
    part, word, first = _Part(bank, state, trigger, notice, facts, []), trigger.speaker, leader(state.world)
    if trigger.to:
        part.addressees = _addressees(part)
    if word == SAME:
        return _if_it_holds(part, above.speaker) if above and not above.is_for_nobody else None
    if word in (ID, TARGET):
        return _named(part, notice.id if word == ID else notice.target)
    if word == LEADER and first and not first.down:
        return _if_it_holds(part, first.name)
    if word in (LEADER, ANYONE, IN_TURN):
        return _of_the_party(part)
    return _best_placed(part)


def recast(bank: Bank, state: State, request: Request) -> Request:
    """For one whose Delay is over. It keeps its speaker, unless they can no longer speak and another can."""
    who = speaker_of(bank, state.world, request)
    if request.origin and not (who and _is_present(bank, state, who, request.category, request.art)):
        other = cast(bank, state, *request.origin, request.facts)
        if other and fold(other.speaker) != fold(request.speaker):
            other.made, other.lines_before, other.occasion = request.made, request.lines_before, request.occasion
            return other
    return request


def _request(part: _Part, name: str) -> Request:
    trigger, notice, world = part.trigger, part.notice, part.state.world
    request = Request(
        name, trigger.category, notice.art, facts=part.facts, about=notice.about, origin=(trigger, notice)
    )
    request.said_while_down = notice.fallen_table is not None and trigger.speaker == ID
    if part.addressees:
        is_named = trigger.to in (ID, TARGET)
        request.addressee = next((other for other in part.addressees if is_named or fold(other) != fold(name)), None)
    if part.facts and (who := actor(world, name)):
        away = distance(place(world, who), _scene(part))
        request.facts = part.facts | {"event.speaker_distance": min(away, 10**9) * ONE}
    return request


def _if_it_holds(part: _Part, name: str) -> Request | None:
    request = _request(part, name)
    if not part.trigger.condition:
        return request
    who = speaker_of(part.bank, part.state.world, request) or Actor(name, fold(name), "")
    return request if holds(part.trigger.condition, Lookup(part.bank, part.state, request, who)) else None


def _nobody(part: _Part, why: Message) -> Request | None:
    """A request that is bound to be dropped, so that the silence has a reason."""
    if request := _if_it_holds(part, spelling(part.bank, part.state.world, part.trigger.speaker)):
        request.choice = why
    return request


def _named(part: _Part, name: str) -> Request | None:
    """An enemy whose kind has no table is asked for nothing."""
    if not name:
        return _nobody(part, message(Why.EVENT_NAMES_NOBODY, field=part.trigger.speaker))
    world, table = part.state.world, part.notice.fallen_table if part.trigger.speaker == ID else None
    if table is None and (foe := enemy(world, name)):
        table = foe.table
    if table is not None and table not in part.bank.tables and not friend(world, name):
        return None
    return _if_it_holds(part, name)


def _of_the_party(part: _Part) -> Request | None:
    """A standing member, and one who has such a line if any has."""
    state, takes_turns = part.state, part.trigger.speaker == IN_TURN
    willing = list(_willing(part, standing_in_turn(state) if takes_turns else standing(state.world)))
    able = [request for request in willing if has_line(part.bank, state, request)]
    if not willing:
        return None
    if takes_turns:
        chosen = (able or willing)[0]
        state.fight.last_in_turn, why = fold(chosen.speaker), message(Why.HAS_THE_TURN, speaker=chosen.speaker)
    else:
        chosen = pick(state.speaker_dice, able or willing)
        why = message(Why.WAS_DRAWN, speaker=chosen.speaker)
    return _chosen(chosen, able, why)


def standing_in_turn(state: State) -> list[Actor]:
    """From the member after the one who last had a turn."""
    world, order = state.world, party(state.world)
    first = world.party.index(state.fight.last_in_turn) + 1 if state.fight.last_in_turn in world.members else 0
    return [who for who in order[first:] + order[:first] if not who.down]


def _best_placed(part: _Part) -> Request | None:
    """An ally, or one of a kind. If none has a row that fits, the best placed is asked, and the drop says why."""
    bank, state, word = part.bank, part.state, part.trigger.speaker
    meant = _meant_by(part, word)
    if not meant and (voice := voice_alone(bank, state.world, word, part.trigger.category, part.notice.art)):
        return _if_it_holds(part, voice.name)
    if not (present := _best_first(part, word, meant)):
        return _nobody(part, message(Why.NOBODY_IS_THERE, speaker=spelling(bank, state.world, word)))
    able = list(
        islice((request for request in _willing(part, present) if has_line(bank, state, request)), MOST_CANDIDATES)
    )
    if not able:
        return next(_willing(part, present), None)
    name = able[0].speaker
    if word == ANY_ALLY:
        return _chosen(able[0], able, message(Why.IS_QUIETEST, speaker=name))
    away = distance(place(state.world, actor(state.world, name)), _scene(part))
    return _chosen(able[0], able, message(Why.IS_NEAREST, speaker=name, centimetres=away))


def _willing(part: _Part, among: Iterable[Actor]) -> Iterator[Request]:
    """The requests of those for whom the Condition holds."""
    return (request for who in among if (request := _if_it_holds(part, who.name)))


def _chosen(chosen: Request, able: list[Request], why: Message) -> Request:
    if able:
        others = (request.speaker for request in able if request is not chosen)
        chosen.candidates, chosen.choice = (chosen.speaker, *others)[:MOST_CANDIDATES], why
    return chosen


def _addressees(part: _Part) -> list[str]:
    """The best first. Whoever speaks takes the first who is not themselves."""
    world, word = part.state.world, part.trigger.to
    if word in (ID, TARGET):
        return [name] if (name := part.notice.id if word == ID else part.notice.target) else []
    if word == LEADER:
        return [first.name] if (first := leader(world)) else []
    meant = _meant_by(part, word)
    if not meant and word in part.bank.tables:
        return [part.bank.tables[word].name]
    return [who.name for who in _best_first(part, word, meant)[:2]]


def _meant_by(part: _Part, word: str) -> list[Actor]:
    """An enemy's allies are the other enemies, and a bystander's the other bystanders. Anyone else's are the party."""
    world, key = part.state.world, fold(part.notice.id)
    if word not in (NEAREST_ALLY, ANY_ALLY):
        return [who for who in everyone(world) if who.table == word]
    if key in world.members or not (key in world.enemies or key in world.npcs or key in world.departed):
        return [who for who in party(world) if who.key != key]
    side = world.npcs if key in world.npcs else world.enemies
    return [side[other] for other in sorted(side) if other != key]


def _best_first(part: _Part, word: str, among: list[Actor]) -> list[Actor]:
    world, scene = part.state.world, _scene(part)
    present = [who for who in among if _is_present(part.bank, part.state, who, part.trigger.category, part.notice.art)]
    return sorted(present, key=lambda who: who.spoke_at if word == ANY_ALLY else distance(place(world, who), scene))


def _is_present(bank: Bank, state: State, who: Actor, category: str, art: str | None) -> bool:
    """Standing, and in earshot. An enemy must also be alive, and of a kind that has a table."""
    if who.down or (who is state.world.enemies.get(who.key) and not (is_alive(who) and who.table in bank.tables)):
        return False
    return can_be_heard(bank, state.world, who) or not is_positional(bank, category, art)


def _scene(part: _Part) -> Position:
    """Where the event happened: at its `pos`, or else where its id stands, or else at the listener."""
    world, notice = part.state.world, part.notice
    who = speaker_named(world, notice.id) if notice.id else None
    return notice.pos or (place(world, who) if who else ear(world)[0])
