"""A member's combo graph, played out by their body."""

from functools import partial

from xeno_combat import actions
from xeno_combat.body import Member
from xeno_combat.combo.graph import Graph, Module, Node
from xeno_combat.combo.walker import ComboWalker
from xeno_combat.world import World
from xeno_voice import events as ev

_STATES = {"State.Dodging": "dodge", "State.Airborne": "airborne"}  # tags that the body keeps up to date


class Combos:
    def __init__(self, world: World, member: Member, graph: Graph) -> None:
        self._world, self._member = world, member
        self._in_chain = False
        self.walker = ComboWalker(graph, self._play, self._run)
        self.walker.go_to_root()

    def sync_tags(self) -> None:
        for state, tag in _STATES.items():
            (self.walker.tags.add if self._member.has(tag, self._world.now) else self.walker.tags.discard)(state)

    def retry(self) -> None:
        """Tries again a press that came too early, as things stand now."""
        if self.walker.has_early_press:
            self.sync_tags()
            self.walker.retry(self._world.now)

    def _play(self, node: Node) -> bool:
        """A swing may come straight out of a dodge. An art may not."""
        world, member, target = self._world, self._member, self._member.target
        held = any(member.has(tag, world.now) for tag in ("guard", "recoil", "topple", "daze"))
        busy = member.is_doing("draw", "sheathe", "art") and not self._in_chain
        if held or busy or not (member.hp and member.armed and target and target.hp):
            return False
        move = member.kind.weapon.moves[node.attack or ""]
        if move.art and member.has("dodge", world.now):
            return False
        member.action, member.stunned_until, self._in_chain = None, 0.0, True
        if move.art:
            action = actions.cast(world, member, world.library.arts[move.art], target)
        else:
            action = actions.swing(world, member, target, move)
        action.marks += [(world.now + at, self.walker.reach_point) for at in move.points]
        if move.window:
            opens, closes = (world.now + at for at in move.window)
            action.marks += [(opens, partial(self.walker.open_window, opens)), (closes, self._close_window)]
        action.marks.sort(key=lambda mark: mark[0])
        action.after = self._end
        world.note(f"combo: {member.id} plays {node.name}")
        return True

    def _close_window(self) -> None:
        self.sync_tags()
        self.walker.close_window()

    def _end(self) -> None:
        self._in_chain = False
        if self.walker.node is not self.walker.graph.root:
            self._world.note(f"combo: {self._member.id} drops the chain at {self.walker.node.name}")
            self.walker.drop()

    def _run(self, module: Module) -> None:
        world, member = self._world, self._member
        if module.do == "add_tag":
            self.walker.tags.add(module.name)
        elif module.do == "remove_tag":
            self.walker.tags.discard(module.name)
        elif member.hp and module.do == "talent":
            world.add_talent(member, module.amount)
        elif member.hp and module.do == "gauge":
            world.add_gauge(module.amount)
        elif member.hp:
            world.emit(ev.Speak(member.id, module.name, t=world.now))
