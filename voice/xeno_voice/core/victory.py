"""The line after a win."""

from xeno_voice.core.bank import Bank
from xeno_voice.core.casting import standing_in_turn
from xeno_voice.core.names import is_within
from xeno_voice.core.selection import anyone_of
from xeno_voice.core.state import Notice, Request, State
from xeno_voice.core.triggers import fire
from xeno_voice.core.units import NEVER
from xeno_voice.core.world import health, in_battle, leader, member, party


def schedule_victory(bank: Bank, state: State) -> None:
    """It is judged at the win, and said after a delay."""
    fight = state.fight
    if fight.victory_due == NEVER and not in_battle(state):
        fight.victory = "won.close" if was_close(bank, state) else "won.clean"
        fight.victory_due, fight.someone_fell = state.clock + bank.settings.victory_line_delay, False


def was_close(bank: Bank, state: State) -> bool:
    first = leader(state.world)
    share = health(first) if first else None
    is_hurt = share is not None and share < bank.settings.close_victory_health_fraction
    return state.fight.someone_fell or is_hurt or any(who.down for who in party(state.world))


def victory_line(bank: Bank, state: State) -> list[Request]:
    """The member who speaks of it is answered by another."""
    fight = state.fight
    fight.victory_due, about = NEVER, fight.mightiest_beaten
    in_turn = standing_in_turn(state)
    requests = fire(bank, state, Notice(fight.victory, about=about))
    for request in requests:
        if is_within(request.category, "Victory") and (victor := member(state.world, request.speaker)):
            ally = anyone_of(bank, state, [who for who in in_turn if who is not victor], "Victory.Reply", victor, about)
            request.answer = (ally.name, "Victory.Reply") if ally else None
    return requests
