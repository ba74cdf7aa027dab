// What enemies ask for. One whose kind has no table asks for nothing.
#include "core.h"

namespace xeno {

void foe_requests(State& state, const Happenings& happened, Requests& out) {
    const World& world = state.world;
    auto ask = [&](const Actor* foe, View category, const Name& art = {}, const Name& to = {}) {
        if (!foe || !state.bank->tables.count(foe->table) || member_with_key(world, foe->key)) return false;
        out.push_back(request_for(state, foe->name, category, to, foe->key));
        out.back().art = art;
        return true;
    };
    if (happened.engaged_before) {
        for (const Name& key : world.joined) ask(filed(world.enemies, key), "Foe.Engage");
    }
    for (const Event* event : happened.deeds) {
        if (event->type == XV_ART) ask(enemy(world, event->id), "Foe.Art", event->art);
        if (event->type == XV_SWING) ask(enemy(world, event->id), "Foe.Attack");
    }
    for (const Blow& blow : happened.blows) {
        const Actor* foe = blow.target;
        if (!foe || world.npcs.count(foe->key) || !lands(blow) || foe->down || !is_alive(*foe)) continue;
        if (crosses(blow, state.settings().enemy_low_health_fraction)) ask(foe, "Foe.LowHP");
        if (hurts(blow)) ask(foe, "Foe.Hurt");
    }
    for (const Actor* victim : happened.fallen) ask(feller(state, happened, *victim), "Foe.Taunt", {}, victim->name);
    for (const Actor* foe : happened.defeated)
        if (ask(foe, "Foe.Defeated")) out.back().said_while_down = true;
}

}  // namespace xeno
