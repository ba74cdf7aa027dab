"""The line after a win."""

from xeno_voice.core.bank import Bank
from xeno_voice.core.selection import anyone_of, can_say
from xeno_voice.core.state import Request, State
from xeno_voice.core.units import NEVER
from xeno_voice.core.world import health, in_battle, leader, party


def schedule_victory(bank: Bank, state: State) -> None:
    """It is judged at the win, and said after a delay."""
    fight = state.fight
    if fight.victory_due == NEVER and not in_battle(state):
        fight.victory_category = "Victory.Close" if was_close(bank, state) else "Victory.Clean"
        fight.victory_due, fight.someone_fell = state.clock + bank.settings.victory_line_delay, False


def was_close(bank: Bank, state: State) -> bool:
    first = leader(state.world)
    share = health(first) if first else None
    is_hurt = share is not None and share < bank.settings.close_victory_health_fraction
    return state.fight.someone_fell or is_hurt or any(who.down for who in party(state.world))


def victory_line(bank: Bank, state: State) -> list[Request]:
    """The standing members take it in turns, and another of them answers."""
    fight, world, order = state.fight, state.world, party(state.world)
    fight.victory_due, about = NEVER, fight.mightiest_beaten
    first = world.party.index(fight.last_victor) + 1 if fight.last_victor in world.members else 0
    in_turn = [who for who in order[first:] + order[:first] if not who.down]
    if not in_turn:
        return []
    victor = next(
        (who for who in in_turn if can_say(bank, state, who, fight.victory_category, about=about)), in_turn[0]
    )
    fight.last_victor = victor.key
    ally = anyone_of(bank, state, [who for who in in_turn if who is not victor], "Victory.Reply", victor, about)
    return [
        Request(victor.name, fight.victory_category, answer=(ally.name, "Victory.Reply") if ally else None, about=about)
    ]
