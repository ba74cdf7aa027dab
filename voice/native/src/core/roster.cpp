// Actors coming and going, and what is forgotten with them.
#include "core.h"

namespace xeno {

constexpr size_t MAX_ENEMIES = 10'000;  // past this the oldest is forgotten

static Name oldest(const Map<Actor*>& actors) {
    return std::min_element(actors.begin(), actors.end(),
                            [](const auto& a, const auto& b) { return a.second->arrival < b.second->arrival; })
        ->first;
}

// An enemy's facts and cooldowns go with it, since its id may be used again.
static void forget_own(State& state, const Name& key) {
    if (member_with_key(state.world, key)) return;
    state.memory.own_facts.erase(key);
    state.memory.speaker_began.erase(key);
}

Actor* new_actor(World& world, const Name& name, const Name& key) {
    Actor& who = world.actors.emplace_back();
    who.name = name;
    who.key = who.table = key;
    return &who;
}

// Until the game names a party, it is the whole cast, less enemies and bystanders.
XENO_SELDOM void seat_default_party(State& state) {
    World& world = state.world;
    if (world.party_is_named) return;
    Actors party(state.pool);
    for (const Name& key : state.bank->party) {
        if (world.outsiders.count(key)) continue;
        Actor* known = member_with_key(world, key);
        party.push_back(known ? known : new_actor(world, get(state.bank->tables, key)->name, key));
    }
    world.party.swap(party);
    if (!leader(world)) world.leader = world.party.empty() ? Name() : world.party[0]->key;
}

Actor* add_enemy(State& state, const Name& name) {
    World& world = state.world;
    const Name key = fold(name);
    if (world.enemies.size() >= MAX_ENEMIES) forget_enemy(state, oldest(world.enemies));
    if (world.departed.erase(key)) forget_own(state, key);
    Actor* added = filed(world.npcs, key);
    if (!added) added = new_actor(world, spelling(state, name), key);
    world.npcs.erase(key);
    added->down = false;  // a bystander who joins the enemy
    world.unsighted.insert(key);
    added->arrival = ++world.arrivals;
    return world.enemies[key] = added;
}

Actor& enemy_or_new(State& state, const Name& name) {
    Actor* known = enemy(state.world, name);
    return known ? *known : *add_enemy(state, name);
}

Actor* add_npc(State& state, const Name& name) {
    World& world = state.world;
    if (world.npcs.size() >= MAX_ENEMIES) forget_npc(state, oldest(world.npcs));
    Actor* added = new_actor(world, spelling(state, name), fold(name));
    added->arrival = ++world.arrivals;
    return world.npcs[added->key] = added;
}

// Who joins and leaves is noted from here on, so that no event has to copy or walk a large fight.
Int count_engaged(World& world) {
    world.joined.clear();
    world.left.clear();
    return length(world.engaged);
}

void engage(World& world, const Name& key) {
    if (world.engaged.insert(key).second && !world.left.erase(key)) world.joined.insert(key);
}

void disengage(World& world, const Name& key) {
    if (world.engaged.erase(key) && !world.joined.erase(key)) world.left.insert(key);
}

Actor* take_off_field(State& state, const Name& key) {
    Actor* foe = filed(state.world.enemies, key);
    disengage(state.world, key);
    state.world.unsighted.erase(key);
    state.world.enemies.erase(key);
    return foe;
}

void forget_enemy(State& state, const Name& key) {
    take_off_field(state, key);
    forget_own(state, key);
}

// A bystander's facts stay, for when they are met again.
void forget_npc(State& state, const Name& key) {
    state.world.npcs.erase(key);
    state.memory.speaker_began.erase(key);
}

// Those that no line is by or about any more.
void forget_departed(State& state) {
    Map<Actor*>& departed = state.world.departed;
    for (auto next = departed.begin(); next != departed.end();) {
        const Name key = (next++)->first;
        auto is_about_it = [&](const Request& request) { return request.about == key; };
        if (key == state.fight.mightiest_beaten || any_open_request(state, is_about_it)) continue;
        departed.erase(key);
        if (!state.world.npcs.count(key)) forget_own(state, key);
    }
}

// Between moments, and only when there are enough to be worth the search.
void free_forgotten(World& world) {
    if (world.actors.size() < 16 + 2 * (world.party.size() + world.enemies.size() + world.npcs.size() +
                                        world.departed.size() + world.voices.size()))
        return;
    for (auto next = world.actors.begin(); next != world.actors.end();) {
        Actor* who = &*next;
        const bool is_known = has(world.party, who) || filed(world.enemies, who->key) == who ||
                              filed(world.npcs, who->key) == who || filed(world.departed, who->key) == who ||
                              filed(world.voices, who->key) == who;
        next = is_known ? std::next(next) : world.actors.erase(next);
    }
}

}  // namespace xeno
