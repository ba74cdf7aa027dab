"""Bodies moving: toward a goal, knocked back, and out of each other's way."""

from collections.abc import Sequence

from xeno_combat.body import Body, Member
from xeno_combat.geometry import toward, turned
from xeno_combat.world import STEP, World

ARRIVED = 15.0  # centimetres
_TURN_RATE = 720.0  # degrees a second, for the player and for enemies
_ROOM = 90.0  # centimetres between bodies in a crowd


def move(world: World, body: Body) -> None:
    """A companion starts, stops and turns with some weight. The player's body and enemies answer at once."""
    if body.push_left > 0:
        body.pos += body.push * min(STEP, body.push_left)
        body.push_left -= STEP
    if body.goal is None and not body.velocity and body.watching is None:
        return  # standing still, as most bodies are in most steps
    if not body.hp or world.now < body.stunned_until or (body.action and body.is_doing("draw", "art")):
        body.velocity = 0j
        return
    wanted, steered, follow = 0j, isinstance(body, Member) and body is not world.leader, world.tuning.follow
    if body.goal is not None:
        distance = abs(body.goal - body.pos)
        if distance <= ARRIVED:
            body.goal = None
        else:
            most = (2 * follow.braking * (distance - ARRIVED / 2)) ** 0.5 if steered else distance / STEP
            wanted = (body.goal - body.pos) * (min(body.speed, most) / distance)
    if steered and wanted != body.velocity:
        change, limit = wanted - body.velocity, STEP * (follow.acceleration if wanted else follow.braking)
        body.velocity = wanted if abs(change) <= limit else body.velocity + change * (limit / abs(change))
    else:
        body.velocity = wanted
    if body.velocity:
        body.pos += body.velocity * STEP
        if body.is_doing("emote"):
            body.action = None
    aim = body.watching.pos - body.pos if body.watching else body.velocity
    if aim:
        body.facing = turned(body.facing, aim / abs(aim), STEP * (follow.rotation_rate if steered else _TURN_RATE))


def separate_crowd(world: World, bodies: Sequence[Body]) -> None:
    """Each companion steps a little away from anyone it overlaps."""
    for body in bodies:
        if isinstance(body, Member) and body is not world.leader and body.hp and world.now >= body.stunned_until:
            for other in bodies:
                if other is not body and (gap := abs(other.pos - body.pos)) < _ROOM:
                    body.pos += toward(other.pos, body.pos) * (_ROOM - gap) / 2
