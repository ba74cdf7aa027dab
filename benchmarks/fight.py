"""The simulation against the time that it simulates: uv run benchmarks/fight.py"""

import time
from dataclasses import replace

from xeno_combat.data.library import load_library
from xeno_combat.data.named import Named
from xeno_combat.data.scenario import Scenario, Spawn
from xeno_combat.data.tuning import Enemies, Tuning
from xeno_combat.simulation import Simulation
from xeno_voice.feed.parsing import encode_event

library = load_library()
endless = replace(library.enemies["Minion"], health=1e8, attack=1)  # so that all twelve fight throughout
library = replace(library, enemies=Named([("Minion", endless)]), tuning=Tuning(enemies=Enemies(leash_radius=1e7)))
costs = []
for seconds in (300, 3000):
    scenario = Scenario(limit=seconds, spawns=(Spawn("Minion", 900 + 0j, count=5, provoked=True),))
    simulation, began = Simulation(library, scenario, seed=1), time.perf_counter()
    lines = sum(bool(encode_event(event)) for _, events in simulation.moments() for event in events)
    costs.append(time.perf_counter() - began)
    assert len(simulation.world.engaged) == 5
    print(f"7 against 5, {seconds} s, {lines:,} events: {costs[-1]:.2f} s, {seconds / costs[-1]:.0f} times real time")
print(f"ten times the length takes {costs[1] / costs[0]:.1f} times as long")
