"""Reading and writing facts: the game's own, and those that the runtime keeps."""

from collections.abc import Mapping

from xeno_voice.core.bank import Bank, Change
from xeno_voice.core.names import fact_key, fold, is_within
from xeno_voice.core.state import Actor, Request, State
from xeno_voice.core.units import ONE, is_near
from xeno_voice.core.values import LARGEST, Given, Value, comparable, value_of
from xeno_voice.core.world import actor, health, in_battle, is_alive, nearest_enemy, place, standing

MAX_FACTS, MAX_OWN_FACTS, MAX_ACTORS = 10_000, 100, 20_000
ROLES = ("speaker", "to", "enemy")


class Lookup:
    """The facts as one request sees them. Each is worked out when it is first wanted."""

    def __init__(self, bank: Bank, state: State, request: Request, speaker: Actor) -> None:
        self.bank, self.state, self.request, self.speaker = bank, state, request, speaker
        self._known: dict[str, Value | None] = dict(request.facts)
        self._roles: dict[str, Actor | None] = {}

    def value(self, name: str) -> Value | None:
        if name not in self._known:
            kept = self._kept(name)
            self._known[name] = self.state.memory.facts.get(name) if kept is None else kept
        return self._known[name]

    def role(self, role: str) -> Actor | None:
        if role not in self._roles:
            self._roles[role] = self._find(role)
        return self._roles[role]

    def owner(self, role: str) -> str:
        """The key of their own facts, or empty. A trigger's To has those even if only the event names them."""
        if who := self.role(role):
            return who.key
        is_of_own_row = self.request.origin and self.request.origin[0].row
        return fold(self.request.addressee or "") if role == "to" and is_of_own_row else ""

    def _find(self, role: str) -> Actor | None:
        world, request = self.state.world, self.request
        if role == "speaker":
            return self.speaker
        addressee = actor(world, request.addressee) if request.addressee else None
        if role == "to":
            return addressee
        about = world.enemies.get(request.about) or world.departed.get(request.about)
        foes = (who for who in (self.speaker, addressee) if who and who.key in world.enemies)
        return about or next(foes, None) or nearest_enemy(world, self.speaker)

    def _kept(self, name: str) -> Value | None:
        state, (head, _, rest) = self.state, name.partition(".")
        if head in ROLES and rest:
            if who := self.role(head):
                return _fact_of(state, who, rest)
            return state.memory.own_facts.get(self.owner(head), {}).get(rest)
        if head == "said":
            table, _, row = rest.partition(".")
            return memory.said * ONE if (memory := state.memory.lines.get(table, {}).get(row)) else None
        if name == "party.size":
            return len(state.world.party) * ONE
        if head == "party":
            return any(rest in (fact_key(who.key), fact_key(who.table)) for who in standing(state.world)) or None
        if name == "fight.seconds":
            return self._fight_seconds()
        if name == "quiet.seconds":
            return 0 if state.playing else state.clock - state.quiet_since
        if name == "enemies":
            return self._enemies() * ONE
        return in_battle(state) if name == "in_battle" else None

    def _fight_seconds(self) -> int:
        """A victory line knows how long its fight took."""
        fight = self.state.fight
        if fight.began is not None:
            return self.state.clock - fight.began
        return fight.lasted if is_within(self.request.category, "Victory") else 0

    def _enemies(self) -> int:
        """Those that are fighting; or, before any is, those in sight."""
        world, radius = self.state.world, self.bank.settings.enemy_sighted_radius
        here = place(world, None)
        return len(world.engaged) or sum(
            is_alive(foe) and is_near(foe.pos or here, here, radius) for foe in world.enemies.values()
        )


def _fact_of(state: State, who: Actor, name: str) -> Value | None:
    if name == "hp":
        share = 0 if who.down else health(who)
        return ONE if share is None else max(0, min(ONE, share))
    if name == "level" and who.level is not None:
        return value_of(who.level)
    if name == "kind":
        return value_of(who.table)
    return state.memory.own_facts.get(who.key, {}).get(name)


def given_facts(given: Mapping[str, Given] | None) -> dict[str, Value | None]:
    return {fact_key(name): None if value is None else value_of(value) for name, value in (given or {}).items()}


def set_facts(bank: Bank, state: State, owner: str, facts: Mapping[str, Value | None]) -> None:
    """`owner` is an actor's key, or empty for the world. Past a limit, only facts that some line uses are taken."""
    own = state.memory.own_facts
    if not facts or (owner and owner not in own and len(own) >= MAX_ACTORS):
        return
    held, most = (own.setdefault(owner, {}), MAX_OWN_FACTS) if owner else (state.memory.facts, MAX_FACTS)
    for name, value in sorted(facts.items()):
        if value is None:
            held.pop(name, None)
        elif name in held or len(held) < most or _is_used(bank, name, is_own=bool(owner)):
            held[name] = value
    if owner and not held:
        del own[owner]


def _is_used(bank: Bank, name: str, *, is_own: bool) -> bool:
    names = [f"{role}.{name}" for role in ROLES] if is_own else [name]
    return any(name in bank.trigger_facts or any(name in own.facts for own in bank.tables.values()) for name in names)


def count(state: State, name: str) -> None:
    state.memory.facts[name] = _plus(state.memory.facts.get(name), ONE)


def remember(lookup: Lookup, changes: tuple[Change, ...]) -> None:
    """What a row's Remember cell says."""
    memory = lookup.state.memory
    for change in changes:
        role, _, name = change.fact.partition(".")
        is_own = role in ROLES and name
        owner, name = (lookup.owner(role), name) if is_own else ("", change.fact)
        if is_own and not owner:
            continue
        old = (memory.own_facts.get(owner, {}) if owner else memory.facts).get(name)
        value = _plus(old, change.value) if change.adds and isinstance(change.value, int) else change.value
        set_facts(lookup.bank, lookup.state, owner, {name: value})


def _plus(old: Value | None, amount: int) -> int:
    start = comparable(old)
    return max(-LARGEST * ONE, min(LARGEST * ONE, amount + (start if isinstance(start, int) else 0)))
