"""What triggers and banter both need: the project, the world, and a way to pick who speaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from xeno_voice.core.world import Body, World
from xeno_voice.project.loading import Project


@dataclass
class Scene:
    project: Project
    world: World
    random: Random

    def can_say(self, body: Body, category: str, art: str | None = None, to: Body | None = None) -> bool:
        character = self.project.character(body.name)
        return bool(character and character.candidates(category, art, to.name if to else None))

    def pick(self, among: Sequence[Body], category: str, to: Body | None = None) -> Body | None:
        """One of them at random, and one who has such a line if any has."""
        able = [body for body in among if self.can_say(body, category, to=to)] or among
        return self.random.choice(able) if able else None

    def caller(self, category: str) -> Body | None:
        """The leader, or a standing member when the leader is down."""
        leader = self.world.leader
        return leader if leader and not leader.down else self.pick(self.world.standing(), category)

    def named(self, name: str) -> str:
        """The name as the project or the party spells it."""
        known = self.project.character(name) or self.world.body(name)
        return known.name if known else name
