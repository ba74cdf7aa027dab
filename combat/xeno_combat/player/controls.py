"""What a player can do. A scenario's inputs and the autopilot have these and nothing more."""

from xeno_combat import actions
from xeno_combat.battle import Battle
from xeno_combat.body import Body, Member
from xeno_combat.combo.graph import Trigger
from xeno_combat.data.definitions import Art
from xeno_combat.geometry import toward
from xeno_combat.player.camera import Camera
from xeno_combat.player.combos import Combos
from xeno_combat.player.lock import Lock
from xeno_combat.world import World
from xeno_voice import events as ev

_AIRBORNE = 0.7  # seconds


class Controls:
    """There is one party cursor. While it is up, `cursor` is the member under it, and `choosing_for` is the art that
    it will cast, or None if it will switch leader."""

    def __init__(self, world: World, battle: Battle) -> None:
        self._world, self._battle = world, battle
        self.camera = Camera(world)
        self.lock = Lock(world, self.camera)
        self.cursor: Member | None = None
        self.choosing_for: Art | None = None
        self.pending: tuple[Art, Body | None, float] | None = None
        graphs = ((member, world.library.graphs.get(member.kind.weapon.graph or "")) for member in world.members)
        self._combos = {member: Combos(world, member, graph) for member, graph in graphs if graph}

    @property
    def combos(self) -> Combos | None:
        return self._combos.get(self._world.leader)

    def step(self) -> None:
        world, leader = self._world, self._world.leader
        self.lock.step()
        self.camera.step()
        if self.lock.target is None:
            self.pending = None
            if self.choosing_for:
                self._close_cursor()
        elif leader.attacking and actions.draw(world, leader):
            self.lock.focus_camera()
        if self.pending:
            self._approach(*self.pending)
        if combos := self.combos:
            combos.retry()

    def attack(self) -> None:
        """Draws the weapon if need be, and starts the auto-attack."""
        self._world.leader.attacking = self.lock.target is not None

    def exit(self) -> None:
        """An art that was waiting for its ally is not spent."""
        self._close_cursor()
        if self.lock.target:
            self.lock.exit()

    def art(self, art: Art) -> bool:
        world, leader = self._world, self._world.leader
        waiting = actions.is_charging(world, leader, art)
        if art not in actions.palette(leader) or waiting or self.lock.target is None or self.cursor:
            return False
        self.attack()
        if art.target == "ally":
            self.cursor, self.choosing_for = leader, art
        else:
            self._queue(art, None)
        return True

    def open_switch(self) -> bool:
        if self.cursor:
            return False
        self.cursor = self._world.leader
        return True

    def move_cursor(self, step: int) -> None:
        members = self._world.members
        if self.cursor:
            self.cursor = members[(members.index(self.cursor) + step) % len(members)]

    def confirm(self) -> None:
        member, art = self.cursor, self.choosing_for
        self._close_cursor()
        if member and art:
            self._queue(art, member)
        elif member:
            self.switch(member)

    def switch(self, member: Member) -> bool:
        if self.cursor or not member.hp or member is self._world.leader:
            return False
        self.pending = None
        self.lock.hand_over(member)
        return True

    def revive(self, member: Member) -> bool:
        return self._battle.revive(member)

    def talk(self, member: Member) -> bool:
        world, leader, tuning = self._world, self._world.leader, self._world.tuning.party
        close = abs(member.pos - leader.pos) <= tuning.interact_range
        calm = abs(leader.velocity) <= tuning.talk_max_leader_speed and not (world.in_battle or world.engaged)
        if not (close and calm and member.hp and leader.hp and member.kind.talkable) or member is leader:
            return False
        world.emit(ev.Talk(member.id, t=world.now))
        return True

    def jump(self) -> None:
        world, leader = self._world, self._world.leader
        if actions.is_free(world, leader) and not leader.has("airborne", world.now):
            leader.action = None
            leader.put_tag("airborne", world.now + _AIRBORNE)
            world.emit(ev.Jump(leader.id, t=world.now))

    def go(self, place: complex | None, speed: float | None = None) -> None:
        """Pushing the stick gives up running in for an art."""
        self.pending = None
        self._world.leader.go(place, speed)

    def press(self, action: str, trigger: Trigger = "started") -> None:
        if self.combos:
            self.combos.sync_tags()
            self.combos.walker.press(self._world.now, action, trigger)

    def stick(self, direction: complex) -> None:
        if self.combos:
            self.combos.walker.stick(self._world.now, direction)

    def _close_cursor(self) -> None:
        self.cursor = self.choosing_for = None

    def _queue(self, art: Art, ally: Member | None) -> None:
        self.pending = (art, ally, self._world.now + self._world.tuning.targeting.approach_timeout)

    def _approach(self, art: Art, ally: Body | None, until: float) -> None:
        """The art is cast once the weapon is out and the target in reach; the leader runs in for it meanwhile."""
        world, leader = self._world, self._world.leader
        target = ally or leader.target
        hindrance = actions.why_cannot_cast(world, leader, art, target)
        if not hindrance or world.now >= until:
            self.pending, leader.goal = None, None
            if not hindrance:
                actions.cast(world, leader, art, target)
        elif hindrance == "out of reach" and target:
            near = max(0.0, art.range - world.tuning.targeting.approach_arrive_margin)
            leader.go(target.pos + toward(target.pos, leader.pos) * near)
