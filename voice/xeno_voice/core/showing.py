"""What goes with a line on screen: who looks at whom, and the dialogue box."""

from xeno_voice.core.bank import Bank
from xeno_voice.core.dice import roll
from xeno_voice.core.names import is_within
from xeno_voice.core.records import Look
from xeno_voice.core.state import Actor, Request, State
from xeno_voice.core.units import ONE
from xeno_voice.core.world import actor, apart, standing


def gaze(bank: Bank, state: State, speaker: Actor, request: Request) -> tuple[Look, ...]:
    """A speaker and an addressee face each other, and those near may glance. The player's head is never turned."""
    world, settings = state.world, bank.settings
    if not request.addressee or speaker is world.voices.get(speaker.key):
        return ()
    other, linger = actor(world, request.addressee), settings.attention_linger / ONE
    looks = [(speaker, request.addressee, linger)]
    if other and other is not speaker:
        looks.append((other, request.speaker, linger))
    looks += [
        (who, request.speaker, 0.0)
        for who in standing(world)
        if who is not speaker and who is not other and who.key != world.leader
        if apart(world, who, speaker) <= settings.listener_radius
        if roll(state.glance_dice, settings.listener_glance_chance)
    ]
    return tuple(Look(who.name, at, seconds) for who, at, seconds in looks if who.key != world.leader and not who.down)


def dialogue_box(bank: Bank, request: Request) -> float | None:
    """How long the box lingers after a line that opens it."""
    opens = any(is_within(request.category, category) for category in bank.settings.show_in_dialogue_box)
    return bank.settings.dialogue_box_linger / ONE if opens else None
