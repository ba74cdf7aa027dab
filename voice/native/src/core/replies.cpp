// Who answers a line, and what calls an answer off.
#include "core.h"

namespace xeno {

View usual_answer(const Name& category) {
    const Name key = category_key(category);
    if (key.view() == "revive.given") return "Revive.Received";
    if (key.view() == "aid.given") return "Aid.Received";
    return key.view() == "victory.clean" || key.view() == "victory.close" ? "Victory.Reply" : "";
}

// The row's Reply, which skips chance and cooldowns; or else the usual answer, if there is one.
optional<Request> answer_to(State& state, const Playing& playing, const Actor& speaker, Int due) {
    const Request& asked = playing.request;
    const Line& line = *playing.line;
    if (!playing.may_be_answered || !(asked.answerer || line.reply)) return {};
    Request answer =
        request_for(state, {}, line.reply ? line.reply : asked.answer_category, asked.speaker, asked.about);
    answer.skips_chance = answer.skips_cooldowns = bool(line.reply);
    answer.made = due;
    answer.occasion = asked.occasion;
    for (const auto& [name, value] : asked.facts)
        if (starts_with(name, "event.")) answer.facts[name] = value;
    answer.said_so_far = asked.said_so_far;
    answer.said_so_far.emplace_back(speaker.table, line.key);
    Actors among(state.pool);
    if (line.reply)
        among = answerers(state, speaker, asked.spoken_to(), line);
    else if (Actor* who = actor(state.world, asked.answerer); who && !who->down && who != &speaker)
        among.push_back(who);
    if (among.empty()) return {};
    if (among.size() > 1) {
        prefer(among, [&](Actor* who) {
            answer.speaker = who->name;
            return has_line(state, answer);
        });
        among[0] = pick(state.speaker_dice, among);
    }
    answer.speaker = among[0]->name;
    return answer;
}

// True of a line with no Reply, and of one to which everyone is there, but nobody has an answer, now or later.
bool ends_conversation(State& state, const Playing& playing, const Actor& speaker, const optional<Request>& answer) {
    const Line& line = *playing.line;
    if (!line.reply) return true;
    if (!playing.may_be_answered || absentee(state, speaker, playing.request.spoken_to(), line)) return false;
    const Rule* rule = rule_for(*state.bank, line.reply);
    const Actor* who = answer ? speaker_of(state, *answer) : nullptr;
    if (!who || !rule || rule->is_off()) return true;
    const Choice choice = choose(state, *answer, *who);
    return choice.lines.empty() && std::none_of(choice.held_back.begin(), choice.held_back.end(),
                                                [](const auto& held) { return held.second == XV_LINE_COOLDOWN; });
}

// Someone has been silenced, so they neither answer nor are answered.
void call_off_answers_with(State& state, const Name& key) {
    auto is_them = [&](const Name& name) { return name && fold(name) == key; };
    erase_where(state.answers,
                [&](const Request& answer) { return is_them(answer.speaker) || is_them(answer.addressee); });
    for (Playing& playing : state.playing) {
        const Name& named = playing.line->reply_from;
        if (named ? is_them(named) : is_them(playing.request.addressee) || is_them(playing.request.answerer))
            playing.may_be_answered = false;
    }
}

bool is_banter(const Request& request) { return request.occasion.in_field && is_within(request.category, "field"); }

// A conversation has begun.
void call_off_banter_answers(State& state) {
    erase_where(state.answers, is_banter);
    for (Playing& playing : state.playing) playing.may_be_answered &= !is_banter(playing.request);
}

}  // namespace xeno
