// The line after a win.
#include "core.h"

namespace xeno {

static bool was_close(const State& state) {
    const Actor* first = leader(state.world);
    const bool is_hurt = first && health(*first).value_or(NEVER) < state.settings().close_victory_health_fraction;
    return state.fight.someone_fell || is_hurt || any(state.world.party, [](Actor* who) { return who->down; });
}

// It is judged at the win, and said after a delay.
void schedule_victory(State& state) {
    Fight& fight = state.fight;
    if (fight.victory_due != NEVER || in_battle(state)) return;
    fight.victory_category = state.names(was_close(state) ? "Victory.Close" : "Victory.Clean");
    fight.victory_due = state.clock + state.settings().victory_line_delay;
    fight.someone_fell = false;
}

// The standing members take it in turns, and another of them answers.
XENO_SELDOM void victory_line(State& state, Requests& out) {
    Fight& fight = state.fight;
    const Name& about = fight.mightiest_beaten;
    fight.victory_due = NEVER;
    Actors in_turn = state.world.party;
    const auto last = std::find(in_turn.begin(), in_turn.end(), member_with_key(state.world, fight.last_victor));
    if (last != in_turn.end()) std::rotate(in_turn.begin(), last + 1, in_turn.end());
    erase_where(in_turn, [](Actor* who) { return who->down; });
    if (in_turn.empty()) return;
    const auto able = std::find_if(in_turn.begin(), in_turn.end(), [&](Actor* who) {
        return can_say(state, *who, fight.victory_category, nullptr, about);
    });
    const Actor* victor = able == in_turn.end() ? in_turn[0] : *able;
    fight.last_victor = victor->key;
    erase_where(in_turn, [&](Actor* who) { return who == victor; });
    out.push_back(request_for(state, victor->name, fight.victory_category, {}, about));
    if (const Actor* ally = anyone_of(state, in_turn, "Victory.Reply", victor, about)) {
        out.back().answerer = ally->name;
        out.back().answer_category = state.names("Victory.Reply");
    }
}

}  // namespace xeno
