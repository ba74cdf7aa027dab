// From something that has happened to the requests that the bank's triggers make of it.
#include "core.h"

namespace xeno {

// How many times running this has happened to its id, this time included.
static Int streak(State& state, const Notice& notice) {
    const Int oldest = state.clock - state.settings().streak_seconds;
    if (state.streaks_swept < oldest) {
        for (auto next = state.streaks.begin(); next != state.streaks.end();)
            next = next->second.last < oldest ? state.streaks.erase(next) : std::next(next);
        state.streaks_swept = state.clock;
    }
    Streak& run = state.streaks[state.names.join({notice.on, "|", fold(notice.id)})];
    run = {run.last >= oldest ? run.count + 1 : 1, state.clock};
    return run.count;
}

static void give(Names& names, Facts& facts, View key, const Given& value) {
    facts[names.join({"event.", key})] = value_of(value);
}

// A field of the game's own that is called `streak` is left as it is.
static Facts event_facts(State& state, const Notice& notice, const Events& events) {
    Facts facts(state.pool);
    give(state.names, facts, "streak", {XV_NUMBER, static_cast<double>(streak(state, notice))});
    for (const Event* event : events)
        for (const auto& [name, value] : fields_of(state.names, *event))
            give(state.names, facts, fact_key(name), value);
    if (notice.id) give(state.names, facts, "id", {XV_WORD, 0, notice.id});
    if (notice.target) give(state.names, facts, "target", {XV_WORD, 0, notice.target});
    return facts;
}

// In the table's order. `events` are those that it was noticed in.
void fire(State& state, const Notice& notice, const Events& events, Requests& out) {
    const List<Trigger>* triggers = get(state.bank->triggers, notice.on);
    if (!triggers || triggers->empty()) return;
    const Facts facts = state.bank->tests_events ? event_facts(state, notice, events) : Facts(state.pool);
    const size_t before = out.size();
    for (const Trigger& trigger : *triggers) {
        const Request* above = out.size() > before ? &out.back() : nullptr;
        if (optional<Request> request = cast(state, trigger, notice, facts, above)) out.push_back(std::move(*request));
    }
}

// For what was noticed in one event, or in none.
void fire(State& state, const Notice& notice, const Event* event, Requests& out) {
    Events events(state.pool);
    if (event && state.bank->tests_events) events.push_back(event);
    fire(state, notice, events, out);
}

// For the triggers whose On is an event's own name. `downed` is noticed instead, since a blow can also do it.
void as_sent(State& state, const Happenings& happened, Requests& out) {
    for (const Event* event : happened.sent) {
        if (event->type == XV_DOWNED) continue;
        const Name& target = event->targets.empty() ? event->target : event->targets[0];
        Notice notice{key_of(*state.bank, *event), spelling(state, event->id), spelling(state, target)};
        notice.art = event->art;
        notice.pos = event->pos;
        const Actor* beaten = event->type == XV_DEFEATED ? filed(state.world.departed, fold(event->id)) : nullptr;
        if (beaten) notice.fallen_table = beaten->table;
        for (const Name& key : {fold(target), fold(event->id)})
            if (!notice.about && (state.world.enemies.count(key) || has(happened.gone, key))) notice.about = key;
        fire(state, notice, event, out);
    }
}

}  // namespace xeno
