"""What the feed has said so far about the party, its enemies and the listener."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from xeno_voice.core.names import fold

Position = tuple[float, float, float]
ORIGIN: Position = (0.0, 0.0, 0.0)
MAX_ENEMIES = 10_000  # past this the oldest is forgotten, so a game that never removes them costs no memory
_MOVING_FOR = 1.0  # seconds since the last step


@dataclass(slots=True, eq=False)
class Body:
    name: str
    level: int | None = None
    max_hp: float | None = None
    hp: float | None = None
    pos: Position | None = None
    came_from: Position | None = None
    moved_at: float = -math.inf
    down: bool = False

    @property
    def health(self) -> float | None:
        """As a fraction, if it is known."""
        return self.hp / self.max_hp if self.hp is not None and self.max_hp else None

    def is_moving(self, now: float) -> bool:
        return now - self.moved_at <= _MOVING_FOR


class World:
    """Bodies are keyed by folded name. Until a party is named it is the whole cast, led by the first."""

    def __init__(self, cast: Iterable[str]) -> None:
        self.members = {fold(name): Body(name) for name in cast}
        self.leader = next(iter(self.members.values()), None)
        self.party_named = False
        self.enemies: dict[str, Body] = {}
        self.engaged: set[Body] = set()
        self.unsighted: dict[Body, None] = {}
        self.listener: tuple[Position, float] | None = None
        self.fight_began: float | None = None
        self.in_conversation = False

    @property
    def in_battle(self) -> bool:
        return self.fight_began is not None

    def member(self, name: str) -> Body | None:
        return self.members.get(fold(name))

    def enemy(self, name: str) -> Body | None:
        return self.enemies.get(fold(name))

    def body(self, name: str) -> Body | None:
        key = fold(name)
        return self.members.get(key) or self.enemies.get(key)

    def standing(self) -> list[Body]:
        return [member for member in self.members.values() if not member.down]

    def add_enemy(self, enemy: Body) -> Body:
        if len(self.enemies) >= MAX_ENEMIES:
            self.remove_enemy(next(iter(self.enemies.values())))
        self.enemies[fold(enemy.name)] = enemy
        self.unsighted[enemy] = None
        return enemy

    def remove_enemy(self, enemy: Body) -> None:
        del self.enemies[fold(enemy.name)]
        self.engaged.discard(enemy)
        self.unsighted.pop(enemy, None)

    def place(self, body: Body | None) -> Position:
        """Someone whose position was never given stands with the leader."""
        return (body and body.pos) or (self.leader and self.leader.pos) or ORIGIN

    def distance(self, a: Body, b: Body) -> float:
        return math.dist(self.place(a), self.place(b))

    def ear(self) -> tuple[Position, float]:
        """The listener's position and yaw."""
        return self.listener or (self.place(self.leader), 0.0)
