// Requests that wait for their turn, for as long as their rule's Wait.
#include "core.h"

namespace xeno {

constexpr Int MAX_WAITING = 64;

// Gives those that are turned away. Only the latest talk waits.
Turned join(State& state, const Waiting& entry) {
    auto gives_way = [&](const Waiting& other) { return entry.is_talk && other.is_talk; };
    Turned turned(state.pool);
    for (const Waiting& other : state.waiting)
        if (gives_way(other)) turned.emplace_back(other, refuse(state, XV_PRIORITY, "LATER_TALK"));
    erase_where(state.waiting, gives_way);
    if (length(state.waiting) >= MAX_WAITING) {
        turned.emplace_back(
            entry, refuse(state, XV_BUSY, "TOO_MANY_WAITING", {{"count", whole_text(state.names, MAX_WAITING)}}));
        return turned;
    }
    state.waiting.push_back(entry);
    sort_stably(state.waiting, [](const Waiting& a, const Waiting& b) { return a.priority > b.priority; });
    return turned;
}

// An answer that is due goes first, so that a conversation is not broken into.
bool has_its_turn(State& state, const Waiting& entry) {
    const Rule* rule = rule_for(*state.bank, entry.request.category, entry.request.art);
    if (!entry.is_talk && any(state.answers, [&](const Request& answer) { return answer.made <= state.clock; }))
        return false;
    return !rule || !not_its_turn(state, entry.request, *rule);
}

}  // namespace xeno
