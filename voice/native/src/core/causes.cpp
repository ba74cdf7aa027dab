// Why a request was made, and when that no longer holds. It is then dropped as stale.
#include "core.h"

namespace xeno {

static bool is_about_an_enemy(Cause cause) {
    return cause == Cause::ENEMY || cause == Cause::LOW_ENEMY || cause == Cause::LAST_ENEMY;
}

// A built-in trigger's request belongs to a fight even in the moment that ends it.
Occasion occasion_of(const State& state, const Request& request, bool fight_ended) {
    if (!request.trigger) return {state.memory.fights, !in_battle(state)};
    const World& world = state.world;
    const Trigger& trigger = *request.trigger;
    Cause cause = trigger.cause;
    Name subject = fold(cause == Cause::STANDING ? request.notice.target : request.notice.id);
    if (is_about_an_enemy(cause)) {
        subject = request.notice.about;
        const bool is_known = world.enemies.count(subject) || world.departed.count(subject);
        if (!is_known) cause = Cause::NONE;
    }
    const bool in_fight = in_battle(state) || (fight_ended && !trigger.row);
    return {state.memory.fights, !in_battle(state), in_fight && !trigger.outlasts_fight, cause, subject};
}

// Its trigger's Condition, as things stand now.
Refusal trigger_fails(State& state, const Request& request, const Actor& speaker) {
    const Condition* condition = request.trigger ? request.trigger->condition : nullptr;
    const Lookup facts{state, request, speaker};
    if (!condition || holds(*condition, facts)) return {};
    return refuse(state, XV_STALE, "TRIGGER_FAILS", {{"cause", why_not(*condition, facts)}});
}

// Health that is not known, as after a revive, counts as full.
static bool is_above(const Actor& who, Int share) { return health(who).value_or(NEVER) > share; }

static Refusal what_has_changed(const State& state, const Occasion& occasion) {
    const World& world = state.world;
    const Settings& settings = state.settings();
    const Cause cause = occasion.cause;
    auto stale_if = [&](bool has_changed, View why, Arguments arguments = {}) {
        return has_changed ? refuse(state, XV_STALE, why, arguments) : Refusal();
    };
    if (cause == Cause::BANTER) return stale_if(world.in_conversation, "CONVERSATION_HAS_BEGUN");
    if (cause == Cause::FULL_GAUGE) return stale_if(!world.gauge_full, "GAUGE_NOT_FULL");
    if (is_about_an_enemy(cause)) {
        const Actor* foe = filed(world.enemies, occasion.subject);
        if (!foe || !is_alive(*foe)) return refuse(state, XV_STALE, "ENEMY_IS_GONE");
        if (cause == Cause::LOW_ENEMY)
            return stale_if(is_above(*foe, settings.enemy_low_health_fraction), "ENEMY_HEALED");
        const bool is_last = world.engaged.size() == 1 && world.engaged.count(foe->key);
        return stale_if(cause == Cause::LAST_ENEMY && !is_last, "NOT_LAST_ENEMY");
    }
    const Actor* who = actor(world, occasion.subject);
    if (!who) return {};
    if (cause == Cause::LOW_HEALTH)
        return stale_if(is_above(*who, settings.low_health_fraction), "MEMBER_HEALED", {{"who", who->name}});
    if (cause == Cause::DOWN) return stale_if(!who->down, "STANDING_AGAIN", {{"who", who->name}});
    if (cause == Cause::STANDING) return stale_if(who->down, "DOWN_AGAIN", {{"who", who->name}});
    if (cause == Cause::LEADING) return stale_if(who->key != world.leader, "NOT_LEADING", {{"who", who->name}});
    return stale_if(!who->left_behind, "CAUGHT_UP", {{"who", who->name}});
}

Refusal lapse(const State& state, const Occasion& occasion) {
    const bool is_another_fight = occasion.fight != state.memory.fights;
    if (occasion.ends_with_fight && (is_another_fight || !in_battle(state)))
        return refuse(state, XV_STALE, "FIGHT_IS_OVER");
    if (occasion.in_field && is_another_fight) return refuse(state, XV_STALE, "FIGHT_HAS_BEGUN");
    return occasion.cause == Cause::NONE ? Refusal() : what_has_changed(state, occasion);
}

}  // namespace xeno
