"""Which rows fit a request, and who is asked when any of several could be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from xeno_voice.core.bank import Bank, Line, Story
from xeno_voice.core.conditions import holds, why_not
from xeno_voice.core.dice import pick
from xeno_voice.core.facts import Lookup
from xeno_voice.core.messages import Message, Why, message
from xeno_voice.core.names import art_key, fold
from xeno_voice.core.records import Reason, Refusal
from xeno_voice.core.scenes import absentee, fitting, most_specific
from xeno_voice.core.state import NEVER_SAID, Actor, LineMemory, Request, State, open_requests
from xeno_voice.core.units import as_text
from xeno_voice.core.world import actor, speaker_of

_MOST_EXPLAINED = 5  # rows
_NEAREST_FIRST = (Reason.LINE_COOLDOWN, Reason.SPENT, Reason.CONDITION)  # first the row that came nearest to being said


@dataclass(slots=True)
class Choice:
    """The rows that may be said, and those that fit but are held back."""

    facts: Lookup
    lines: list[Line] = field(default_factory=list)
    held_back: list[tuple[Line, Reason]] = field(default_factory=list)


def choose(bank: Bank, state: State, request: Request, speaker: Actor) -> Choice:
    """The most specific of the rows that may be said; failing those, the parent category's, and so on up.

    A row in the chosen language comes before all others, so a half-dubbed character keeps one voice while they can.
    """
    choice = Choice(Lookup(bank, state, request, speaker))
    for lines in _fitting(bank, state, request, speaker):
        allowed = []
        for line in lines:
            if (line.story or line.reply) and (reason := held_back_by(choice.facts, line)):
                choice.held_back.append((line, reason))
            else:
                allowed.append(line)
        if allowed := best_dubbed(allowed):
            if not choice.lines or allowed[0].fallback < choice.lines[0].fallback:
                choice.lines = allowed
            if not choice.lines[0].fallback:
                break
    if request.forced and not choice.lines:  # an audition plays what there is
        choice.lines = best_dubbed(next(filter(None, _fitting(bank, state, request, speaker)), []))
        choice.held_back = []
    choice.lines = most_specific(choice.lines)
    return choice


def best_dubbed(lines: list[Line]) -> list[Line]:
    nearest = min([line.fallback for line in lines]) if lines else 0
    return [line for line in lines if line.fallback == nearest]


def _fitting(bank: Bank, state: State, request: Request, speaker: Actor) -> Iterator[list[Line]]:
    """A chain of replies uses no row twice."""
    if request.line:
        table = bank.tables.get(speaker.table)
        yield [table.lines[request.line]] if table and request.line in table.lines else []
        return
    other = actor(state.world, request.addressee) if request.addressee else None
    addressee = (other.key, other.table) if other else (fold(request.addressee or ""),)
    for lines in fitting(bank, speaker, request.category, art_key(request.art or ""), addressee):
        if request.said_so_far:
            lines = [line for line in lines if (speaker.table, line.key) not in request.said_so_far]
        yield lines


def held_back_by(facts: Lookup, line: Line) -> Reason | None:
    if story := line.story:
        if story.condition and not holds(story.condition, facts):
            return Reason.CONDITION
        if story.once and is_spent(facts, line, story):
            return Reason.SPENT
        if story.cooldown and not facts.request.is_repeat and cooldown_left(facts, line, story) > 0:
            return Reason.LINE_COOLDOWN
    return Reason.CONDITION if line.reply and _absentee(facts, line) else None


def is_spent(facts: Lookup, line: Line, story: Story) -> bool:
    """Once its conversation has ended; and while that goes on, so that nobody begins it a second time."""
    state, table = facts.state, facts.bank.tables[facts.speaker.table].key
    if any(playing.table == table and playing.line.key == line.key for playing in state.playing):
        return True
    if any((facts.speaker.table, line.key) in request.said_so_far for request in open_requests(state)):
        return True
    fight = _memory_of(facts, line).said_in_fight
    return fight >= 0 if story.once == "ever" else fight == state.memory.fights


def cooldown_left(facts: Lookup, line: Line, story: Story) -> int:
    return _memory_of(facts, line).began + story.cooldown - facts.state.clock


def _memory_of(facts: Lookup, line: Line) -> LineMemory:
    return facts.state.memory.lines.get(facts.bank.tables[facts.speaker.table].key, {}).get(line.key, NEVER_SAID)


def _absentee(facts: Lookup, line: Line) -> str | None:
    return absentee(facts.bank, facts.state, facts.speaker, facts.request.spoken_to, line)


def explain(choice: Choice) -> tuple[Message, ...]:
    """Why rows were held back, those that came nearest first."""
    if not choice.held_back:
        return ()
    nearest = sorted(choice.held_back, key=lambda held: _NEAREST_FIRST.index(held[1]))
    messages = [
        message(Why.ROW_HELD_BACK, row=line.name, cause=_why_held(choice.facts, line, reason))
        for line, reason in nearest[:_MOST_EXPLAINED]
    ]
    if more := len(nearest) - len(messages):
        messages.append(message(Why.MORE_ROWS, count=more))
    return tuple(messages)


def refusal_of(choice: Choice) -> Refusal:
    return min((reason for _, reason in choice.held_back), key=_NEAREST_FIRST.index), explain(choice)


def _why_held(facts: Lookup, line: Line, reason: Reason) -> Message:
    story = line.story or Story()
    if reason is Reason.SPENT:
        return message(Why.SAID_ONCE_A_FIGHT if story.once == "fight" else Why.SAID_ONCE_EVER)
    if reason is Reason.LINE_COOLDOWN:
        return message(Why.ROW_COOLS_DOWN, seconds=as_text(cooldown_left(facts, line, story), 1))
    if story.condition and not holds(story.condition, facts):
        return why_not(story.condition, facts)
    return message(Why.ANSWERER_IS_ABSENT, answerer=_absentee(facts, line) or "")


def has_line(bank: Bank, state: State, request: Request) -> bool:
    speaker = speaker_of(bank, state.world, request)
    return bool(speaker and choose(bank, state, request, speaker).lines)


def can_say(bank: Bank, state: State, who: Actor, category: str, to: Actor | None = None, about: str = "") -> bool:
    return has_line(bank, state, Request(who.name, category, addressee=to.name if to else None, about=about))


def anyone_of(
    bank: Bank, state: State, among: Sequence[Actor], category: str, to: Actor | None = None, about: str = ""
) -> Actor | None:
    """One of them at random, and one who has such a line if any has."""
    able = [who for who in among if can_say(bank, state, who, category, to, about)] or among
    return pick(state.speaker_dice, able) if able else None
