"""Walks a combo graph. It knows nothing of bodies: it says which attack to play, and is told how that is going."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from xeno_combat.combo.graph import Edge, Graph, Module, ModuleEvent, Motion, Node, Trigger
from xeno_voice.core.names import squash

_EPSILON = 1e-9


@dataclass(frozen=True)
class Press:
    """`motions` are the patterns that the stick had just made."""

    t: float
    action: str
    trigger: Trigger
    motions: frozenset[str]


class ComboWalker:
    """`play` starts a node's attack, and says whether it could. `run` carries out a module."""

    def __init__(self, graph: Graph, play: Callable[[Node], bool], run: Callable[[Module], None]) -> None:
        self.graph, self._play, self._run = graph, play, run
        self.tags: set[str] = set()
        self.route = ""
        self.window_open = False
        self._stick: deque[tuple[float, complex]] = deque(maxlen=32)
        self._buffered: Press | None = None
        self._early: Press | None = None
        self.node = graph.root

    @property
    def has_early_press(self) -> bool:
        return self._early is not None

    def stick(self, t: float, direction: complex) -> None:
        if direction:
            self._stick.append((t, direction / abs(direction)))

    def press(self, t: float, action: str, trigger: Trigger = "started") -> None:
        made = frozenset(squash(name) for name, motion in self.graph.motions.items() if self._has_made(motion, t))
        press = Press(t, squash(action), trigger, made)
        if self.window_open:
            self._buffer(press)
        elif self.node is not self.graph.root or not self._advance(press):
            self._early = press

    def retry(self, t: float) -> None:
        """At the root, try a press again that came while the body was busy."""
        if self.node is self.graph.root and (press := self._fresh(t)) and not self._advance(press):
            self._early = press

    def open_window(self, t: float) -> None:
        self.window_open = True
        if press := self._fresh(t):
            self._buffer(press)

    def close_window(self) -> None:
        """A buffered press now cuts the rest of the attack short."""
        press, self._buffered, self.window_open = self._buffered, None, False
        if press:
            self._advance(press)

    def reach_point(self) -> None:
        self._dispatch("combo_point")

    def drop(self) -> None:
        """The attack played out, or was interrupted, with nothing to follow it."""
        self._dispatch("combo_dropped")
        self._buffered, self.window_open = None, False
        self.go_to_root()

    def _buffer(self, press: Press) -> None:
        """Letting go of a button does not push out the press that was waiting."""
        if self._buffered is None or self._edge_for(press):
            self._buffered = press

    def _fresh(self, t: float) -> Press | None:
        press, self._early = self._early, None
        return press if press and t - press.t <= self.graph.buffer_seconds + _EPSILON else None

    def _edge_for(self, press: Press) -> Edge | None:
        return next((edge for edge in self.graph.edges_from(self.node) if self._allows(edge, press)), None)

    def _advance(self, press: Press) -> bool:
        edge = self._edge_for(press)
        if edge is None:
            return False
        node = self.graph.nodes[edge.to]
        if node.type == "reset":
            self.node = node
            self._dispatch("enter")
            self.go_to_root()
            return self._advance(press)
        if not self._play(node):
            return False
        self.node = node
        self._dispatch("enter")
        return True

    def _allows(self, edge: Edge, press: Press) -> bool:
        return (
            (edge.action is None or squash(edge.action) == press.action)
            and edge.trigger == press.trigger
            and (edge.route is None or squash(edge.route) == squash(self.route))
            and (edge.motion is None or squash(edge.motion) in press.motions)
            and all(map(self._has, edge.all_tags))
            and (not edge.any_tags or any(map(self._has, edge.any_tags)))
            and not any(map(self._has, edge.no_tags))
        )

    def _has(self, tag: str) -> bool:
        """`State.Airborne.High` is a `State.Airborne` too."""
        return any(f"{own.lower()}.".startswith(f"{tag.lower()}.") for own in self.tags)

    def _has_made(self, motion: Motion, t: float) -> bool:
        """Matched backward from the latest direction, each step by a later one than the step before."""
        steps, finished = list(motion.sequence), None
        for when, direction in reversed(self._stick):
            slack = 1 - (direction * steps[-1].conjugate()).real / abs(steps[-1])
            if motion.tolerance == 1 or slack <= motion.tolerance + _EPSILON:
                finished = when if finished is None else finished
                steps.pop()
                if not steps:
                    in_time = finished - when <= motion.max_duration + _EPSILON
                    return in_time and t - finished <= self.graph.buffer_seconds + _EPSILON
        return False

    def go_to_root(self) -> None:
        """Also when the moveset is first put on."""
        self.node = self.graph.root
        self._dispatch("ready")

    def _dispatch(self, moment: ModuleEvent) -> None:
        for module in self.node.modules:
            if module.on == moment:
                self._run(module)
