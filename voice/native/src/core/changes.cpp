// Applies a moment's events to the world. It asks for no line, and only notes what happened for the triggers.
#include "core.h"

namespace xeno {

static void change_world(State& state, Happenings& happened, const Event& event) {
    switch (event.type) {
        case XV_PARTY:
            return on_party(state, happened, event);
        case XV_ENEMY:
            return on_enemy(state, happened, event);
        case XV_NPC:
            return on_npc(state, happened, event);
        case XV_MOVE:
            return on_move(state, happened, event);
        case XV_LISTENER:
            return on_listener(state, event);
        case XV_LEADER:
            return on_leader(state, happened, event);
        case XV_LEVEL_UP:
            return on_level_up(state, happened, event);
        case XV_HIT:
            return on_hit(state, happened, event);
        case XV_HEALTH:
            return on_health(state, happened, event);
        case XV_DOWNED:
            return on_downed(state, happened, event);
        case XV_REVIVE:
            return on_revive(state, happened, event);
        case XV_DRAW:
            return on_draw(state, happened, event);
        case XV_ENGAGED:
            return on_engaged(state, happened, event);
        case XV_DISENGAGED:
            return on_disengaged(state, happened, event);
        case XV_DEFEATED:
            return on_defeated(state, happened, event);
        case XV_REMOVED:
            return on_removed(state, happened, event);
        case XV_WON:
            return on_won(state, happened);
        case XV_WIPED:
            return on_wiped(state, happened);
        case XV_GAUGE:
            return on_gauge(state, happened, event);
        case XV_FACTS:
            return on_facts(state, event);
        case XV_SAVE:
            return on_save(happened);
        case XV_LOAD:
            return on_load(state, happened, event);
        case XV_CONVERSATION:
            return on_conversation(state, happened, event);
        case XV_PAUSE:
            return on_pause(state, event);
        case XV_STOP:
            return on_stop(state, happened, event.id);
        case XV_RESET:
            return on_reset(state, happened);
        case XV_OWN:  // it is only for the triggers
            return;
        default:
            return happened.deeds.push_back(&event);
    }
}

static void change(State& state, Happenings& happened, const Event& event) {
    change_world(state, happened, event);
    const Bank& bank = *state.bank;
    if (bank.has_own_triggers && bank.triggers.count(key_of(bank, event))) happened.sent.push_back(&event);
}

void apply(State& state, const List<Event>& events, Happenings& happened) {
    Events stretch(state.pool);
    auto next = events.begin();
    if (is_ordered(events))
        while (next != events.end()) change(state, happened, *next++);
    for (; next != events.end(); stretch.clear()) {
        stretch.reserve(events.size());
        for (; next != events.end() && !is_divider(*next); ++next) stretch.push_back(&*next);
        put_in_order(state, stretch);
        if (next != events.end()) stretch.push_back(&*next++);
        for (const Event* event : stretch) change(state, happened, *event);
    }
    if (happened.enemy_left && in_battle(state) && state.world.engaged.empty()) end_fight(state, happened);
}

}  // namespace xeno
