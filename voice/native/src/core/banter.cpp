// Names what happens out of battle: the banter timer, enemies sighted, and companions left behind.
#include "core.h"

namespace xeno {

Int banter_due(const State& state) {
    constexpr Int SHORTEST_INTERVAL = ONE / 10;
    const Int interval = state.settings().field_banter_interval;
    return state.banter_since && interval ? *state.banter_since + std::max(interval, SHORTEST_INTERVAL) : NEVER;
}

// Some of the time, one member opens to another who is near.
static bool exchange(State& state, Requests& out) {
    if (!roll(state.speaker_dice, state.settings().field_exchange_chance)) return false;
    const Actors party = standing(state.world);
    List<std::pair<Actor*, Actor*>> pairs(state.pool);
    const Name on = state.names("banter.exchange");
    const List<Trigger>* triggers = get(state.bank->triggers, on);
    if (!triggers) return false;
    for (Actor* opener : party) {
        for (Actor* ally : party) {
            if (opener != ally && apart(state.world, *opener, *ally) <= state.settings().exchange_max_distance &&
                any(*triggers, [&](const Trigger& own) { return can_say(state, *opener, own.category, ally); }))
                pairs.emplace_back(opener, ally);
        }
    }
    if (pairs.empty()) return false;
    const auto [opener, ally] = pick(state.speaker_dice, pairs);
    const size_t before = out.size();
    fire(state, {on, opener->name, ally->name}, nullptr, out);
    return out.size() > before;
}

// Travel while the leader moves, and otherwise scenery or idle.
static void remark(State& state, const Actor& first, Requests& out) {
    View on = "banter.travel";
    if (!is_moving(first, state.clock))
        on = roll(state.speaker_dice, state.settings().field_scenery_chance) ? "banter.scenery" : "banter.idle";
    fire(state, {state.names(on)}, nullptr, out);
}

// One tick of the timer. Never during a conversation.
XENO_SELDOM void banter(State& state, Requests& out) {
    state.banter_since = state.clock;
    const Actor* first = leader(state.world);
    if (state.world.in_conversation) return;
    fire(state, {state.names("banter")}, nullptr, out);
    if (first && !xeno::exchange(state, out)) remark(state, *first, out);
}

// Once for each enemy that comes near the leader before it fights.
static void enemy_sighted(State& state, const Actor& first, Requests& out) {
    World& world = state.world;
    const Position here = place(world, &first);
    const Actor* nearest = nullptr;
    for (auto next = world.unsighted.begin(); next != world.unsighted.end();) {
        const Actor* foe = filed(world.enemies, *next++);
        if (!foe->pos || !is_near(*foe->pos, here, state.settings().enemy_sighted_radius)) continue;
        world.unsighted.erase(foe->key);
        if (!nearest || apart(world, *foe, first) < apart(world, *nearest, first)) nearest = foe;
    }
    if (nearest) fire(state, {state.names("enemy.sighted"), {}, nearest->name, nearest->key}, nullptr, out);
}

// Each time that a companion falls far behind a moving leader. Far ahead is not behind.
static void wait_up(State& state, const Actor& first, Requests& out) {
    const Position here = place(state.world, &first);
    for (Actor* who : state.world.party) {
        if (!who->pos || is_near(*who->pos, here, state.settings().wait_up_distance)) {
            who->left_behind = false;
        } else if (!who->left_behind && !who->down && first.came_from && is_moving(first, state.clock)) {
            auto ahead = [&](size_t axis) {
                return times(here[axis] - (*first.came_from)[axis], (*who->pos)[axis] - here[axis]);
            };
            if (ahead(0) + ahead(1) > 0) continue;
            who->left_behind = true;
            fire(state, {state.names("move.left_behind"), who->name}, nullptr, out);
        }
    }
}

// After someone has moved.
void look_around(State& state, Requests& out) {
    const Actor* first = leader(state.world);
    if (in_battle(state) || state.world.in_conversation || !first) return;
    enemy_sighted(state, *first, out);
    wait_up(state, *first, out);
}

}  // namespace xeno
