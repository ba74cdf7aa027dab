// Names what has happened to the party, for the triggers. It runs once all of its events have changed the world.
#include <tuple>

#include "core.h"

namespace xeno {

bool lands(const Blow& blow) { return blow.hit->roll.view() == "hit" || blow.hit->roll.view() == "critical"; }
bool hurts(const Blow& blow) { return blow.hit->damage.value_or(1) > 0; }
bool crosses(const Blow& blow, Int share) {
    return blow.after && *blow.after <= share && share < blow.before.value_or(ONE);
}

// The one that left the victim with least; of several, the first by its attacker's name.
static const Event* felling_blow(const Happenings& happened, const Actor& victim) {
    auto rank = [](const Event* hit) { return std::make_pair(hit->hp.value_or(0), hit->id.view()); };
    const Event* last = nullptr;
    for (const Blow& blow : happened.blows) {
        if (blow.target == &victim && blow.hit->roll.view() != "miss" && victim.down &&
            (!last || rank(blow.hit) < rank(last)))
            last = blow.hit;
    }
    return last;
}

// The enemy who struck the felling blow.
Actor* feller(const State& state, const Happenings& happened, const Actor& victim) {
    const Event* blow = felling_blow(happened, victim);
    return blow ? enemy(state.world, blow->id) : nullptr;
}

namespace {

constexpr Int LEVEL_UP_BURST = 2 * ONE;
// Those that may ask for a line, in the order of their names, which settles a tie.
constexpr xv_event_type DEEDS[] = {XV_ART,      XV_DOWNED, XV_DRAW,  XV_JUMP,         XV_LEADER, XV_LEVEL_UP,
                                   XV_REACTION, XV_REVIVE, XV_SWING, XV_TALENT_READY, XV_TALK};

struct Noticing {
    State& state;
    const Happenings& happened;
    Requests& out;
    World& world = state.world;
    const Settings& settings = state.settings();

    void notice(View on, const Name& id, const Event* event, const Name& target = {}, const Name& about = {}) {
        fire(state, {state.names(on), id, target, about}, event, out);
    }

    void plain_deed(const Event& event, View on) { notice(on, spelling(state, event.id), &event); }

    // The deeds that may ask for a line: the leader's first, no enemy's, and of a bystander only a talk.
    Events in_turn() const {
        Events deeds = happened.deeds;
        erase_where(deeds, [&](const Event* event) {
            const Name doer = fold(event->id);
            if (!has(DEEDS, event->type)) return true;
            if (member_with_key(world, doer)) return false;
            return world.enemies.count(doer) || has(happened.gone, doer) ||
                   (event->type != XV_TALK && world.npcs.count(doer));
        });
        auto rank = [&](const Event* event) {
            return std::make_tuple(precedence(world, event->id),
                                   std::find(std::begin(DEEDS), std::end(DEEDS), event->type), event->art.view(),
                                   event->kind.view(), event->type == XV_REACTION ? event->target.view() : View(),
                                   std::cref(event->targets));
        };
        sort_stably(deeds, [&](const Event* a, const Event* b) { return rank(a) < rank(b); });
        return deeds;
    }

    // Deeds

    void expect_answer(Request& request) const {
        if (const View answer = usual_answer(request.category); request.addressee && !answer.empty()) {
            request.answerer = request.addressee;
            request.answer_category = state.names(answer);
        }
    }

    // A row that is asked for by name brings its own category, and its addressee unless one is given.
    void speak(const Event& event) {
        const Name key = fact_key(event.line);
        const Actor* who = actor(world, event.id);
        const Table* table = key ? get(state.bank->tables, who ? who->table : fold(event.id)) : nullptr;
        const Line* line = table ? get(table->lines, key) : nullptr;
        if (line && !who && is_positional(*state.bank, line->category, event.art)) line = nullptr;  // nobody to say it
        const Name& category = line ? line->category : event.category ? event.category : event.line;
        const Name to = spelling(state, event.to || !line ? event.to : line->addressee_key);
        Request& request = out.emplace_back(request_for(state, spelling(state, event.id), category, to));
        expect_answer(request);
        request.art = event.art || !line ? event.art : line->art_key;
        request.forced = event.force;
        request.ref = event.ref;
        request.line = key;
        request.facts = given_facts(event.facts);
    }

    View enemy_strength(const Actor& who) const {
        const Actor* foe = nearest_enemy(world, who);
        if (!foe || !foe->level || !who.level) return "even";
        if (*foe->level - *who.level >= settings.strong_level_gap) return "strong";
        return *who.level - *foe->level >= settings.weak_level_gap ? "weak" : "even";
    }

    // The first standing member to draw in a fight.
    void battle_start(const Event& event) {
        const Actor* who = member(world, event.id);
        if (!who) return plain_deed(event, "draw.unknown");
        if (state.fight.start_was_called || who->down) return;
        state.fight.start_was_called = true;
        plain_deed(event, state.names.join(
                              {"draw.", who->key == world.leader ? "leader." : "follower.", enemy_strength(*who)}));
    }

    // One of the allies that a heal or buff reached will thank the caster.
    const Actor* aid_received(const Actor& caster, const Event& event) {
        Actors allies(state.pool);
        for (const Name& name : event.targets)
            if (Actor* ally = member(world, name); ally && ally != &caster && !ally->down) allies.push_back(ally);
        return anyone_of(state, allies, "Aid.Received", &caster);
    }

    // The ally whom a heal or a buff is said to answers it.
    void fire_art(View on, const Event& event, const Name& ally, const Name& about, Requests& calls) {
        const size_t first = calls.size();
        fire(state, {state.names(on), spelling(state, event.id), ally, about, event.art}, &event, calls);
        for (size_t at = first; ally && at < calls.size(); ++at) {
            const Name key = category_key(calls[at].category);
            if (calls[at].addressee != ally || (key.view() != "art" && key.view() != "aid.given")) continue;
            calls[at].answerer = ally;
            calls[at].answer_category = state.names("Aid.Received");
        }
    }

    // In place of the art's name, some of the time; but only if it would be said, so it takes its roll here.
    bool aid_given(const Event& event, const Name& ally) {
        if (!roll(state.speaker_dice, settings.aid_given_chance)) return false;
        Requests offers(state.pool);
        const size_t before = out.size();
        fire_art("art.aid", event, ally, {}, offers);
        for (const Request& offer : offers) {
            const Rule* rule = rule_for(*state.bank, offer.category, offer.art);
            if (!rule || !has_line(state, offer)) continue;
            if (not_its_turn(state, offer, *rule) || said_too_often(state, offer, *rule)) continue;
            out.push_back(offer);
            out.back().skips_chance = true;
        }
        return out.size() > before;
    }

    void art(const Event& event) {
        const Actor* caster = member(world, event.id);
        Name to, about;
        if (caster && (event.kind.view() == "heal" || event.kind.view() == "buff")) {
            if (const Actor* ally = aid_received(*caster, event)) to = ally->name;
            if ((to || event.targets.empty()) && aid_given(event, to)) return;
        } else {
            for (const Name& name : event.targets)
                if (const Actor* foe = enemy(world, name); foe && !about) about = foe->key;
        }
        fire_art("art.party", event, to, about, out);
    }

    // The reviver names the ally, who then answers.
    void revive(const Event& event) {
        size_t at = out.size();
        notice("revive.party", spelling(state, event.id), &event, spelling(state, event.target));
        while (at < out.size()) expect_answer(out[at++]);
    }

    // One that lands on an enemy, or a member being toppled or dazed.
    void reaction(const Event& event) {
        const Actor* who = member(world, event.target);
        const Name name = spelling(state, event.target);
        if (!who)
            notice(state.names.join({"reaction.", event.kind}), {}, &event, name, fold(event.target));
        else if (event.kind.view() != "break" && !who->down)
            notice("reaction.party", name, &event);
    }

    // Once for a burst of them.
    void level_up(const Event& event) {
        if (const Actor* who = member(world, event.id)) {
            if (who->down) return;
            const Int since = state.clock - world.levelled_at;
            world.levelled_at = state.clock;
            if (since <= LEVEL_UP_BURST) return;
        }
        plain_deed(event, "level_up.party");
    }

    void talk(const Event& event) {
        if (!in_battle(state)) plain_deed(event, "talk.field");
    }

    void deed(const Event& event) {
        switch (event.type) {
            case XV_SWING:
                return plain_deed(event, "swing.party");
            case XV_JUMP:
                return plain_deed(event, "jump.party");
            case XV_TALENT_READY:
                return plain_deed(event, "talent_ready.party");
            case XV_DOWNED:
                return plain_deed(event, "downed");  // this and the next, only from outside the party
            case XV_LEADER:
                return plain_deed(event, "leader.changed");
            case XV_DRAW:
                return battle_start(event);
            case XV_ART:
                return art(event);
            case XV_REVIVE:
                return revive(event);
            case XV_REACTION:
                return reaction(event);
            case XV_LEVEL_UP:
                return level_up(event);
            case XV_TALK:
                return talk(event);
            default:
                return;
        }
    }

    // Blows

    // It is about the other party to the blow.
    void befall(const Blow& blow, const Actor& who, View on) {
        const Event& hit = *blow.hit;
        notice(on, who.name, &hit, spelling(state, &who == blow.target ? hit.id : hit.target),
               fold(member(world, hit.id) ? hit.target : hit.id));
    }

    void hit_roll(const Blow& blow) {
        const Actor *attacker = member(world, blow.hit->id), *victim = friend_named(world, blow.hit->target);
        const View rolled = blow.hit->roll;
        if (attacker && rolled == "critical") befall(blow, *attacker, "hit.critical");
        if (attacker && rolled == "miss") befall(blow, *attacker, "hit.miss");
        if (victim && rolled == "miss") befall(blow, *victim, "hit.evaded");
        if (victim && rolled == "blocked" && !victim->down) befall(blow, *victim, "hit.blocked");
    }

    void wounds(const Blow& blow) {
        const Actor* victim = friend_named(world, blow.hit->target);
        if (!victim || !lands(blow) || victim->down) return;
        if (hurts(blow)) befall(blow, *victim, "hit.hurt");
        if (crosses(blow, settings.low_health_fraction)) befall(blow, *victim, "hit.low_health");
    }

    void enemy_low(const Blow& blow) {
        const Actor *attacker = member(world, blow.hit->id), *foe = blow.target;
        if (!attacker || !foe || !lands(blow) || friend_named(world, blow.hit->target)) return;
        const bool survives = !foe->down && foe->hp.value_or(0) > 0;
        if (survives && crosses(blow, settings.enemy_low_health_fraction)) befall(blow, *attacker, "hit.nearly_won");
    }

    // What is different when the moment is over

    void downed() {
        for (const Actor* who : happened.fallen) {
            const Event* blow = felling_blow(happened, *who);
            const Actor* foe = blow ? enemy(world, blow->id) : nullptr;
            const Notice fall{state.names("downed"),
                              who->name,
                              blow ? spelling(state, blow->id) : Name(),
                              foe ? foe->key : Name(),
                              {},
                              {},
                              who->table};
            Events reports(state.pool);
            if (blow) reports.push_back(blow);
            for (const auto& [victim, event] : happened.falls)
                if (victim == who) reports.push_back(event);
            if (who->down) fire(state, fall, reports, out);
        }
    }

    void take_control() {
        const Actor* first = leader(world);
        if (first && happened.leader_before && happened.leader_before != first->key && in_battle(state))
            notice("leader.changed", first->name, nullptr);
    }

    void party_gauge() {
        if (!happened.gauge_before) return;
        const auto [bars, was_full] = *happened.gauge_before;
        if (world.gauge_full && !was_full)
            notice("gauge.full", {}, nullptr);
        else if (world.gauge_bars > bars)
            notice("gauge.bar", {}, nullptr);
    }

    // Another enemy joins a fight that is old enough, or several become one.
    void enemy_ranks() {
        if (!happened.engaged_before || !in_battle(state)) return;
        const Set &engaged = world.engaged, &joined = world.joined;
        auto notice_of = [&](View on, const Name& key) {
            notice(on, {}, nullptr, filed(world.enemies, key)->name, key);
        };
        if (state.clock >= *state.fight.began + settings.reinforcement_after_seconds && !joined.empty() &&
            joined.size() < engaged.size())
            notice_of("enemy.reinforcement", *joined.begin());
        else if (*happened.engaged_before > 1 && engaged.size() == 1)
            notice_of("enemy.last", *engaged.begin());
    }
};

}  // namespace

void noticed(State& state, const Happenings& happened, Requests& out) {
    Noticing noticing{state, happened, out};
    for (const Event* event : noticing.in_turn()) noticing.deed(*event);
    for (const Blow& blow : happened.blows) {
        noticing.hit_roll(blow);
        noticing.wounds(blow);
        noticing.enemy_low(blow);
    }
    noticing.downed();
    noticing.take_control();
    noticing.party_gauge();
    noticing.enemy_ranks();
}

// The `speak` events, in the game's own order.
void asked_by_game(State& state, const Happenings& happened, Requests& out) {
    for (const Event* event : happened.deeds)
        if (event->type == XV_SPEAK) Noticing{state, happened, out}.speak(*event);
}

}  // namespace xeno
