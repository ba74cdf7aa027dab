"""Small set pieces for the simulation's tests."""

from dataclasses import replace
from functools import cache

from xeno_combat import actions, movement
from xeno_combat.data.library import load_library
from xeno_combat.data.reading import convert
from xeno_combat.data.scenario import Scenario
from xeno_combat.engagement import provoke
from xeno_combat.simulation import Simulation
from xeno_combat.world import STEP

sample = cache(load_library)
NO_LUCK = {"miss_chance": 0, "miss_chance_per_level": 0, "variance": 0}


class Bout:
    """A simulation with no autopilot and no luck: every attack hits, and none is critical."""

    def __init__(self, party=("Kael",), foes=({},), seed=1, tuning=(), **scenario):
        sections = {"damage": NO_LUCK} | dict(tuning)
        tuned = {name: replace(getattr(sample().tuning, name), **values) for name, values in sections.items()}
        library = replace(sample(), tuning=replace(sample().tuning, **tuned))
        spawns = [{"enemy": "Grazer", "at": [300, 0], "wander_radius": 0, "id": "foe"} | foe for foe in foes]
        table = {"party": list(party), "spawns": spawns, "autopilot": {"on": False}} | scenario
        self.notes = []
        self.sim = Simulation(library, convert(table, Scenario), seed, self.notes.append)
        self.world, self.controls, self.lock = self.sim.world, self.sim.controls, self.sim.controls.lock
        self.events = self.sim.step()
        self.members, self.foes = list(self.world.members), list(self.world.enemies)
        self.hero, self.foe = self.members[0], self.foes[0] if self.foes else None
        for body in (*self.members, *self.foes):
            change(body, critical_chance=0, block_chance=0)

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.events += self.sim.step()
        return self

    def run_until(self, condition, most=60):
        """The time at which it came true."""
        for _ in range(round(most / STEP)):
            if condition():
                return self.world.now
            self.run(STEP)
        raise AssertionError("it never happened")

    def play(self, body, seconds):
        """Time passes for this body alone."""
        for _ in range(round(seconds / STEP)):
            self.world.now = round(self.world.now + STEP, 2)
            actions.advance(self.world, body)
            movement.move(self.world, body)

    def engage(self):
        """Everyone armed and fighting, with no time passed."""
        for foe in self.foes:
            provoke(self.world, foe)
        for member in self.members:
            member.armed, member.target = True, self.foe
        return self

    def pacify(self):
        """The enemies fight, but stand still, never strike and hardly die."""
        for foe in self.foes:
            foe.arts, foe.next_swing, foe.hp, foe.max_hp = [], 1e9, 10**6, 10**6
            change(foe, run_speed=0.001, push_distance=0)
        return self

    def of(self, kind, **fields):
        found = (event for event in self.events + self.world.events if isinstance(event, kind))
        return [event for event in found if all(getattr(event, name) == value for name, value in fields.items())]

    def art(self, name, **changes):
        return replace(self.world.library.arts[name], **changes)

    def noted(self, text):
        return any(text in note for note in self.notes)


def change(body, **fields):
    body.kind = replace(body.kind, **fields)
