"""graphs.toml. A graph is checked as it is built, and a fault names its node or edge."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from xeno_combat.data.named import Fault, Named
from xeno_combat.data.quantities import Chance, Seconds

Trigger = Literal["started", "triggered", "completed", "canceled"]
ModuleEvent = Literal["ready", "enter", "combo_point", "combo_dropped"]


@dataclass(frozen=True)
class Module:
    """What a node does at one of its moments. `speak` asks for a line of the category `name`."""

    on: ModuleEvent
    do: Literal["talent", "gauge", "add_tag", "remove_tag", "speak"]
    amount: float = 0
    name: str = ""

    def __post_init__(self) -> None:
        if self.do not in ("talent", "gauge") and not self.name:
            raise Fault("name", f"is missing, and {self.do} needs one")


@dataclass(frozen=True)
class Node:
    """`attack` is a tag that each weapon resolves to a move of its own."""

    name: str
    type: Literal["root", "attack", "reset"] = "attack"
    attack: str | None = None
    modules: tuple[Module, ...] = ()

    def __post_init__(self) -> None:
        if (self.type == "attack") != (self.attack is not None):
            raise Fault("attack", "an attack node needs one, and a root or reset node has none")


@dataclass(frozen=True)
class Edge:
    from_: str
    to: str
    action: str | None = None
    trigger: Trigger = "started"
    route: str | None = None
    motion: str | None = None
    all_tags: tuple[str, ...] = ()
    any_tags: tuple[str, ...] = ()
    no_tags: tuple[str, ...] = ()
    priority: float = 0


@dataclass(frozen=True)
class Motion:
    """Stick directions as [forward, up]. `tolerance` is slack in the dot product: 0 is exact, and 1 is anything."""

    sequence: tuple[complex, ...]
    tolerance: Chance = 0.35
    max_duration: Seconds = 0.3

    def __post_init__(self) -> None:
        if not self.sequence or 0 in self.sequence:
            raise Fault("sequence", "should be one or more directions, such as [[0, -1], [1, -1], [1, 0]]")


@dataclass(frozen=True)
class Graph:
    """A press that can do nothing yet is kept for `buffer_seconds`."""

    nodes: Named[Node]
    edges: tuple[Edge, ...] = ()
    motions: Named[Motion] = field(default_factory=Named)
    buffer_seconds: Seconds = 0.2

    def __post_init__(self) -> None:
        if (roots := sum(node.type == "root" for node in self.nodes.values())) != 1:
            raise Fault("nodes", f'should have one node with type = "root", not {roots}')
        for number, edge in enumerate(self.edges, 1):
            key = f"edges[{number}] ({edge.from_} -> {edge.to})"
            source, target = self.nodes.require(edge.from_, "node", key), self.nodes.require(edge.to, "node", key)
            if not edge.action and not edge.motion:
                raise Fault(key, "has no action and no motion, so it can never be taken")
            if edge.motion:
                self.motions.require(edge.motion, "motion", key)
            if source.type == "reset":
                raise Fault(key, "leaves a reset node, where the cursor never stays")
            if target.type == "root" or (source.type, target.type) == ("root", "reset"):
                raise Fault(key, "a chain goes back to the root from an attack node, by way of a reset node")

    @cached_property
    def root(self) -> Node:
        return next(node for node in self.nodes.values() if node.type == "root")

    def edges_from(self, node: Node) -> list[Edge]:
        """Highest priority first; ties in the file's order."""
        return sorted((edge for edge in self.edges if self.nodes[edge.from_] is node), key=lambda edge: -edge.priority)
