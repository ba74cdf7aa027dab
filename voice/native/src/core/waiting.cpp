// Requests that wait for their turn, for as long as their rule's Wait.
#include "core.h"

namespace xeno {

constexpr Int MAX_WAITING = 64;

// Only the latest talk waits.
void wait(State& state, const Request& request, const Rule& rule, Records& out) {
    auto gives_way = [&](const Waiting& other) { return rule.always_answers && other.is_talk; };
    for (const Waiting& other : state.waiting)
        if (gives_way(other)) drop(state, other.request, refuse(state, XV_PRIORITY, "LATER_TALK"), out);
    erase_where(state.waiting, gives_way);
    if (length(state.waiting) >= MAX_WAITING)
        return drop(state, request,
                    refuse(state, XV_BUSY, "TOO_MANY_WAITING", {{"count", whole_text(state.names, MAX_WAITING)}}), out);
    state.waiting.push_back({++state.waits, request.made + rule.wait, request, rule.priority, rule.always_answers});
    sort_stably(state.waiting, [](const Waiting& a, const Waiting& b) { return a.priority > b.priority; });
}

// An answer that is due goes first, so that a conversation is not broken into.
static bool has_its_turn(State& state, const Waiting& entry) {
    const Rule* rule = rule_for(*state.bank, entry.request.category, entry.request.art);
    if (!entry.is_talk && any(state.answers, [&](const Request& answer) { return answer.made <= state.clock; }))
        return false;
    return !rule || !not_its_turn(state, entry.request, *rule);
}

// The answers and the waiting requests whose cause has gone.
void drop_stale(State& state, Records& out) {
    auto is_dropped = [&](const Request& request) {
        const Refusal refusal = lapse(state, request.occasion);
        if (refusal) drop(state, request, refusal, out);
        return bool(refusal);
    };
    erase_where(state.answers, is_dropped);
    erase_where(state.waiting, [&](const Waiting& entry) { return is_dropped(entry.request); });
}

// Judge afresh each request whose turn has come, most urgent first, and drop those whose time is up.
void release_waiting(State& state, Records& out) {
    drop_stale(state, out);
    for (const Waiting& entry : List<Waiting>(state.waiting)) {
        const bool has_turn = has_its_turn(state, entry);
        if (!has_turn && state.clock < entry.until) continue;
        erase_where(state.waiting, [&](const Waiting& other) { return other.number == entry.number; });
        if (has_turn)
            judge(state, entry.request, out);
        else
            drop(state, entry.request, refuse(state, XV_EXPIRED, "WAIT_RAN_OUT"), out);
    }
}

}  // namespace xeno
