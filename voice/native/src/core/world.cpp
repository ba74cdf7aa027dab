// Questions about who is there, and where.
#include <tuple>

#include "core.h"

namespace xeno {

Actor* filed(const Map<Actor*>& actors, const Name& key) {
    Actor* const* found = get(actors, key);
    return found ? *found : nullptr;
}

Actor* member_with_key(const World& world, const Name& key) {
    for (Actor* who : world.party)
        if (who->key == key) return who;
    return nullptr;
}

Actor* actor(const World& world, const Name& name) {
    const Name key = fold(name);
    Actor* who = member_with_key(world, key);
    if (!who) who = filed(world.enemies, key);
    return who ? who : filed(world.npcs, key);
}

// Also an enemy that has just gone, who may still cry out, and a voice with no actor.
Actor* speaker_named(const World& world, const Name& name) {
    Actor* who = actor(world, name);
    if (!who) who = filed(world.departed, fold(name));
    return who ? who : filed(world.voices, fold(name));
}

// On a channel that is not positional, a table needs no actor to speak for it.
Actor* voice_alone(State& state, const Name& name, const Name& category, const Name& art) {
    const Name key = fold(name);
    const Table* table = get(state.bank->tables, key);
    if (!table || is_positional(*state.bank, category, art)) return nullptr;
    Actor*& voice = state.world.voices[key];
    if (!voice) voice = new_actor(state.world, table->name, key);
    return voice;
}

Actor* speaker_of(State& state, const Request& request) {
    Actor* present = (request.said_while_down ? speaker_named : actor)(state.world, request.speaker);
    return present ? present : voice_alone(state, request.speaker, request.category, request.art);
}

// A member or a bystander: those who go down, where an enemy is defeated.
Actor* friend_named(const World& world, const Name& name) {
    Actor* who = member(world, name);
    return who ? who : filed(world.npcs, fold(name));
}

Actors everyone(const World& world) {
    Actors all = world.party;
    for (const auto& npc : world.npcs) all.push_back(npc.second);
    for (const auto& foe : world.enemies) all.push_back(foe.second);
    std::sort(all.begin() + static_cast<std::ptrdiff_t>(world.party.size()), all.end(),
              [](Actor* a, Actor* b) { return a->key < b->key; });
    return all;
}

Actors standing(const World& world) {
    Actors all = world.party;
    erase_where(all, [](Actor* who) { return who->down; });
    return all;
}

// Who goes first in a tie: the leader, then the party in its order, then anyone else by name.
std::pair<Int, Name> precedence(const World& world, const Name& name) {
    const Name key = fold(name);
    const auto found =
        std::find_if(world.party.begin(), world.party.end(), [&](Actor* who) { return who->key == key; });
    return {key == world.leader ? -1 : found - world.party.begin(), key};
}

// The name as the project spells it, or else as the game first did.
Name spelling(const State& state, const Name& name) {
    if (!name) return {};
    if (const Table* table = get(state.bank->tables, fold(name))) return table->name;
    const Actor* known = actor(state.world, name);
    return known ? known->name : name;
}

optional<Int> health(const Actor& who) {
    if (!who.hp || !who.max_hp) return {};
    return millionths(std::clamp(*who.hp / *who.max_hp, -1e6, 1e6));
}

// Someone whose position was never given stands with the leader.
Position place(const World& world, const Actor* who) {
    if (!who || !who->pos) who = leader(world);
    return who && who->pos ? *who->pos : Position{};
}

Int apart(const World& world, const Actor& one, const Actor& other) {
    return distance(place(world, &one), place(world, &other));
}

Ear ear(const World& world) { return world.listener ? *world.listener : Ear{place(world, nullptr), 0}; }

bool can_be_heard(const State& state, const Actor& who) {
    return !who.pos || is_near(*who.pos, ear(state.world).pos, state.settings().hearing_distance);
}

// Of the living. One with no position is furthest, and of two as near, the one that is fighting counts.
Actor* nearest_enemy(const World& world, const Actor& who) {
    const Position here = place(world, &who);
    Actor* nearest = nullptr;
    std::tuple<bool, Int, bool> least;
    for (const auto& [key, foe] : world.enemies) {
        const bool has_place = nearest && nearest->pos;
        if (has_place && !(foe->pos && is_near(*foe->pos, here, std::get<1>(least) + 1))) continue;  // most of a crowd
        const std::tuple<bool, Int, bool> remoteness{!foe->pos, distance(foe->pos.value_or(here), here),
                                                     !world.engaged.count(key)};
        if (is_alive(*foe) && (!nearest || remoteness < least)) {
            nearest = foe;
            least = remoteness;
        }
    }
    return nearest;
}

}  // namespace xeno
