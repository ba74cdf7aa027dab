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
    fight.victory = state.names(was_close(state) ? "won.close" : "won.clean");
    fight.victory_due = state.clock + state.settings().victory_line_delay;
    fight.someone_fell = false;
}

// The member who speaks of it is answered by another.
XENO_SELDOM void victory_line(State& state, Requests& out) {
    const Name& about = state.fight.mightiest_beaten;
    state.fight.victory_due = NEVER;
    const Actors in_turn = standing_in_turn(state);
    fire(state, {state.fight.victory, {}, {}, about}, nullptr, out);
    for (Request& request : out) {
        const Actor* victor = is_within(request.category, "victory") ? member(state.world, request.speaker) : nullptr;
        if (!victor) continue;
        Actors others = in_turn;
        erase_where(others, [&](Actor* who) { return who == victor; });
        if (const Actor* ally = anyone_of(state, others, "Victory.Reply", victor, about)) {
            request.answerer = ally->name;
            request.answer_category = state.names("Victory.Reply");
        }
    }
}

}  // namespace xeno
