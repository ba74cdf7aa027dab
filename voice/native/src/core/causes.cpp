// Why a request was made, and when that no longer holds. It is then dropped as stale.
#include "core.h"

namespace xeno {

// What each trigger's category rests on, besides its fight.
static Cause cause_of(View key) {
    static constexpr std::pair<View, Cause> CAUSES[] = {
        {"lowhp", Cause::LOW_HEALTH},         {"downed", Cause::DOWN},
        {"revive.given", Cause::STANDING},    {"takecontrol", Cause::LEADING},
        {"gauge.full", Cause::FULL_GAUGE},    {"enemy.last", Cause::LAST_ENEMY},
        {"field.waitup", Cause::BEHIND},      {"enemy.low", Cause::LOW_ENEMY},
        {"foe.lowhp", Cause::LOW_ENEMY},      {"enemy.reinforcement", Cause::ENEMY},
        {"field.enemysighted", Cause::ENEMY}, {"reaction.break", Cause::ENEMY},
        {"reaction.topple", Cause::ENEMY},    {"reaction.daze", Cause::ENEMY},
        {"foe.engage", Cause::ENEMY},         {"foe.art", Cause::ENEMY},
        {"foe.attack", Cause::ENEMY},         {"foe.hurt", Cause::ENEMY},
        {"foe.taunt", Cause::ENEMY},          {"field.idle", Cause::BANTER},
        {"field.travel", Cause::BANTER},      {"field.scenery", Cause::BANTER},
        {"field.exchange", Cause::BANTER}};
    for (const auto& [category, cause] : CAUSES)
        if (category == key) return cause;
    return Cause::NONE;
}

static bool is_about_an_enemy(Cause cause) {
    return cause == Cause::ENEMY || cause == Cause::LOW_ENEMY || cause == Cause::LAST_ENEMY;
}

// The occasion of a request which the game makes itself.
Occasion present(const State& state) { return {state.memory.fights, !in_battle(state)}; }

// The occasion of a trigger's request. `in_fight` also holds in the moment that ends a fight.
Occasion occasion_of(const State& state, const Request& request, bool in_fight) {
    static constexpr View OUTLAST_THEIR_FIGHT[] = {"downed", "revive", "levelup", "field", "foe.defeated"};
    const World& world = state.world;
    const Name key = category_key(request.category);
    Cause cause = cause_of(key);
    Name subject = fold(cause == Cause::STANDING ? request.addressee : request.speaker);
    if (is_about_an_enemy(cause)) {
        subject = request.about;
        if (!world.enemies.count(subject) &&
            !world.departed.count(subject))  // the game has never said that it is there
            cause = Cause::NONE;
    }
    bool ends_with_fight = in_fight;
    for (const View each : OUTLAST_THEIR_FIGHT) ends_with_fight = ends_with_fight && !is_within(key, each);
    return {state.memory.fights, !in_battle(state), ends_with_fight, cause, subject};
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
