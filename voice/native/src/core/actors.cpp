// What the events about who is there, and where, do to the world.
#include "core.h"

namespace xeno {

// Take what the entry gives, and keep the rest. Someone unhurt stays unhurt when their maximum changes.
static void describe(Actor& who, const Description& entry) {
    if (entry.max_hp.value_or(0) > 0) {
        if (!who.hp || who.hp == who.max_hp) who.hp = entry.max_hp;
        who.max_hp = entry.max_hp;
    }
    if (entry.level) who.level = entry.level;
    if (entry.pos) who.pos = entry.pos;
    if (entry.kind) who.table = fold(entry.kind);
}

// A table that an enemy or a bystander speaks from is not a party member's.
static void introduce(State& state, Happenings& happened, Actor& who, const Event& event) {
    describe(who, event);
    happened.moved = true;
    set_facts(state, who.key, given_facts(event.facts));
    if (has(state.bank->party, who.table) && state.world.outsiders.insert(who.table).second) seat_default_party(state);
}

XENO_SELDOM void on_party(State& state, Happenings& happened, const Event& event) {
    World& world = state.world;
    Actors party(state.pool);
    for (const Description& entry : event.members) {
        Actor* who = member(world, entry.id);
        if (!who) who = new_actor(world, spelling(state, entry.id), fold(entry.id));
        describe(*who, entry);
        const auto twin =
            std::find_if(party.begin(), party.end(), [&](Actor* other) { return other->key == who->key; });
        if (twin == party.end())
            party.push_back(who);
        else
            *twin = who;
    }
    for (Actor* who : world.party)
        if (!has(party, who)) happened.silenced.push_back(who->key);
    world.party.swap(party);
    world.leader = member(world, event.leader) ? fold(event.leader) : world.party[0]->key;
    world.party_is_named = happened.moved = true;
}

void on_enemy(State& state, Happenings& happened, const Event& event) {
    const Actor* known = enemy(state.world, event.id);
    if (known && !is_alive(*known)) forget_enemy(state, known->key);  // a dead enemy's id is being used again
    introduce(state, happened, enemy_or_new(state, event.id), event);
}

XENO_SELDOM void on_npc(State& state, Happenings& happened, const Event& event) {
    const Name key = fold(event.id);
    if (state.world.enemies.count(key)) {  // it has stopped fighting for good
        note_ranks(state, happened);
        take_off_field(state, key);
    }
    Actor* known = filed(state.world.npcs, key);
    introduce(state, happened, known ? *known : *add_npc(state, event.id), event);
}

void on_move(State& state, Happenings& happened, const Event& event) {
    Actor* who = actor(state.world, event.id);
    if (!who || who->pos == event.pos) return;
    who->came_from = who->pos.value_or(Position{});
    who->pos = event.pos;
    who->moved_at = state.clock;
    happened.moved = true;
}

void on_listener(State& state, const Event& event) { state.world.listener = Ear{*event.pos, *event.yaw}; }

void on_leader(State& state, Happenings& happened, const Event& event) {
    World& world = state.world;
    if (!member(world, event.id)) return happened.deeds.push_back(&event);
    if (fold(event.id) == world.leader) return;
    if (!happened.leader_before) happened.leader_before = world.leader;
    world.leader = fold(event.id);
    happened.moved = true;
}

void on_level_up(State& state, Happenings& happened, const Event& event) {
    if (Actor* who = actor(state.world, event.id)) who->level = event.level;
    happened.deeds.push_back(&event);
}

}  // namespace xeno
