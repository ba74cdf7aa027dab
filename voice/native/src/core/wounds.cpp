// What blows, health, falls and revives do to the world.
#include "core.h"

namespace xeno {

static void fall(State& state, Happenings& happened, Actor& who) {
    if (who.down) return;
    who.down = true;
    state.fight.someone_fell |= has(state.world.party, &who);
    who.hp = 0.0;
    happened.silenced.push_back(who.key);
    if (!has(happened.fallen, &who)) happened.fallen.push_back(&who);
}

void on_hit(State& state, Happenings& happened, const Event& hit) {
    Actor* target = actor(state.world, hit.target);
    if (!target) return happened.blows.push_back({&hit, nullptr, {}, {}});
    if (!target->hp && hit.hp && hit.damage) target->hp = *hit.hp + *hit.damage;
    const optional<Int> before = health(*target);
    if (hit.hp)
        target->hp = target->down ? 0.0 : *hit.hp;
    else if (target->hp && hit.damage.value_or(0) != 0 && hit.roll.view() != "miss")
        target->hp = std::max(0.0, *target->hp - *hit.damage);
    happened.blows.push_back({&hit, target, before, health(*target)});
    if (hit.hp && *hit.hp <= 0 && friend_named(state.world, hit.target)) fall(state, happened, *target);
}

void on_health(State& state, Happenings& happened, const Event& event) {
    Actor* who = actor(state.world, event.id);
    if (!who) return;
    who->hp = event.hp;
    if (*event.hp > 0) {
        who->down = false;
    } else if (friend_named(state.world, event.id)) {
        happened.falls.emplace_back(who, &event);
        fall(state, happened, *who);
    }
}

void on_downed(State& state, Happenings& happened, const Event& event) {
    Actor* who = friend_named(state.world, event.id);
    if (!who) return happened.deeds.push_back(&event);
    happened.falls.emplace_back(who, &event);
    fall(state, happened, *who);
}

void on_revive(State& state, Happenings& happened, const Event& event) {
    if (Actor* target = friend_named(state.world, event.target); target && target->down) {
        target->down = false;
        if (target->hp == 0.0) target->hp.reset();
    }
    happened.deeds.push_back(&event);
}

}  // namespace xeno
