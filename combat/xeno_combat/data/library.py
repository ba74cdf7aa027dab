"""A project's combat data, with every name in it checked. A file that the project lacks is taken from the sample."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from xeno_combat.combo.graph import Graph
from xeno_combat.data.definitions import Art, Enemy, Fighter, Member
from xeno_combat.data.named import Fault, Named
from xeno_combat.data.reading import read
from xeno_combat.data.scenario import Scenario
from xeno_combat.data.tuning import Tuning
from xeno_voice import InputError, VoiceError
from xeno_voice.core.names import squash
from xeno_voice.feed.parsing import MAX_MEMBERS
from xeno_voice.project.loading import child, code_page_of, sample_root
from xeno_voice.suggestions import suggest
from xeno_voice.tables.text import ENGLISH, CodePage


@dataclass(frozen=True)
class Library:
    tuning: Tuning
    arts: Named[Art]
    party: Named[Member]
    enemies: Named[Enemy]
    graphs: Named[Graph]
    scenarios: Named[Path]
    own_party: bool = True
    page: CodePage = ENGLISH

    def scenario(self, name: str) -> Scenario:
        """By its name, or the path of its file."""
        path = Path(name) if name.lower().endswith(".toml") or name not in self.scenarios else self.scenarios[name]
        if not path.is_file():
            raise VoiceError(f"there is no scenario '{name}'. {suggest(name, self.scenarios)}")
        scenario = read(path, Scenario, self.page)
        with _faults_in(path):
            self.check_scenario(scenario)
        return scenario

    def check_scenario(self, scenario: Scenario) -> None:
        active = Named((name, self.party.require(name, "member", "party")) for name in scenario.party or self.party)
        if len(active) != len(scenario.party or self.party):
            raise Fault("party", "names a member twice")
        if scenario.leader:
            active.require(scenario.leader, "active member", "leader")
        if scenario.gauge > self.tuning.party.gauge_bars:
            raise Fault("gauge", f"is in bars, and there are {self.tuning.party.gauge_bars}")
        for number, spawn in enumerate(scenario.spawns, 1):
            self.enemies.require(spawn.enemy, "enemy", f"spawns[{number}].enemy")
        for number, leg in enumerate(scenario.route, 1):
            if leg.talk:
                active.require(leg.talk, "active member", f"route[{number}].talk")
        placed = Named((name, name) for names in scenario.enemy_ids() for name in names)
        for number, step in enumerate(scenario.inputs, 1):
            key = f"inputs[{number}].name"
            if step.name and step.do in ("switch", "talk", "revive"):
                active.require(step.name, "active member", key)
            elif step.name and step.do in ("provoke", "befriend", "remove"):
                placed.require(step.name, "enemy", key)
            elif step.name and step.do == "art":
                self.arts.require(step.name, "art", key)

    def _check_fighter(self, fighter: Fighter) -> None:
        name, weapon = fighter.name, fighter.weapon
        for art in fighter.arts:
            self.arts.require(art, "art", f"{name}.arts")
        if weapon.talent_art:
            self.arts.require(weapon.talent_art, "art", f"{name}.weapon.talent_art")
        for art in fighter.art_levels if isinstance(fighter, Member) else ():
            self.arts.require(art, "art", f"{name}.art_levels")
        for tag, move in weapon.moves.items():
            key = f"{name}.weapon.moves.{tag}"
            duration = self.arts.require(move.art, "art", f"{key}.art").duration if move.art else move.duration
            if max((*(move.window or ()), *move.points, 0)) > duration:
                raise Fault(key, f"its window and points should be within its duration of {duration:g} s")
        if weapon.graph:
            for node in self.graphs.require(weapon.graph, "graph", f"{name}.weapon.graph").nodes.values():
                if node.attack:
                    weapon.moves.require(node.attack, f"move for node {node.name}'s attack", f"{name}.weapon.moves")


@contextmanager
def _faults_in(path: Path) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise fault.in_file(path) from fault


def load_library(project: Path | None = None) -> Library:
    sample = sample_root() / "combat"
    own = child(project, "combat") if project else sample
    page = code_page_of(project) if project else ENGLISH

    def file(name: str) -> Path:
        return path if (path := child(own, f"{name}.toml")).exists() else sample / f"{name}.toml"

    found = [*sorted((sample / "scenarios").glob("*.toml")), *sorted(child(own, "scenarios").glob("*.toml"))]
    library = Library(
        read(file("tuning"), Tuning, page),
        read(file("arts"), Named[Art], page),
        read(file("party"), Named[Member], page),
        read(file("enemies"), Named[Enemy], page),
        read(file("graphs"), Named[Graph], page),
        Named((path.stem, path) for path in found),
        own_party=file("party").parent == own,
        page=page,
    )
    if not 0 < len(library.party) <= MAX_MEMBERS or not all(map(squash, library.party)):
        raise InputError(file("party"), f"should have 1 to {MAX_MEMBERS} members, each under a heading such as [Kael]")
    for name, fighters in (("party", library.party), ("enemies", library.enemies)):
        with _faults_in(file(name)):
            for fighter in fighters.values():
                library._check_fighter(fighter)
    return library
