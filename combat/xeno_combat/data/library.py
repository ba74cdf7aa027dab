"""A project's combat data, with every name in it checked. A file that the project lacks is taken from the sample."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from xeno_combat.combo.graph import Graph
from xeno_combat.data.adapting import adapt_to_party
from xeno_combat.data.definitions import Art, Enemy, Fighter, Member
from xeno_combat.data.named import Fault, Named
from xeno_combat.data.reading import read
from xeno_combat.data.scenario import ABOUT_A_MEMBER, ABOUT_ANYONE, Scenario
from xeno_combat.data.tuning import Tuning
from xeno_voice import InputError, VoiceError
from xeno_voice.core.names import squash
from xeno_voice.feed.schema import MAX_MEMBERS
from xeno_voice.project.loading import child, code_page_of, sample_root
from xeno_voice.suggestions import suggest
from xeno_voice.tables.text import ENGLISH, CodePage

T = TypeVar("T")


@dataclass(frozen=True)
class Library:
    """`sample_party` is the sample's members, whose names its scenarios use."""

    tuning: Tuning
    arts: Named[Art]
    party: Named[Member]
    enemies: Named[Enemy]
    graphs: Named[Graph]
    scenarios: Named[Path]
    sample_party: Named[Member]
    page: CodePage = ENGLISH

    def scenario(self, name: str) -> Scenario:
        """By its name, or the path of its file."""
        path = Path(name) if name.lower().endswith(".toml") or name not in self.scenarios else self.scenarios[name]
        if not path.is_file():
            raise VoiceError(f"there is no scenario '{name}'. {suggest(name, self.scenarios)}")
        scenario = read(path, Scenario, self.page)
        original = sample_root() / "combat/scenarios" / path.name
        if path == original or (original.is_file() and scenario == read(original, Scenario)):
            scenario = adapt_to_party(scenario, self.sample_party, self.party)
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
        anyone = Named((name, name) for name in (*active, *scenario.outsiders()))
        if len(anyone) < len(Named((name, name) for name in (*active, *placed))) + len(scenario.bystanders):
            raise Fault("bystanders", "each needs an id that nobody else has")
        for number, step in enumerate(scenario.inputs, 1):
            key = f"inputs[{number}].name"
            if step.addressee:
                anyone.require(step.addressee, "active member, enemy or bystander", f"inputs[{number}].addressee")
            if step.name and step.do in ABOUT_A_MEMBER:
                active.require(step.name, "active member", key)
            elif step.name and step.do in ("provoke", "befriend", "remove"):
                placed.require(step.name, "enemy", key)
            elif step.name and step.do in ABOUT_ANYONE:
                anyone.require(step.name, "active member, enemy or bystander", key)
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

    def both(name: str, kind: type[T]) -> tuple[T, T]:
        """The project's file, and the sample's. They are one and the same if the project has none."""
        original = read(sample / f"{name}.toml", kind)
        return original if file(name).parent == sample else read(file(name), kind, page), original

    tuning = read(file("tuning"), Tuning, page)
    arts, sample_arts = both("arts", Named[Art])
    party, sample_party = both("party", Named[Member])
    enemies, sample_enemies = both("enemies", Named[Enemy])
    graphs, sample_graphs = both("graphs", Named[Graph])
    if not 0 < len(party) <= MAX_MEMBERS or not all(map(squash, party)):
        raise InputError(file("party"), f"should have 1 to {MAX_MEMBERS} members, each under a heading such as [Kael]")

    # Whoever is taken from the sample brings along the arts and the graph that the project lacks.
    borrowed: list[Fighter] = [*party.values()] if party is sample_party else []
    borrowed += [kind for name, kind in sample_enemies.items() if enemies is sample_enemies or name not in enemies]
    found = [*sorted((sample / "scenarios").glob("*.toml")), *sorted(child(own, "scenarios").glob("*.toml"))]
    library = Library(
        tuning,
        _filled_in(arts, sample_arts, (art for fighter in borrowed for art in fighter.all_arts)),
        party,
        _filled_in(enemies, sample_enemies, sample_enemies),
        _filled_in(graphs, sample_graphs, (fighter.weapon.graph for fighter in borrowed if fighter.weapon.graph)),
        Named((path.stem, path) for path in found),
        sample_party,
        page,
    )
    for name, fighters in (("party", library.party), ("enemies", library.enemies)):
        with _faults_in(file(name)):
            for fighter in fighters.values():
                library._check_fighter(fighter)
    return library


def _filled_in(own: Named[T], sample: Named[T], wanted: Iterable[str]) -> Named[T]:
    return Named([*own.items(), *((name, sample[name]) for name in wanted if name not in own and name in sample)])
