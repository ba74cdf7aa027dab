// Which rows fit a request, and who is asked when any of several could be.
#include "core.h"

namespace xeno {

constexpr size_t MOST_EXPLAINED = 5;  // rows

static const Name& table_key(const Lookup& facts) { return get(facts.state.bank->tables, facts.speaker.table)->key; }

static const LineMemory& memory_of(const Lookup& facts, const Line& line) {
    const LineMemory* memory = get(facts.state.memory.lines, table_key(facts), line.key);
    return memory ? *memory : facts.state.never_said;
}

// Once its conversation has ended; and while that goes on, so that nobody begins it a second time.
static bool is_spent(const Lookup& facts, const Line& line) {
    const LineMemory& memory = memory_of(facts, line);
    if (any(facts.state.playing,
            [&](const Playing& playing) { return playing.table == table_key(facts) && playing.line->key == line.key; }))
        return true;
    const std::pair<Name, Name> row(facts.speaker.table, line.key);
    if (any_open_request(facts.state, [&](const Request& request) { return has(request.said_so_far, row); }))
        return true;
    return line.story->once == Story::EVER ? memory.said_in_fight >= 0
                                           : memory.said_in_fight == facts.state.memory.fights;
}

static Int cooldown_left(const Lookup& facts, const Line& line) {
    return memory_of(facts, line).began + line.story->cooldown - facts.state.clock;
}

static Name absentee_for(const Lookup& facts, const Line& line) {
    return absentee(facts.state, facts.speaker, facts.request.spoken_to(), line);
}

static xv_reason held_back_by(const Lookup& facts, const Line& line) {
    if (const Story* story = line.story) {
        if (story->condition && !holds(*story->condition, facts)) return XV_CONDITION;
        if (story->once != Story::ALWAYS && is_spent(facts, line)) return XV_SPENT;
        if (story->cooldown && !facts.request.is_repeat && cooldown_left(facts, line) > 0) return XV_LINE_COOLDOWN;
    }
    return line.reply && absentee_for(facts, line) ? XV_CONDITION : XV_NO_REASON;
}

static void keep_best_dubbed(Lines& lines) {
    Int nearest = NEVER;
    for (const Line* line : lines) nearest = std::min(nearest, line->fallback);
    erase_where(lines, [&](const Line* line) { return line->fallback != nearest; });
}

// Gives `is_enough` the rows of the category, then of its parent, and so on up. A chain of replies uses no row twice.
template <class Visit>
static void each_fitting(const State& state, const Request& request, const Actor& speaker, Visit is_enough) {
    if (request.line) {
        const Table* table = get(state.bank->tables, speaker.table);
        if (const Line* line = table ? get(table->lines, request.line) : nullptr) is_enough(Lines(1, line, state.pool));
        return;
    }
    const Actor* other = request.addressee ? actor(state.world, request.addressee) : nullptr;
    for (Name key = category_key(request.category); key; key = parent_of(key)) {
        Lines lines =
            fitting(state, speaker, key, art_key(request.art), fold(request.addressee), other ? other->table : Name());
        for (const auto& said : request.said_so_far) {
            if (said.first == speaker.table)
                erase_where(lines, [&](const Line* line) { return line->key == said.second; });
        }
        if (is_enough(std::move(lines))) return;
    }
}

// The most specific of the rows that may be said. A row in the chosen language comes before all others.
Choice choose(State& state, const Request& request, const Actor& speaker) {
    Choice choice{{state, request, speaker}, Lines(state.pool), decltype(Choice::held_back)(state.pool)};
    each_fitting(state, request, speaker, [&](Lines allowed) {
        erase_where(allowed, [&](const Line* line) {
            const xv_reason reason = held_back_by(choice.facts, *line);
            if (reason != XV_NO_REASON) choice.held_back.emplace_back(line, reason);
            return reason != XV_NO_REASON;
        });
        keep_best_dubbed(allowed);
        if (allowed.empty()) return false;
        if (choice.lines.empty() || allowed[0]->fallback < choice.lines[0]->fallback) choice.lines.swap(allowed);
        return !choice.lines[0]->fallback;
    });
    if (request.forced && choice.lines.empty()) {  // an audition plays what there is
        each_fitting(state, request, speaker, [&](Lines lines) {
            choice.lines.swap(lines);
            return !choice.lines.empty();
        });
        keep_best_dubbed(choice.lines);
        choice.held_back.clear();
    }
    keep_most_specific(choice.lines);
    static_assert(XV_LINE_COOLDOWN > XV_SPENT && XV_SPENT > XV_CONDITION, "the nearest to being said is the greatest");
    sort_stably(choice.held_back, [](const auto& a, const auto& b) { return a.second > b.second; });
    return choice;
}

static Name why_held(const Lookup& facts, const Line& line, xv_reason reason) {
    const State& state = facts.state;
    if (reason == XV_SPENT)
        return message(state, line.story->once == Story::FIGHT ? "SAID_ONCE_A_FIGHT" : "SAID_ONCE_EVER");
    if (reason == XV_LINE_COOLDOWN)
        return message(state, "ROW_COOLS_DOWN", {{"seconds", as_text(state.names, cooldown_left(facts, line), 1)}});
    if (line.story && line.story->condition && !holds(*line.story->condition, facts))
        return why_not(*line.story->condition, facts);
    return message(state, "ANSWERER_IS_ABSENT", {{"answerer", absentee_for(facts, line)}});
}

// Why rows were held back, those that came nearest first.
List<Name> explain(const Choice& choice) {
    const State& state = choice.facts.state;
    List<Name> messages(state.pool);
    for (const auto& [line, reason] : choice.held_back) {
        if (messages.size() < MOST_EXPLAINED)
            messages.push_back(message(state, "ROW_HELD_BACK",
                                       {{"row", line->name}, {"cause", why_held(choice.facts, *line, reason)}}));
    }
    if (const Int more = length(choice.held_back) - length(messages))
        messages.push_back(message(state, "MORE_ROWS", {{"count", whole_text(state.names, more)}}));
    return messages;
}

Refusal refusal_of(const Choice& choice) {
    return {choice.held_back[0].second, choice.facts.state.names.join(explain(choice), "; ")};
}

bool has_line(State& state, const Request& request) {
    const Actor* speaker = speaker_of(state, request);
    return speaker && !choose(state, request, *speaker).lines.empty();
}

Request request_for(State& state, const Name& speaker, View category, const Name& addressee, const Name& about) {
    Request request(state.pool, speaker, state.names(category));
    request.addressee = addressee;
    request.about = about;
    return request;
}

bool can_say(State& state, const Actor& who, View category, const Actor* to, const Name& about) {
    return has_line(state, request_for(state, who.name, category, to ? to->name : Name(), about));
}

// One of them at random, and one who has such a line if any has.
Actor* anyone_of(State& state, Actors among, View category, const Actor* to, const Name& about) {
    prefer(among, [&](Actor* who) { return can_say(state, *who, category, to, about); });
    return among.empty() ? nullptr : pick(state.speaker_dice, among);
}

}  // namespace xeno
