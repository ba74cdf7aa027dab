"""Which of the rows that fit, and which of its takes, plays next."""

from typing import NamedTuple

from xeno_voice.core.bank import Line, Take
from xeno_voice.core.dice import below
from xeno_voice.core.state import NEVER_SAID, LineMemory, State
from xeno_voice.core.units import ONE

Memories = dict[str, LineMemory]


class Ticket(NamedTuple):
    """A take that is still in the bag, `times` over."""

    line: Line
    take: int
    times: int


def draw(state: State, table: str, lines: list[Line]) -> tuple[Line, Take]:
    """The rows share a shuffle bag: no take repeats until all have played, and none plays twice running.

    What is left in the bag is remembered row by row, so a row that comes and goes with the facts disturbs no other.
    """
    memories = state.memory.lines.setdefault(table, {})
    latest = max(lines, key=lambda line: memories.get(line.key, NEVER_SAID).turn)
    previous = latest if memories.get(latest.key, NEVER_SAID).turn else None
    left = _left_in_bag(lines, memories)
    if not left:
        _refill(lines, memories)
        left = _left_in_bag(lines, memories)
    total = sum(ticket.times for ticket in left)
    if previous:
        last_take = previous.takes[memories[previous.key].last_take % len(previous.takes)].name
        left = [ticket for ticket in left if ticket.line.takes[ticket.take].name != last_take] or left
    left = [ticket for ticket in left if ticket.line is not previous] or left
    ticket = _pick(state, _spread_out(special_first(left, memories), previous, total))
    _note_drawn(state, memories.setdefault(ticket.line.key, LineMemory()), ticket)
    return ticket.line, ticket.line.takes[ticket.take]


def special_first(left: list[Ticket], memories: Memories) -> list[Ticket]:
    """In each round, rows with more tests in their Condition have their turn first."""

    def tests(line: Line) -> int:
        return line.story.tests if line.story and not memories.get(line.key, NEVER_SAID).heard_in_round else 0

    most = max(tests(ticket.line) for ticket in left)
    return [ticket for ticket in left if tests(ticket.line) == most] if most else left


def _share(line: Line) -> int:
    """A row of Weight 0 comes here only when it is asked for by name."""
    return line.weight or ONE


def _left_in_bag(lines: list[Line], memories: Memories) -> list[Ticket]:
    left = []
    for line in lines:
        drawn = memories.get(line.key, NEVER_SAID).drawn
        for take in range(len(line.takes)):
            if (unused := _share(line) - (drawn[take] if take < len(drawn) else 0)) > 0:
                left.append(Ticket(line, take, -(-unused // ONE)))
    return left


def _refill(lines: list[Line], memories: Memories) -> None:
    """Each round gives every take its Weight again. A take of Weight 0.25 is back in the fourth."""
    rounds = min(drawn // _share(line) for line in lines for drawn in memories[line.key].drawn[: len(line.takes)])
    for line in lines:
        memory = memories[line.key]
        memory.drawn, memory.heard_in_round = [max(0, drawn - rounds * _share(line)) for drawn in memory.drawn], False


def _spread_out(left: list[Ticket], previous: Line | None, total: int) -> list[Ticket]:
    """A row with over half of what is left must go now, or it would follow itself later. Nor do words repeat."""
    counts: dict[str, int] = {}
    for ticket in left:
        counts[ticket.line.key] = counts.get(ticket.line.key, 0) + ticket.times
    pressing = [ticket for ticket in left if 2 * counts[ticket.line.key] > total]
    return pressing or [ticket for ticket in left if not previous or ticket.line.wording != previous.wording] or left


def _pick(state: State, among: list[Ticket]) -> Ticket:
    number = below(state.take_dice, sum(ticket.times for ticket in among))
    for ticket in among:
        number -= ticket.times
        if number < 0:
            break
    return ticket


def _note_drawn(state: State, memory: LineMemory, ticket: Ticket) -> None:
    state.memory.turns += 1
    memory.turn, memory.last_take, memory.heard_in_round = state.memory.turns, ticket.take, True
    memory.drawn += [0] * (ticket.take + 1 - len(memory.drawn))
    memory.drawn[ticket.take] += ONE
    memory.wording = ticket.line.wording
    if ticket.line.story and ticket.line.story.cooldown:
        memory.began = state.clock
