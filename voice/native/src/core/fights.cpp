// What the events of a fight's course do to the world: its start, its enemies, its gauge and its end.
#include <tuple>

#include "core.h"

namespace xeno {

static void begin_fight(State& state) {
    Fight& fight = state.fight;
    if (in_battle(state)) return;
    fight.began = state.clock;
    fight.start_was_called = false;
    fight.victory_due = NEVER;
    fight.mightiest_beaten = {};
    state.banter_since.reset();
    ++state.memory.fights;
}

void end_fight(State& state, Happenings& happened) {
    World& world = state.world;
    Fight& fight = state.fight;
    if (fight.began) fight.lasted = state.clock - *fight.began;
    happened.fight_ended |= in_battle(state);
    fight.began.reset();
    state.banter_since = state.clock;
    while (!world.engaged.empty()) disengage(world, Name(*world.engaged.begin()));
}

void note_ranks(State& state, Happenings& happened) {
    if (!happened.engaged_before) happened.engaged_before = count_engaged(state.world);
}

void on_draw(State& state, Happenings& happened, const Event& event) {
    begin_fight(state);
    happened.deeds.push_back(&event);
}

void on_engaged(State& state, Happenings& happened, const Event& event) {
    begin_fight(state);
    note_ranks(state, happened);
    const Actor& foe = enemy_or_new(state, event.id);
    engage(state.world, foe.key);
    state.world.unsighted.erase(foe.key);
}

void on_disengaged(State& state, Happenings& happened, const Event& event) {
    if (const Actor* foe = enemy(state.world, event.id)) {
        note_ranks(state, happened);
        disengage(state.world, foe->key);
        happened.enemy_left = true;
    }
}

static Actor* depart(State& state, Happenings& happened, const Name& name) {
    World& world = state.world;
    const Name key = fold(name);
    if (world.npcs.count(key)) {
        forget_npc(state, key);
        happened.silenced.push_back(key);
    }
    if (!world.enemies.count(key)) return nullptr;
    note_ranks(state, happened);
    Actor* foe = world.departed[key] = take_off_field(state, key);
    foe->down = true;
    happened.gone.push_back(key);
    happened.silenced.push_back(key);
    return foe;
}

void on_defeated(State& state, Happenings& happened, const Event& event) {
    Actor* foe = depart(state, happened, event.id);
    if (!foe) return;
    happened.defeated.push_back(foe);
    auto might = [](const Actor* who) {
        return std::make_tuple(who->max_hp.value_or(0), who->level.value_or(0), who->key.view());
    };
    const Actor* rival = filed(state.world.departed, state.fight.mightiest_beaten);
    state.fight.mightiest_beaten = (rival && might(foe) < might(rival) ? rival : foe)->key;
}

void on_removed(State& state, Happenings& happened, const Event& event) {
    World& world = state.world;
    if (const Actor* foe = enemy(world, event.id))
        happened.enemy_left |= world.engaged.count(foe->key) || world.enemies.size() == 1;
    depart(state, happened, event.id);
}

void on_won(State& state, Happenings& happened) {
    end_fight(state, happened);
    if (!happened.won) count(state, "wins");
    happened.won = true;
}

void on_wiped(State& state, Happenings& happened) {
    end_fight(state, happened);
    if (!happened.wiped) count(state, "wipes");
    happened.wiped = true;
}

void on_gauge(State& state, Happenings& happened, const Event& event) {
    World& world = state.world;
    if (!happened.gauge_before) happened.gauge_before.emplace(world.gauge_bars, world.gauge_full);
    world.gauge_bars = *event.bars;
    world.gauge_full = event.full;
}

}  // namespace xeno
