// Names what enemies have done and suffered, for the triggers.
#include "core.h"

namespace xeno {

void foe_requests(State& state, const Happenings& happened, Requests& out) {
    const World& world = state.world;
    auto notice = [&](View on, const Actor* foe, const Name& target = {}, const Event* event = nullptr) {
        if (!foe || member_with_key(world, foe->key)) return;
        const optional<Name> fallen_table = foe->down ? optional(foe->table) : std::nullopt;
        fire(state, {state.names(on), foe->name, target, foe->key, event ? event->art : Name(), {}, fallen_table},
             event, out);
    };
    if (happened.engaged_before) {
        for (const Name& key : world.joined) notice("engaged.enemy", filed(world.enemies, key));
    }
    for (const Event* event : happened.deeds) {
        if (event->type == XV_ART) notice("art.enemy", enemy(world, event->id), {}, event);
        if (event->type == XV_SWING) notice("swing.enemy", enemy(world, event->id), {}, event);
    }
    for (const Blow& blow : happened.blows) {
        const Actor* foe = blow.target;
        if (!foe || foe != filed(world.enemies, foe->key) || !lands(blow) || !is_alive(*foe)) continue;
        const Name attacker = spelling(state, blow.hit->id);
        if (crosses(blow, state.settings().enemy_low_health_fraction))
            notice("hit.enemy_low_health", foe, attacker, blow.hit);
        if (hurts(blow)) notice("hit.enemy_hurt", foe, attacker, blow.hit);
    }
    for (const Actor* victim : happened.fallen)
        notice("enemy.downed_someone", feller(state, happened, *victim), victim->name);
    for (const Actor* foe : happened.defeated) notice("defeated.enemy", foe);
}

}  // namespace xeno
