// Judges a request, and starts, cuts and ends lines. Each adds its records to `out`.
#include "core.h"

namespace xeno {

constexpr Int MAX_DELAYED = 128;

static Record& add_record(const State& state, xv_record_type type, const Request& request, Records& out) {
    Record& record = out.emplace_back(state.pool, type, now(state));
    record.speaker = request.speaker;
    record.category = short_category(request.category);
    record.art = request.art;
    record.addressee = request.addressee;
    record.ref = request.ref;
    record.again = request.is_repeat && type != XV_ENDED;
    if (request.trigger && request.trigger->row && type != XV_ENDED) {
        record.trigger = request.trigger->row;
        record.candidates = request.candidates;
        record.choice = request.choice;
    }
    return record;
}

void drop(const State& state, const Request& request, const Refusal& refusal, Records& out) {
    add_record(state, XV_DROPPED, request, out).refusal = refusal;
}

// Takes it out of those that are playing, and gives it back.
static Playing end_line(State& state, const Playing& ending, bool was_cut, Records& out) {
    const auto at = state.playing.begin() + (&ending - state.playing.data());
    Playing playing = std::move(*at);
    state.playing.erase(at);
    Record& record = add_record(state, XV_ENDED, playing.request, out);
    state.quiet_since = state.clock;
    record.line = playing.line;
    record.cut = was_cut;
    return playing;
}

// A line that is cut leaves no gap and gets no answer. Until its deadline, it waits to be said again.
static void cut_in_on(State& state, const Playing* rival, Records& out) {
    if (!rival) return;
    Playing playing = end_line(state, *rival, true, out);
    Request& again = playing.request;
    if (state.clock >= again.made + playing.rule->wait || playing.rule->always_answers || again.forced) return;
    again.line = playing.line->key;
    again.skips_chance = again.skips_cooldowns = again.is_repeat = true;
    wait(state, again, *playing.rule, out);
}

// A higher priority cuts in, and so does a speaker on their own grunt. A line that a newer one replaces is over.
static void start(State& state, const Rule& rule, const Choice& choice, Actor& speaker, Records& out) {
    const Request& request = choice.facts.request;
    List<Name> passed_over = explain(choice);
    const bool replaces = !rule.overlaps && channel_of(*state.bank, rule.channel).newest_wins;
    const Playing* rival = replaces ? main_line(state, rule.channel) : nullptr;
    if (rival && rival->rule->priority == rule.priority) end_line(state, *rival, true, out);
    cut_in_on(state, own_line(state, request.speaker), out);
    if (!rule.overlaps) cut_in_on(state, main_line(state, rule.channel), out);
    const Table& table = *get(state.bank->tables, speaker.table);
    const auto [line, take] = draw(state, table.key, choice.lines);
    state.playing.push_back({request, speaker.key, table.key, line, &rule, state.clock + take->length, true});
    Occasion& occasion = state.playing.back().request.occasion;
    occasion.fight = state.memory.fights;
    occasion.in_field = !in_battle(state);
    speaker.spoke_at = state.clock;
    start_cooldowns(state, request, rule);
    Record& spoke = add_record(state, XV_SPOKE, request, out);
    spoke.late = state.clock - request.made;
    spoke.line = line;
    spoke.take = take;
    spoke.rule = &rule;
    const LipSync* own = get(state.bank->own_lip_sync, speaker.table);
    spoke.lip_sync = own ? own : &state.bank->lip_sync;
    spoke.table = table.name;
    spoke.gaze = gaze(state, speaker, request);
    spoke.dialogue_box = dialogue_box(*state.bank, request);
    spoke.passed_over.swap(passed_over);
}

// Every request comes here. It meets the tests in this order, and the first that it fails gives the reason.
void judge(State& state, const Request& request, Records& out) {
    const Bank& bank = *state.bank;
    auto turn_down = [&](xv_reason reason, View why, Arguments arguments) {
        drop(state, request, refuse(state, reason, why, arguments), out);
    };
    if (request.is_for_nobody()) return drop(state, request, {XV_UNKNOWN_SPEAKER, request.choice}, out);
    Actor* speaker = speaker_of(state, request);
    const Rule* rule = rule_for(bank, request.category, request.art);
    if (!rule && request.forced) rule = &bank.audition;
    if (!speaker) {
        if (bank.tables.count(fold(request.speaker)))
            return turn_down(XV_UNKNOWN_SPEAKER, "NOT_IN_PARTY", {{"speaker", request.speaker}});
        return turn_down(XV_UNKNOWN_SPEAKER, "NOT_IN_CAST", {{"speaker", request.speaker}});
    }
    if (const Refusal refusal = trigger_fails(state, request, *speaker)) return drop(state, request, refusal, out);
    const Table* table = get(bank.tables, speaker->table);
    if (table && request.line && !table->lines.count(request.line))
        return turn_down(XV_NO_LINE, "NO_SUCH_ROW", {{"table", table->name}, {"row", request.line}});
    if (!rule) return turn_down(XV_NO_RULE, "NO_RULE_COVERS_IT", {{"root", ROOT}});
    const Choice choice = choose(state, request, *speaker);
    if (choice.lines.empty()) {
        if (!choice.held_back.empty()) return drop(state, request, refusal_of(choice), out);
        return turn_down(XV_NO_LINE, table ? "NO_ROW_FITS" : "NO_TABLE", {{"speaker", request.speaker}});
    }
    if (!request.forced) {
        Occasion occasion = request.occasion;
        occasion.ends_with_fight = false;  // the blow that ends a fight is still part of it
        if (const Refusal refusal = lapse(state, occasion)) return drop(state, request, refusal, out);
        if (const Refusal refusal = out_of_earshot(state, *rule, *speaker)) return drop(state, request, refusal, out);
        if (const Refusal refusal = cannot_speak(state, request, *rule, *speaker))
            return drop(state, request, refusal, out);
        if (const Refusal refusal = not_its_turn(state, request, *rule))
            return may_wait(state, request, *rule) ? wait(state, request, *rule, out)
                                                   : drop(state, request, refusal, out);
        if (const Refusal refusal = said_too_often(state, request, *rule)) return drop(state, request, refusal, out);
    }
    start(state, *rule, choice, *speaker, out);
}

// Only a line that ends uncut is counted and remembered.
static void note_said(State& state, const Playing& playing, const Actor& speaker) {
    const Line& line = *playing.line;
    Memories& rows = entry_for(state.memory.lines, playing.table);
    const bool is_new = !rows.count(line.key);
    LineMemory& memory = entry_for(rows, line.key);
    if (is_new) memory.wording = line.wording;
    ++memory.said;
    if (line.story) remember({state, playing.request, speaker}, line.story->remember);
}

// The rows of a conversation count for Once when its last line ends, so one that is broken off may begin again.
static void spend(State& state, const Playing& last) {
    auto mark = [&](const Name& table, const Name& key) {
        Memories* rows = get(state.memory.lines, table);
        if (LineMemory* memory = rows ? get(*rows, key) : nullptr) memory->said_in_fight = last.request.occasion.fight;
    };
    for (const auto& [table, key] : last.request.said_so_far)
        if (const Table* known = get(state.bank->tables, table)) mark(known->key, key);
    mark(last.table, last.line->key);
}

// A gap follows every line but an Overlaps one, and the answer comes when the gap ends.
void finish(State& state, const Playing& ending, Records& out) {
    const Playing playing = end_line(state, ending, false, out);
    const Rule& rule = *playing.rule;
    const Int gap =
        rule.overlaps ? 0 : channel_of(*state.bank, rule.channel).gap.value_or(state.settings().gap_seconds);
    if (gap) {
        erase_where(state.gaps, [&](const Gap& other) { return other.until <= state.clock; });
        state.gaps.push_back(
            {state.clock + gap, rule.priority, short_category(playing.request.category), rule.channel});
    }
    Actor stand_in;
    stand_in.name = playing.request.speaker;
    stand_in.key = playing.speaker;
    const Actor* known = speaker_named(state.world, playing.speaker);
    const Actor& speaker = known ? *known : stand_in;
    note_said(state, playing, speaker);
    optional<Request> answer = answer_to(state, playing, speaker, state.clock + gap);
    if (ends_conversation(state, playing, speaker, answer)) spend(state, playing);
    if (answer) state.answers.push_back(std::move(*answer));
}

void silence(State& state, const Name& key, Records& out) {
    if (const Playing* playing = own_line(state, key)) end_line(state, *playing, true, out);
    call_off_answers_with(state, key);
    call_off_waiting(
        state, [&](const Waiting& entry) { return fold(entry.request.speaker) == key; }, "SPEAKER_STOPPED", out);
}

void silence_all(State& state, Records& out) {
    while (!state.playing.empty()) end_line(state, state.playing[0], true, out);
    for (const Request& request : state.delayed) drop(state, request, refuse(state, XV_EXPIRED, "ALL_STOPPED"), out);
    state.delayed.clear();
    state.answers.clear();
    state.gaps.clear();
    call_off_waiting(
        state, [](const Waiting&) { return true; }, "ALL_STOPPED", out);
}

void delay(State& state, Request request, Int by, Records& out) {
    request.made += by;
    if (length(state.delayed) < MAX_DELAYED) return state.delayed.push_back(std::move(request));
    drop(state, request, refuse(state, XV_BUSY, "TOO_MANY_WAITING", {{"count", whole_text(state.names, MAX_DELAYED)}}),
         out);
}

void wait(State& state, const Request& request, const Rule& rule, Records& out) {
    const Waiting entry{++state.waits, request.made + rule.wait, request, rule.priority, rule.always_answers};
    for (const auto& [turned_away, refusal] : join(state, entry)) drop(state, turned_away.request, refusal, out);
}

// The answers, and the delayed and waiting requests, whose cause has gone.
void drop_stale(State& state, Records& out) {
    auto is_dropped = [&](const Request& request) {
        const Refusal refusal = lapse(state, request.occasion);
        if (refusal) drop(state, request, refusal, out);
        return bool(refusal);
    };
    erase_where(state.answers, is_dropped);
    erase_where(state.delayed, is_dropped);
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
