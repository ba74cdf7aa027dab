// The tests that a request must pass, one function a rule. Each gives the refusal, or an empty one.
#include "core.h"

namespace xeno {

Refusal out_of_earshot(const State& state, const Rule& rule, const Actor& speaker) {
    if (can_be_heard(state, speaker) || !channel_of(*state.bank, rule.channel).positional) return {};
    const Name away = whole_text(state.names, distance(*speaker.pos, ear(state.world).pos));
    return refuse(state, XV_TOO_FAR, "OUT_OF_EARSHOT", {{"speaker", speaker.name}, {"centimetres", away}});
}

Refusal cannot_speak(const State& state, const Request& request, const Rule& rule, const Actor& speaker) {
    if (speaker.down && !request.said_while_down)
        return refuse(state, XV_IS_DOWN, "SPEAKER_IS_DOWN", {{"speaker", request.speaker}});
    if (rule.always_answers && in_battle(state)) return refuse(state, XV_BUSY, "NO_TALK_IN_BATTLE");
    return {};
}

const Playing* own_line(const State& state, const Name& speaker) {
    const Name key = fold(speaker);
    for (const Playing& playing : state.playing)
        if (playing.speaker == key) return &playing;
    return nullptr;
}

// The channel's one line that is not an Overlaps line. Lines compete only within a channel.
const Playing* main_line(const State& state, const Name& channel) {
    for (const Playing& playing : state.playing)
        if (playing.rule->channel == channel && !playing.rule->overlaps) return &playing;
    return nullptr;
}

static Refusal outranked(const State& state, const Rule& rule, const Request& rival, Int priority) {
    return refuse(state, XV_PRIORITY, "OUTRANKED",
                  {{"priority", as_text(state.names, rule.priority)},
                   {"rival", rival.speaker},
                   {"category", short_category(rival.category)},
                   {"rival_priority", as_text(state.names, priority)}});
}

static Refusal one_mouth(const State& state, const Request& request) {
    const Playing* own = own_line(state, request.speaker);
    if (!own) return {};
    return refuse(state, XV_BUSY, "STILL_SAYING",
                  {{"speaker", request.speaker}, {"category", short_category(own->request.category)}});
}

// A speaker has one mouth, whatever the channel.
static Refusal own_line_elsewhere(const State& state, const Request& request, const Rule& rule) {
    const Playing* own = own_line(state, request.speaker);
    const bool is_held =
        own && !own->rule->overlaps && own->rule->channel != rule.channel && rule.priority <= own->rule->priority;
    return is_held ? one_mouth(state, request) : Refusal();
}

static Refusal one_line_at_a_time(const State& state, const Rule& rule, Int urgency) {
    const Playing* rival = main_line(state, rule.channel);
    if (!rival || urgency > rival->rule->priority) return {};
    return outranked(state, rule, rival->request, rival->rule->priority);
}

static Refusal gap_after_line(const State& state, const Rule& rule, Int urgency) {
    for (const Gap& gap : state.gaps) {
        if (state.clock < gap.until && urgency <= gap.priority && gap.channel == rule.channel) {
            return refuse(state, XV_GAP, "IN_THE_GAP",
                          {{"seconds", as_text(state.names, gap.until - state.clock, 2)}, {"category", gap.after}});
        }
    }
    return {};
}

// A talk cuts banter. It gives way to a more urgent line, and to the answer to one, which would cut it short.
static Refusal behind_urgent_line(State& state, const Rule& rule) {
    auto is_urgent = [&](const Rule& theirs, const Request& request) {
        return theirs.priority > rule.priority && !is_within(request.category, "field");
    };
    const Playing* rival = main_line(state, rule.channel);
    if (rival && is_urgent(*rival->rule, rival->request))
        return outranked(state, rule, rival->request, rival->rule->priority);
    for (const Request& answer : state.answers) {
        const Rule* theirs = rule_for(*state.bank, answer.category);
        if (theirs && is_urgent(*theirs, answer) && theirs->channel == rule.channel && has_line(state, answer)) {
            return outranked(state, rule, answer, theirs->priority);
        }
    }
    return {};
}

// An answer or a repeat is never new.
static bool may_be_newest(const State& state, const Request& request, const Rule& rule) {
    return channel_of(*state.bank, rule.channel).newest_wins && !request.is_repeat && request.said_so_far.empty();
}

// Where the newest wins, a request beats an older one of equal priority.
static bool wins_ties(const State& state, const Request& request, const Rule& rule) {
    if (!may_be_newest(state, request, rule)) return false;
    const Playing* rival = main_line(state, rule.channel);
    return !rival ||
           std::pair(rival->request.made, rival->request.lines_before) < std::pair(request.made, request.lines_before);
}

// Where the newest wins, a request that has lost a tie is out of date.
bool may_wait(const State& state, const Request& request, const Rule& rule) {
    const Playing* rival = may_be_newest(state, request, rule) ? main_line(state, rule.channel) : nullptr;
    return rule.wait && !(rival && rival->rule->priority == rule.priority && !wins_ties(state, request, rule));
}

// What holds a request back only for now.
Refusal not_its_turn(State& state, const Request& request, const Rule& rule) {
    if (rule.overlaps) return one_mouth(state, request);
    if (Refusal refusal = own_line_elsewhere(state, request, rule)) return refusal;
    if (rule.always_answers) return behind_urgent_line(state, rule);
    const Int urgency = rule.priority + wins_ties(state, request, rule);
    if (Refusal refusal = one_line_at_a_time(state, rule, urgency)) return refusal;
    return gap_after_line(state, rule, urgency);
}

// An art with a rule of its own neither holds up other arts nor is held up by them.
static Name cooldown_key(Names& names, const Request& request, const Rule& rule) {
    return rule.art_key ? names.join({category_key(request.category), "|", rule.art_key})
                        : category_key(request.category);
}

// Speaker Cooldown stops one character repeating a category, and Category Cooldown stops anyone.
static Refusal cooldown(const State& state, const Request& request, const Rule& rule) {
    Names& names = state.names;
    const Name key = cooldown_key(names, request, rule);
    auto left_of = [&](const Int* began, Int lasts) { return (began ? *began : LONG_AGO) + lasts - state.clock; };
    if (const Int left = left_of(get(state.memory.speaker_began, fold(request.speaker), key), rule.speaker_cooldown);
        left > 0) {
        return refuse(state, XV_SPEAKER_COOLDOWN, "SPEAKER_COOLS_DOWN",
                      {{"speaker", request.speaker}, {"seconds", as_text(names, left, 1)}});
    }
    if (const Int left = left_of(get(state.memory.category_began, key), rule.category_cooldown); left > 0) {
        return refuse(state, XV_CATEGORY_COOLDOWN, "CATEGORY_COOLS_DOWN", {{"seconds", as_text(names, left, 1)}});
    }
    return {};
}

void start_cooldowns(State& state, const Request& request, const Rule& rule) {
    const Name key = cooldown_key(state.names, request, rule);
    state.memory.category_began[key] = state.clock;
    entry_for(state.memory.speaker_began, fold(request.speaker))[key] = state.clock;
}

// A party of seven says less for each head than a party of three.
static Int ai_chance(const State& state, const Rule& rule) {
    if (!rule.scale_with_party_size) return rule.ai_chance;
    return std::min(
        ONE, rule.ai_chance * state.settings().reference_party_size / std::max<Int>(1, length(state.world.party)));
}

// Chance is the leader's, and AI Chance everyone else's.
static Refusal chance(State& state, const Request& request, const Rule& rule) {
    const bool is_leader = fold(request.speaker) == state.world.leader;
    const Int odds = is_leader ? rule.chance : ai_chance(state, rule);
    if (roll(state.chance_dice, odds)) return {};
    return refuse(state, XV_CHANCE, is_leader ? "LOST_CHANCE" : "LOST_AI_CHANCE",
                  {{"percent", as_text(state.names, 100 * odds, 0)}, {"rule", rule.category}});
}

Refusal said_too_often(State& state, const Request& request, const Rule& rule) {
    if (!request.skips_cooldowns && !rule.always_answers) {
        if (Refusal refusal = cooldown(state, request, rule)) return refusal;
    }
    if (rule.is_off()) return refuse(state, XV_CHANCE, "TURNED_OFF", {{"rule", rule.category}});
    return request.skips_chance || rule.always_answers ? Refusal() : chance(state, request, rule);
}

}  // namespace xeno
