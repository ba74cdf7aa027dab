"""Which of the rows that fit, and which of its takes, plays next."""

from xeno_voice.core.bank import Line, Take
from xeno_voice.core.dice import pick
from xeno_voice.core.state import LineMemory, State
from xeno_voice.core.units import ONE

_NEVER_SAID = LineMemory()


def draw(state: State, table: str, lines: list[Line]) -> tuple[Line, Take]:
    """The rows share a shuffle bag: no take repeats until all have played, and none plays twice running."""
    memories = state.memory.lines.setdefault(table, {})
    last = max(lines, key=lambda line: memories.get(line.key, _NEVER_SAID).turn)
    previous = last if memories.get(last.key, _NEVER_SAID).turn else None
    left = _left_in_bag(lines, memories)
    is_new_round = not left
    if is_new_round:
        for line in lines:
            memories[line.key].drawn.clear()
        left = _left_in_bag(lines, memories)
    if previous:
        last_take = previous.takes[memories[previous.key].last_take % len(previous.takes)].name
        left = [(line, at) for line, at in left if line.takes[at].name != last_take] or left
    line, at = pick(state.take_dice, _spread_out(left, previous, is_new_round))
    _note_drawn(state, memories.setdefault(line.key, LineMemory()), at)
    return line, line.takes[at]


def _left_in_bag(lines: list[Line], memories: dict[str, LineMemory]) -> list[tuple[Line, int]]:
    return [
        (line, at)
        for line in lines
        for drawn in [memories.get(line.key, _NEVER_SAID).drawn]
        for at in range(len(line.takes))
        if at >= len(drawn) or drawn[at] < ONE
    ]


def _spread_out(left: list[tuple[Line, int]], previous: Line | None, one_held_back: bool) -> list[tuple[Line, int]]:
    """A row does not follow itself, nor its own words, while the bag holds another."""
    others = [(line, at) for line, at in left if line is not previous] or left
    counts: dict[str, int] = {}
    for line, _ in left:
        counts[line.key] = counts.get(line.key, 0) + 1
    # A row with over half of what is left must go now, or it would have to follow itself later.
    pressing = [(line, at) for line, at in others if 2 * counts[line.key] > len(left) + one_held_back]
    return (
        pressing or [(line, at) for line, at in others if not previous or line.subtitle != previous.subtitle] or others
    )


def _note_drawn(state: State, memory: LineMemory, at: int) -> None:
    state.memory.turns += 1
    memory.turn, memory.last_take = state.memory.turns, at
    memory.drawn += [0] * (at + 1 - len(memory.drawn))
    memory.drawn[at] += ONE
