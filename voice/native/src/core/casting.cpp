// Who a trigger's Speaker and To are.
#include "core.h"

namespace xeno {

// From the member after the one who last had a turn.
XENO_SELDOM Actors standing_in_turn(const State& state) {
    Actors order = state.world.party;
    const auto last = std::find(order.begin(), order.end(), member_with_key(state.world, state.fight.last_in_turn));
    if (last != order.end()) std::rotate(order.begin(), last + 1, order.end());
    erase_where(order, [](Actor* who) { return who->down; });
    return order;
}

// Standing, and in earshot. An enemy must also be alive, and of a kind that has a table.
static bool is_present(const State& state, const Actor& who, const Name& category, const Name& art) {
    const bool is_enemy = filed(state.world.enemies, who.key) == &who;
    if (who.down || (is_enemy && !(is_alive(who) && state.bank->tables.count(who.table)))) return false;
    return can_be_heard(state, who) || !is_positional(*state.bank, category, art);
}

namespace {

constexpr size_t MOST_CANDIDATES = 8;  // that a record names

// A trigger that has fired, and is yet to have a speaker.
struct Part {
    State& state;
    const Trigger& trigger;
    const Notice& notice;
    const Facts& facts;
    World& world = state.world;
    List<Name> addressees{state.pool};  // the best first. Whoever speaks takes the first who is not themselves

    // Where the event happened: at its `pos`, or else where its id stands, or else at the listener.
    Position scene() const {
        if (notice.pos) return *notice.pos;
        const Actor* who = notice.id ? speaker_named(world, notice.id) : nullptr;
        return who ? place(world, who) : ear(world).pos;
    }

    Request request_of(const Name& name) const {
        Request request(state.pool, name, trigger.category);
        request.art = notice.art;
        request.about = notice.about;
        request.trigger = &trigger;
        request.notice = notice;
        request.said_while_down = notice.fallen_table && trigger.speaker.view() == ID;
        const bool is_named = trigger.to.view() == ID || trigger.to.view() == TARGET;
        for (const Name& other : addressees)
            if (!request.addressee && (is_named || fold(other) != fold(name))) request.addressee = other;
        if (facts.empty()) return request;
        request.facts = facts;
        if (const Actor* who = actor(world, name)) {
            const Int away = std::min<Int>(distance(place(world, who), scene()), 1'000'000'000);
            request.facts[state.names("event.speaker_distance")] = number_value(away * ONE);
        }
        return request;
    }

    optional<Request> if_it_holds(const Name& name) const {
        Request request = request_of(name);
        if (!trigger.condition) return request;
        Actor stand_in;
        stand_in.name = name;
        stand_in.key = fold(name);
        const Actor* who = speaker_of(state, request);
        if (!holds(*trigger.condition, {state, request, who ? *who : stand_in})) return {};
        return request;
    }

    // A request that is bound to be dropped, so that the silence has a reason.
    XENO_SELDOM optional<Request> nobody(const Name& why) const {
        optional<Request> request = if_it_holds(spelling(state, trigger.speaker));
        if (request) request->choice = why;
        return request;
    }

    // An enemy whose kind has no table is asked for nothing.
    optional<Request> named(const Name& name) const {
        if (!name) return nobody(message(state, "EVENT_NAMES_NOBODY", {{"field", trigger.speaker}}));
        optional<Name> table = trigger.speaker.view() == ID ? notice.fallen_table : std::nullopt;
        if (const Actor* foe = table ? nullptr : enemy(world, name)) table = foe->table;
        if (table && !state.bank->tables.count(*table) && !friend_named(world, name)) return {};
        return if_it_holds(name);
    }

    // Keeps those for whom the Condition holds. Gives the first `most` of them who have a row that fits.
    XENO_SELDOM Actors able_among(Actors& willing, size_t most) const {
        Actors able(state.pool);
        erase_where(willing, [&](Actor* who) {
            if (able.size() == most) return false;
            const optional<Request> request = if_it_holds(who->name);
            if (request && has_line(state, *request)) able.push_back(who);
            return !request;
        });
        return able;
    }

    XENO_SELDOM Request chosen(const Actor& who, const Actors& able, const Name& why) const {
        Request request = request_of(who.name);
        if (able.empty()) return request;
        request.choice = why;
        request.candidates.push_back(who.name);
        for (const Actor* other : able)
            if (other != &who && request.candidates.size() < MOST_CANDIDATES) request.candidates.push_back(other->name);
        return request;
    }

    // A standing member, and one who has such a line if any has.
    XENO_SELDOM optional<Request> of_the_party() const {
        const bool takes_turns = trigger.speaker.view() == IN_TURN;
        Actors willing = takes_turns ? standing_in_turn(state) : standing(world);
        const Actors able = able_among(willing, willing.size());
        if (willing.empty()) return {};
        const Actors& among = able.empty() ? willing : able;
        if (!takes_turns) {
            const Actor& who = *pick(state.speaker_dice, among);
            return chosen(who, able, message(state, "WAS_DRAWN", {{"speaker", who.name}}));
        }
        state.fight.last_in_turn = among[0]->key;
        return chosen(*among[0], able, message(state, "HAS_THE_TURN", {{"speaker", among[0]->name}}));
    }

    // An enemy's allies are the other enemies, and a bystander's the other bystanders. Anyone else's are the party.
    XENO_SELDOM Actors meant_by(const Name& word) const {
        const Name key = fold(notice.id);
        const bool is_ally = word.view() == NEAREST_ALLY || word.view() == ANY_ALLY;
        const bool is_outsider = !member_with_key(world, key) &&
                                 (world.enemies.count(key) || world.npcs.count(key) || world.departed.count(key));
        Actors meant(state.pool);
        if (is_ally && is_outsider) {
            for (const auto& other : world.npcs.count(key) ? world.npcs : world.enemies) meant.push_back(other.second);
        } else {
            meant = is_ally ? world.party : everyone(world);
        }
        erase_where(meant, [&](Actor* who) { return is_ally ? who->key == key : who->table != word; });
        return meant;
    }

    XENO_SELDOM Actors best_first(const Name& word, const Actors& among) const {
        const Position here = scene();
        List<std::pair<Int, size_t>> ranked(state.pool);
        for (size_t at = 0; at < among.size(); ++at) {
            const Actor* who = among[at];
            if (is_present(state, *who, trigger.category, notice.art))
                ranked.emplace_back(word.view() == ANY_ALLY ? who->spoke_at : distance(place(world, who), here), at);
        }
        std::sort(ranked.begin(), ranked.end());
        Actors present(state.pool);
        for (const auto& entry : ranked) present.push_back(among[entry.second]);
        return present;
    }

    // An ally, or one of a kind. If none has a row that fits, the best placed is asked, and the drop says why.
    XENO_SELDOM optional<Request> best_placed() const {
        const Name& word = trigger.speaker;
        const Actors meant = meant_by(word);
        if (const Actor* voice = meant.empty() ? voice_alone(state, word, trigger.category, notice.art) : nullptr)
            return if_it_holds(voice->name);
        Actors willing = best_first(word, meant);
        if (willing.empty()) return nobody(message(state, "NOBODY_IS_THERE", {{"speaker", spelling(state, word)}}));
        const Actors able = able_among(willing, MOST_CANDIDATES);
        if (willing.empty()) return {};
        if (able.empty()) return request_of(willing[0]->name);
        const Actor& who = *able[0];
        if (word.view() == ANY_ALLY) return chosen(who, able, message(state, "IS_QUIETEST", {{"speaker", who.name}}));
        const Name away = whole_text(state.names, distance(place(world, actor(world, who.name)), scene()));
        return chosen(who, able, message(state, "IS_NEAREST", {{"speaker", who.name}, {"centimetres", away}}));
    }

    void find_addressees() {
        const Name& word = trigger.to;
        if (word.view() == ID || word.view() == TARGET) {
            if (const Name& name = word.view() == ID ? notice.id : notice.target) addressees.push_back(name);
        } else if (word.view() == LEADER) {
            if (const Actor* first = leader(world)) addressees.push_back(first->name);
        } else {
            const Actors meant = meant_by(word);
            if (const Table* table = meant.empty() ? get(state.bank->tables, word) : nullptr)
                addressees.push_back(table->name);
            for (const Actor* who : best_first(word, meant))
                if (addressees.size() < 2) addressees.push_back(who->name);
        }
    }
};

}  // namespace

// Nothing if the trigger asks for nothing, as when its Condition holds for nobody. `above` is the last request that
// the rows above it made of the same notice.
optional<Request> cast(State& state, const Trigger& trigger, const Notice& notice, const Facts& facts,
                       const Request* above) {
    Part part{state, trigger, notice, facts};
    const View word = trigger.speaker;
    if (trigger.to) part.find_addressees();
    if (word == SAME) return above && !above->is_for_nobody() ? part.if_it_holds(above->speaker) : std::nullopt;
    if (word == ID || word == TARGET) return part.named(word == ID ? notice.id : notice.target);
    if (const Actor* first = leader(state.world); word == LEADER && first && !first->down)
        return part.if_it_holds(first->name);
    return word == LEADER || word == ANYONE || word == IN_TURN ? part.of_the_party() : part.best_placed();
}

// For one whose Delay is over. It keeps its speaker, unless they can no longer speak and another can.
XENO_SELDOM void recast(State& state, Request& request) {
    const Actor* who = speaker_of(state, request);
    if (who && is_present(state, *who, request.category, request.art)) return;
    optional<Request> other = cast(state, *request.trigger, request.notice, request.facts);
    if (!other || fold(other->speaker) == fold(request.speaker)) return;
    other->made = request.made;
    other->lines_before = request.lines_before;
    other->occasion = request.occasion;
    request = std::move(*other);
}

}  // namespace xeno
