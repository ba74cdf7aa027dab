// Who would give a row's Reply, and whether everyone that a conversation needs is there.
#include "core.h"

namespace xeno {

// Both are keys. A row that names no art is for any.
static bool fits_art(const Name& own, const Name& asked) { return !own || own == asked; }

// The rows for this art and addressee in the category with this key. The caller goes on to its parents.
Lines fitting(const State& state, const Actor& who, const Name& key, const Name& art, const Name& to,
              const Name& to_table) {
    Lines lines(state.pool);
    const Table* table = get(state.bank->tables, who.table);
    const Lines* all = table ? get(table->categories, key) : nullptr;
    if (!all) return lines;
    lines.reserve(all->size());
    for (const Line* line : *all) {
        const Name& wanted = line->addressee_key;
        if (line->weight && fits_art(line->art_key, art) && (!wanted || wanted == to || wanted == to_table))
            lines.push_back(line);
    }
    return lines;
}

static Lines rows_to_answer(const State& state, const Actor& who, const Line& line, const Actor& speaker) {
    Lines rows(state.pool);
    for (Name key = category_key(line.reply); key && rows.empty(); key = parent_of(key))
        rows = fitting(state, who, key, {}, speaker.key, speaker.table);
    return rows;
}

// Those present who may give the row's Reply. Reply From may name a kind, and then the nearest of it answers.
Actors answerers(State& state, const Actor& speaker, const Name& addressee, const Line& line) {
    const World& world = state.world;
    const bool is_for_anyone = line.reply_from.view() == ANYONE;
    Actors among(state.pool);
    const Name& name = line.reply_from ? line.reply_from : addressee;
    if (Actor* named = actor(world, name)) {
        among.push_back(named);
    } else if (line.reply_from) {
        for (Actor* who : everyone(world))
            if (is_for_anyone || who->table == line.reply_from) among.push_back(who);
    }
    if (Actor* voice = among.empty() ? voice_alone(state, name, line.reply) : nullptr) among.push_back(voice);
    const bool needs_earshot = is_positional(*state.bank, line.reply);
    erase_where(among, [&](Actor* who) {
        return who == &speaker || who->down || (needs_earshot && !can_be_heard(state, *who)) ||
               (is_for_anyone && rows_to_answer(state, *who, line, speaker).empty());
    });
    if (is_for_anyone || among.empty()) return among;
    among[0] = *std::min_element(among.begin(), among.end(), [&](Actor* a, Actor* b) {
        return apart(world, *a, speaker) < apart(world, *b, speaker);
    });
    among.resize(1);
    return among;
}

namespace {

constexpr size_t LOOK_AHEAD = 64;  // rows; a conversation with more ways to go is taken to have one that works
struct Turn {
    Name speaker, line, addressee, missing;
};

Name find_absentee(State& state, const Actor& speaker, const Name& addressee, const Line& line, List<Turn>& seen) {
    const Name& wanted = line.reply_from ? line.reply_from : addressee;
    if (!line.reply || !wanted || actor(state.world, wanted) == &speaker) return {};
    for (const Turn& turn : seen)
        if (turn.speaker == speaker.key && turn.line == line.key && turn.addressee == addressee) return turn.missing;
    const size_t at = seen.size();
    if (at >= LOOK_AHEAD) return {};
    seen.push_back({speaker.key, line.key, addressee, {}});
    Name missing = spelling(state, wanted);
    for (const Actor* who : answerers(state, speaker, addressee, line)) {
        Lines rows = rows_to_answer(state, *who, line, speaker);
        keep_most_specific(rows);
        List<Name> further(state.pool);
        for (const Line* row : rows) further.push_back(find_absentee(state, *who, speaker.name, *row, seen));
        if (further.empty() || has(further, Name())) return {};
        missing = further[0];
    }
    return seen[at].missing = missing;
}

}  // namespace

// Who is missing, if every way that the conversation could go from this row needs someone who is not there.
Name absentee(State& state, const Actor& speaker, const Name& addressee, const Line& line) {
    List<Turn> seen(state.pool);
    return find_absentee(state, speaker, addressee, line, seen);
}

// Those that name the art and the addressee, else the art, else the addressee, else neither.
void keep_most_specific(Lines& lines) {
    prefer(lines, [](const Line* line) { return bool(line->art_key); });
    prefer(lines, [](const Line* line) { return bool(line->addressee_key); });
}

}  // namespace xeno
