"""The party's fortunes: revives, victory, a wipe, recovery, EXP and levels."""

import math

from xeno_combat import actions, engagement
from xeno_combat.body import Member
from xeno_combat.spawning import scatter
from xeno_combat.world import STEP, World
from xeno_voice import events as ev

_REGEN_INTERVAL = 0.5  # seconds between `health` events while the party recovers


class Battle:
    def __init__(self, world: World) -> None:
        self._world = world
        self.save_point = world.leader.pos
        self.wins = self.wipes = 0
        self._busy_at = -math.inf
        self._return_at = math.inf
        self._next_regen = 0.0

    @property
    def settled(self) -> bool:
        """Nothing more will follow from the last fight."""
        world = self._world
        return self._return_at == math.inf and not (world.engaged or world.in_battle or world.leader.is_doing("draw"))

    def step(self) -> None:
        world, tuning = self._world, self._world.tuning.party
        if world.fallen:
            for member in (*world.members, *world.bench):
                member.exp += sum(enemy.kind.exp * enemy.level for enemy in world.fallen)
            world.fallen.clear()
            if not world.engaged and world.standing():
                self.win()
        if self._return_at < math.inf:
            if world.now >= self._return_at:
                self._return()
        elif not world.leader.hp and not world.standing():
            self._wipe()
        elif world.engaged or (world.in_battle and world.leader.hp):
            self._busy_at = world.now
        elif (calm := world.now - self._busy_at + 1e-9) >= tuning.battle_over_grace:
            self._recover(calm - tuning.battle_over_grace)
            if calm >= tuning.level_up_delay:
                self._level_up()

    def win(self) -> None:
        """The one place where a battle is won. A retreat never comes here."""
        self.wins += 1
        self._world.emit(ev.Won(t=self._world.now))
        for member in self._world.standing():
            member.goal = None
            actions.sheathe(self._world, member, celebrate=True)

    def revive(self, member: Member) -> bool:
        """By the leader, from close by, for a bar of the gauge."""
        world, tuning = self._world, self._world.tuning.party
        leader = world.leader
        able = leader.hp and world.now >= leader.stunned_until and not leader.is_doing("draw", "art")
        if member.hp or not able or world.gauge < 1 or abs(member.pos - leader.pos) > tuning.revive_range:
            return False
        world.emit(ev.Revive(leader.id, member.id, t=world.now))
        world.set_health(member, max(1, member.max_hp * tuning.revive_health))
        world.add_gauge(-1)
        return True

    def _wipe(self) -> None:
        world = self._world
        self.wipes, self._return_at = self.wipes + 1, world.now + world.tuning.party.wipe_delay
        world.emit(ev.Wiped(t=world.now))
        for enemy in world.enemies:
            if enemy.provoked:
                engagement.give_up(world, enemy, "the party is wiped")

    def _return(self) -> None:
        world, self._return_at = self._world, math.inf
        world.leader.pos, self._busy_at = self.save_point, world.now
        scatter(world)
        for member in world.members:
            member.armed = False
            world.set_health(member, member.max_hp)

    def _recover(self, over_for: float) -> None:
        world, tuning = self._world, self._world.tuning.party
        for member in world.members:
            if not member.hp:
                world.set_health(member, 1)
                actions.sheathe(world, member)
        world.add_gauge(-tuning.gauge_decay * STEP)
        if over_for >= tuning.regen_delay and tuning.regen_per_second and world.now >= self._next_regen:
            self._next_regen, share = round(world.now + _REGEN_INTERVAL, 6), tuning.regen_per_second * _REGEN_INTERVAL
            for member in world.members:
                world.set_health(member, member.hp + max(1, share * member.max_hp))
            for member in world.bench:
                member.hp = min(member.max_hp, member.hp + max(1, round(share * member.max_hp)))

    def _level_up(self) -> None:
        """EXP is counted as enemies fall, and the levels are shown once the victory has been cheered."""
        world, risen = self._world, []
        for member in (*world.members, *world.bench):
            level = member.level
            while member.exp >= (needed := world.tuning.party.exp_per_level * level) and level < 999:
                member.exp, level = member.exp - needed, level + 1
            if level > member.level:
                world.set_level(member, level)
                if member in world.members:
                    risen.append(member)
        if risen:
            world.random.shuffle(risen)  # the first is the one who is asked to say so
            world.announce_party()
            for member in risen:
                world.emit(ev.LevelUp(member.id, member.level, t=world.now))
                world.emit(ev.Health(member.id, member.hp, t=world.now))
