// What the game's own controls do: facts, saving and loading, conversations, pause, stop and reset.
#include "core.h"

namespace xeno {

void on_facts(State& state, const Event& event) { set_facts(state, fold(event.id), given_facts(event.facts)); }

void on_save(Happenings& happened) { ++happened.saves_due; }

void on_conversation(State& state, Happenings& happened, const Event& event) {
    happened.conversation_began = event.active && (happened.conversation_began || !state.world.in_conversation);
    state.world.in_conversation = event.active;
    happened.moved = true;
}

void on_pause(State& state, const Event& event) { state.paused = event.active; }

void on_stop(State& state, Happenings& happened, const Name& id) {
    if (id) return happened.silenced.push_back(fold(id));
    happened.all_silenced = true;
    state.fight.victory_due = NEVER;
}

// All speech stops, and what has happened so far in this moment asks for none.
static void start_afresh(State& state, Happenings& happened) {
    on_stop(state, happened, {});
    happened.deeds.clear();
    happened.sent.clear();
    state.streaks.clear();
    happened.blows.clear();
    happened.falls.clear();
    happened.fallen.clear();
    happened.defeated.clear();
    happened.engaged_before.reset();
    happened.gauge_before.reset();
    happened.leader_before = state.fight.mightiest_beaten = {};
    happened.won = false;
}

// Nothing that came before it may change the loaded state.
XENO_SELDOM void on_load(State& state, Happenings& happened, const Event& event) {
    answer_saves(state, happened);
    start_afresh(state, happened);
    state.world.departed.clear();
    load(state, event.state);
}

// When the moment is over, or before a load would lose what they ask for.
void answer_saves(const State& state, Happenings& happened) {
    if (!happened.saves_due) return;
    for (const Name saved = save(state); happened.saves_due; --happened.saves_due) happened.saved.push_back(saved);
}

XENO_SELDOM void on_reset(State& state, Happenings& happened) {
    World& world = state.world;
    end_fight(state, happened);
    start_afresh(state, happened);
    happened.fight_ended = state.fight.someone_fell = state.paused = world.in_conversation = world.gauge_full = false;
    world.gauge_bars = 0;
    while (!world.enemies.empty()) forget_enemy(state, world.enemies.begin()->second->key);
    while (!world.npcs.empty()) forget_npc(state, world.npcs.begin()->second->key);
    for (Actor* who : world.party) {
        who->down = false;
        who->hp = who->max_hp;
        who->moved_at = LONG_AGO;
    }
}

}  // namespace xeno
