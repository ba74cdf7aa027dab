"""Choosing an art. Companions, enemies and the autopilot all score them this way."""

from xeno_combat import actions, hits
from xeno_combat.body import Body
from xeno_combat.data.definitions import Art, Condition
from xeno_combat.geometry import heading, turn
from xeno_combat.world import World

_ROUND_STEP = 60.0  # degrees walked round an enemy at a time, so as not to go through it


def recipient(world: World, body: Body, art: Art) -> Body | None:
    """Whoever the art would land on: the target, the worst hurt, or an ally who lacks the buff."""
    if art.kind == "attack":
        return body.target
    if art.target != "ally":
        return body
    if art.kind == "heal":
        return min(world.allies_of(body), key=lambda ally: ally.health, default=body)
    lacking = [a for a in world.allies_of(body) if not any(a.has(effect.tag, world.now) for effect in art.effects)]
    return max(lacking, key=lambda ally: ally.kind.attack, default=body)


def passes(world: World, body: Body, art: Art, condition: Condition) -> bool:
    target, now, when = body.target, world.now, condition.when
    if when == "ally_needs_healing":
        return any(ally.health < body.kind.heal_threshold for ally in world.allies_of(body))
    if when == "recipient_lacks_tag":
        other = recipient(world, body, art)
        return other is not None and not other.has(condition.tag, now)
    if target is None:
        return False
    match when:
        case "target_has_tag":
            return target.has(condition.tag, now + (art.hits[0] if condition.still_active_on_impact else 0))
        case "target_lacks_tag":
            return not target.has(condition.tag, now)
        case "target_health_below":
            return 100 * target.health < condition.percent
        case "target_health_above":
            return 100 * target.health > condition.percent
        case "holding_aggro" | "not_holding_aggro":
            return (target.target is body) == (when == "holding_aggro")
        case _:
            return (hits.side(world, body, target) == "front") == (when == "target_facing_me")


def score(world: World, body: Body, art: Art) -> float | None:
    """None for an art that cannot be used now, or that a required condition rules out."""
    if actions.why_cannot_cast(world, body, art, body.target):
        return None
    conditions = list(art.conditions)
    if art.kind == "heal" and not any(condition.when == "ally_needs_healing" for condition in conditions):
        conditions.append(Condition("ally_needs_healing", required=True))
    total = art.priority + (world.tuning.companions.talent_bonus if art is body.talent_art else 0)
    for condition in conditions:
        if passes(world, body, art, condition):
            total += 0 if condition.required else condition.bonus
        elif condition.required:
            return None
    if art.follows and body.target:
        if body.target.has(art.follows, world.now + art.hits[0]):
            total += art.chain_bonus
        elif art.wait_for_reaction:
            return None
    return total


def best_art(world: World, body: Body) -> Art | None:
    """On a tie, the earlier slot."""
    scored = [(art, value) for art in actions.palette(body) if (value := score(world, body, art)) is not None]
    if world.explain and scored:
        world.note(f"decision: {body.id} - {' '.join(f'{art.name}={value:.1f}' for art, value in scored)}")
    return max(scored, key=lambda pair: pair[1])[0] if scored else None


class ArtChooser:
    """Decides at intervals, and holds a positional art while the body walks round for it."""

    def __init__(self, world: World, body: Body) -> None:
        self._world, self._body = world, body
        self._next = 0.0
        self._tried: set[tuple[str, Body]] = set()
        self.held: tuple[Art, Body, float] | None = None

    def begin(self) -> None:
        """At the start of a fight."""
        self.held = None
        self._tried.clear()
        self._wait()

    def step(self) -> None:
        world, body = self._world, self._body
        if self.held:
            self._walk_round(*self.held)
        elif world.now >= self._next:
            self._wait()
            art, target = best_art(world, body), body.target
            if art and target and self._should_move(art, target):
                self._tried.add((art.name, target))
                self.held = (art, target, world.now + world.tuning.companions.positional_timeout)
            elif art:
                self._use(art)

    def _wait(self) -> None:
        jitter = self._world.tuning.companions.decision_jitter * self._world.random.uniform(-1, 1)
        self._next = self._world.now + self._body.kind.decision_interval * (1 + jitter)

    def _should_move(self, art: Art, target: Body) -> bool:
        body = self._body
        return (
            body.kind.seek_positional_bonus
            and art.best_side not in (None, hits.side(self._world, body, target))
            and target.target is not body
            and (art.name, target) not in self._tried
        )

    def _walk_round(self, art: Art, target: Body, until: float) -> None:
        world, body = self._world, self._body
        if target is not body.target or not target.hp:
            self.held = None
        elif world.now >= until or hits.side(world, body, target) == art.best_side or target.target is body:
            self.held, body.goal = None, None
            if not actions.why_cannot_cast(world, body, art, target):
                self._use(art)
        else:
            here = turn(target.facing, body.pos - target.pos)
            there = {"front": 0, "side": 90, "back": 180}[art.best_side or "front"] * (1 if here > 0 else -1)
            angle = here + max(-_ROUND_STEP, min(_ROUND_STEP, there - here))
            body.go(target.pos + target.facing * heading(angle) * min(world.tuning.companions.ring_radius, art.range))

    def _use(self, art: Art) -> None:
        world, body = self._world, self._body
        actions.cast(world, body, art, recipient(world, body, art))
        self._next = world.now + art.duration + body.kind.post_art_cooldown
