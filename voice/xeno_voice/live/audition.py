"""Who is put on the stage so that a line can be heard with no game."""

from xeno_voice.core.events import Enemy, Event, Npc, Speak
from xeno_voice.core.names import fold
from xeno_voice.project.loading import Project


def stand_ins(project: Project, request: Speak) -> list[Event]:
    """One of each kind of enemy that speaks or is spoken to. A kind that may only answer counts as no enemy.

    A bystander needs no placing: until a game names the party, every other table is in it.
    """
    foes = {key: who.name for key, who in project.cast.items() if who.is_foe}
    named = {fold(request.id), fold(request.to or "")}
    answering = {fold(name) for line in project.lines for name in (line.reply_from, line.addressee) if name}
    return [Enemy(name) if key in named else Npc(name) for key, name in foes.items() if key in named | answering]
