"""Why a request was made, and when that no longer holds. It is then dropped as `stale`."""

from xeno_voice.core.bank import Bank, Cause
from xeno_voice.core.conditions import holds, why_not
from xeno_voice.core.facts import Lookup
from xeno_voice.core.messages import Why
from xeno_voice.core.names import fold
from xeno_voice.core.records import Reason, Refusal, refuse
from xeno_voice.core.state import Actor, Occasion, Request, State
from xeno_voice.core.world import actor, health, in_battle, is_alive

_ABOUT_AN_ENEMY = (Cause.ENEMY, Cause.LOW_ENEMY, Cause.LAST_ENEMY)


def occasion_of(state: State, request: Request, *, fight_ended: bool) -> Occasion:
    """A built-in trigger's request belongs to a fight even in the moment that ends it."""
    if not request.origin:
        return Occasion(state.memory.fights, not in_battle(state))
    (trigger, notice), world = request.origin, state.world
    cause, subject = trigger.cause, fold(notice.target if trigger.cause is Cause.STANDING else notice.id)
    if cause in _ABOUT_AN_ENEMY:
        subject = notice.about
        if subject not in world.enemies and subject not in world.departed:  # the game has never said that it is there
            cause = Cause.NONE
    in_fight = in_battle(state) or (fight_ended and not trigger.row)
    return Occasion(state.memory.fights, not in_battle(state), in_fight and not trigger.outlasts_fight, cause, subject)


def trigger_fails(bank: Bank, state: State, request: Request, speaker: Actor) -> Refusal | None:
    """Its trigger's Condition, as things stand now."""
    if not request.origin or not (condition := request.origin[0].condition):
        return None
    facts = Lookup(bank, state, request, speaker)
    return None if holds(condition, facts) else refuse(Reason.STALE, Why.TRIGGER_FAILS, cause=why_not(condition, facts))


def lapse(bank: Bank, state: State, occasion: Occasion) -> Refusal | None:
    is_another_fight = occasion.fight != state.memory.fights
    if occasion.ends_with_fight and (is_another_fight or not in_battle(state)):
        return refuse(Reason.STALE, Why.FIGHT_IS_OVER)
    if occasion.in_field and is_another_fight:
        return refuse(Reason.STALE, Why.FIGHT_HAS_BEGUN)
    return _what_has_changed(bank, state, occasion) if occasion.cause else None


def _what_has_changed(bank: Bank, state: State, occasion: Occasion) -> Refusal | None:
    world, settings, cause = state.world, bank.settings, occasion.cause
    if cause is Cause.BANTER:
        return _stale_if(world.in_conversation, Why.CONVERSATION_HAS_BEGUN)
    if cause is Cause.FULL_GAUGE:
        return _stale_if(not world.gauge_full, Why.GAUGE_NOT_FULL)
    if cause in _ABOUT_AN_ENEMY:
        foe = world.enemies.get(occasion.subject)
        if foe is None or not is_alive(foe):
            return refuse(Reason.STALE, Why.ENEMY_IS_GONE)
        if cause is Cause.LOW_ENEMY:
            return _stale_if(_is_above(foe, settings.enemy_low_health_fraction), Why.ENEMY_HEALED)
        return _stale_if(cause is Cause.LAST_ENEMY and world.engaged != {foe.key}, Why.NOT_LAST_ENEMY)
    who = actor(world, occasion.subject)
    if who is None:
        return None
    if cause is Cause.LOW_HEALTH:
        return _stale_if(_is_above(who, settings.low_health_fraction), Why.MEMBER_HEALED, who=who.name)
    if cause is Cause.DOWN:
        return _stale_if(not who.down, Why.STANDING_AGAIN, who=who.name)
    if cause is Cause.STANDING:
        return _stale_if(who.down, Why.DOWN_AGAIN, who=who.name)
    if cause is Cause.LEADING:
        return _stale_if(who.key != world.leader, Why.NOT_LEADING, who=who.name)
    return _stale_if(not who.left_behind, Why.CAUGHT_UP, who=who.name)


def _stale_if(has_changed: bool, why: Why, **arguments: str) -> Refusal | None:
    return refuse(Reason.STALE, why, **arguments) if has_changed else None


def _is_above(who: Actor, share: int) -> bool:
    """Health that is not known, as after a revive, counts as full."""
    return (own := health(who)) is None or own > share
