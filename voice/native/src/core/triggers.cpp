// What a moment asks for, one function a trigger. They run once all of its events have changed the world.
#include <tuple>

#include "core.h"

namespace xeno {

bool lands(const Blow& blow) { return blow.hit->roll.view() == "hit" || blow.hit->roll.view() == "critical"; }
bool hurts(const Blow& blow) { return blow.hit->damage.value_or(1) > 0; }
bool crosses(const Blow& blow, Int share) {
    return blow.after && *blow.after <= share && share < blow.before.value_or(ONE);
}

// The enemy whose blow left the member with least; of several, the first by name.
Actor* feller(const State& state, const Happenings& happened, const Actor& victim) {
    auto rank = [](const Event* hit) { return std::make_pair(hit->hp.value_or(0), hit->id.view()); };
    const Event* last = nullptr;
    for (const Blow& blow : happened.blows) {
        if (blow.target == &victim && blow.hit->roll.view() != "miss" && victim.down &&
            (!last || rank(blow.hit) < rank(last)))
            last = blow.hit;
    }
    return last ? enemy(state.world, last->id) : nullptr;
}

namespace {

constexpr Int LEVEL_UP_BURST = 2 * ONE;
// Those that may ask for a line, in the order of their names, which settles a tie.
constexpr xv_event_type DEEDS[] = {XV_ART,      XV_DOWNED, XV_DRAW,  XV_JUMP,         XV_LEADER, XV_LEVEL_UP,
                                   XV_REACTION, XV_REVIVE, XV_SWING, XV_TALENT_READY, XV_TALK};

struct Triggers {
    State& state;
    const Happenings& happened;
    Requests& out;
    World& world = state.world;
    const Settings& settings = state.settings();

    Request& ask(const Name& speaker, View category, const Name& addressee = {}, const Name& about = {}) {
        out.push_back(request_for(state, speaker, category, addressee, about));
        return out.back();
    }

    void own_line(const Event& event, View category) { ask(spelling(state, event.id), category); }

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

    Request& ask_with_answer(const Name& id, const Name& category, const Name& to) {
        Request& request = ask(spelling(state, id), category, to ? spelling(state, to) : Name());
        if (const View answer = usual_answer(category); to && !answer.empty()) {
            request.answerer = request.addressee;
            request.answer_category = state.names(answer);
        }
        return request;
    }

    // A row that is asked for by name brings its own category, and its addressee unless one is given.
    void speak(const Event& event) {
        const Name key = fact_key(event.line);
        const Actor* who = actor(world, event.id);
        const Table* table = who && key ? get(state.bank->tables, who->table) : nullptr;
        const Line* line = table ? get(table->lines, key) : nullptr;
        const Name& category = line ? line->category : event.category ? event.category : event.line;
        Request& request = ask_with_answer(event.id, category, event.to || !line ? event.to : line->addressee_key);
        request.art = event.art || !line ? event.art : line->art_key;
        request.forced = event.force;
        request.ref = event.ref;
        request.line = key;
        request.facts = given_facts(event.facts);
    }

    View enemy_strength(const Actor& who) const {
        const Actor* foe = nearest_enemy(world, who);
        if (!foe || !foe->level || !who.level) return "Even";
        if (*foe->level - *who.level >= settings.strong_level_gap) return "Strong";
        return *who.level - *foe->level >= settings.weak_level_gap ? "Weak" : "Even";
    }

    // The first standing member to draw in a fight.
    void battle_start(const Event& event) {
        const Actor* who = member(world, event.id);
        if (!who) return own_line(event, "BattleStart");
        if (state.fight.start_was_called || who->down) return;
        state.fight.start_was_called = true;
        ask(who->name, state.names.join(
                           {"BattleStart.", who->key == world.leader ? "Leader." : "Follower.", enemy_strength(*who)}));
    }

    // One of the allies that a heal or buff reached will thank the caster.
    const Actor* aid_received(const Actor& caster, const Event& event) {
        Actors allies(state.pool);
        for (const Name& name : event.targets)
            if (Actor* ally = member(world, name); ally && ally != &caster && !ally->down) allies.push_back(ally);
        return anyone_of(state, allies, "Aid.Received", &caster);
    }

    // In place of the art's name, some of the time; but only if it would be said, so it takes its roll here.
    void aid_given(Request& call) {
        Request offer = call;
        offer.category = state.names("Aid.Given");
        const Rule* rule = rule_for(*state.bank, offer.category, offer.art);
        if (!(roll(state.speaker_dice, settings.aid_given_chance) && rule && has_line(state, offer))) return;
        if (not_its_turn(state, offer, *rule) || said_too_often(state, offer, *rule)) return;
        call.category = offer.category;
        call.skips_chance = true;
    }

    void art(const Event& event) {
        const Actor* caster = member(world, event.id);
        const bool is_aid = caster && (event.kind.view() == "heal" || event.kind.view() == "buff");
        Request& call = ask(is_aid ? caster->name : spelling(state, event.id), "Art");
        call.art = event.art;
        if (!is_aid) {
            for (const Name& name : event.targets)
                if (const Actor* foe = enemy(world, name); foe && !call.about) call.about = foe->key;
            return;
        }
        const Actor* ally = aid_received(*caster, event);
        if (ally) {
            call.addressee = call.answerer = ally->name;
            call.answer_category = state.names("Aid.Received");
        }
        if (ally || event.targets.empty()) aid_given(call);
    }

    // The reviver names the ally, who then answers.
    void revive(const Event& event) { ask_with_answer(event.id, state.names("Revive.Given"), event.target); }

    // The leader calls one that lands on an enemy. A member who is toppled or dazed cries out.
    void reaction(const Event& event) {
        const View kind = event.kind;
        const Actor* who = member(world, event.target);
        if (!who)
            call_for_party(state,
                           kind == "break"    ? "Reaction.Break"
                           : kind == "topple" ? "Reaction.Topple"
                                              : "Reaction.Daze",
                           fold(event.target), out);
        else if (kind != "break" && !who->down)
            ask(who->name, "Hurt.Heavy");
    }

    // Once for a burst of them.
    void level_up(const Event& event) {
        if (const Actor* who = member(world, event.id)) {
            if (who->down) return;
            const Int since = state.clock - world.levelled_at;
            world.levelled_at = state.clock;
            if (since <= LEVEL_UP_BURST) return;
        }
        own_line(event, "LevelUp");
    }

    // Out of battle, the companion answers the leader.
    void talk(const Event& event) {
        const Actor* first = leader(world);
        const Name name = spelling(state, event.id);
        if (!in_battle(state)) ask(name, "Field.Talk", first && first->name != name ? first->name : Name());
    }

    void deed(const Event& event) {
        switch (event.type) {
            case XV_SWING:
                return own_line(event, "Effort.Attack");
            case XV_JUMP:
                return own_line(event, "Effort.Jump");
            case XV_TALENT_READY:
                return own_line(event, "TalentReady");
            case XV_DOWNED:
                return own_line(event, "Downed");  // this and the next, only from outside the party
            case XV_LEADER:
                return own_line(event, "TakeControl");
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

    // A line about the other party to the blow.
    void cry(const Blow& blow, const Actor& who, View category) {
        ask(who.name, category, {}, fold(member(world, blow.hit->id) ? blow.hit->target : blow.hit->id));
    }

    const Actor* wounded_member(const Blow& blow) const {
        const Actor* victim = member(world, blow.hit->target);
        return victim && lands(blow) && !victim->down ? victim : nullptr;
    }

    // Critical, Miss, Evade and a block. A blocked hit asks for nothing else.
    void hit_roll(const Blow& blow) {
        const Actor *attacker = member(world, blow.hit->id), *victim = member(world, blow.hit->target);
        const View rolled = blow.hit->roll;
        if (attacker && rolled == "critical") cry(blow, *attacker, "Critical");
        if (attacker && rolled == "miss") cry(blow, *attacker, "Miss");
        if (victim && rolled == "miss") cry(blow, *victim, "Evade");
        if (victim && rolled == "blocked" && !victim->down) cry(blow, *victim, "Effort.Block");
    }

    void hurt(const Blow& blow) {
        const Actor* victim = wounded_member(blow);
        if (victim && hurts(blow)) cry(blow, *victim, "Hurt.Light");
    }

    void low_health(const Blow& blow) {
        const Actor* victim = wounded_member(blow);
        if (victim && crosses(blow, settings.low_health_fraction)) cry(blow, *victim, "LowHP");
    }

    void enemy_low(const Blow& blow) {
        const Actor *attacker = member(world, blow.hit->id), *foe = blow.target;
        if (!attacker || !foe || !lands(blow) || member(world, blow.hit->target) || world.npcs.count(foe->key)) return;
        const bool survives = !foe->down && foe->hp.value_or(0) > 0;
        if (survives && crosses(blow, settings.enemy_low_health_fraction)) cry(blow, *attacker, "Enemy.Low");
    }

    // What is different when the moment is over

    void downed() {
        for (const Actor* who : happened.fallen) {
            const Actor* foe = feller(state, happened, *who);
            if (who->down) ask(who->name, "Downed", {}, foe ? foe->key : Name()).said_while_down = true;
        }
    }

    void take_control() {
        const Actor* first = leader(world);
        if (first && happened.leader_before && happened.leader_before != first->key && in_battle(state))
            ask(first->name, "TakeControl");
    }

    void party_gauge() {
        if (!happened.gauge_before) return;
        const auto [bars, was_full] = *happened.gauge_before;
        if (world.gauge_full && !was_full)
            call_for_party(state, "Gauge.Full", {}, out);
        else if (world.gauge_bars > bars)
            call_for_party(state, "Gauge.Bar", {}, out);
    }

    // Another enemy joins a fight that is old enough, or several become one.
    void enemy_ranks() {
        if (!happened.engaged_before || !in_battle(state)) return;
        const Set &engaged = world.engaged, &joined = world.joined;
        if (state.clock >= *state.fight.began + settings.reinforcement_after_seconds && !joined.empty() &&
            joined.size() < engaged.size())
            call_for_party(state, "Enemy.Reinforcement", *joined.begin(), out);
        else if (*happened.engaged_before > 1 && engaged.size() == 1)
            call_for_party(state, "Enemy.Last", *engaged.begin(), out);
    }
};

}  // namespace

void triggered(State& state, const Happenings& happened, Requests& out) {
    Triggers triggers{state, happened, out};
    for (const Event* event : triggers.in_turn()) triggers.deed(*event);
    for (const Blow& blow : happened.blows) {
        triggers.hit_roll(blow);
        triggers.hurt(blow);
        triggers.low_health(blow);
        triggers.enemy_low(blow);
    }
    triggers.downed();
    triggers.take_control();
    triggers.party_gauge();
    triggers.enemy_ranks();
}

// The `speak` events, in the game's own order.
void asked_by_game(State& state, const Happenings& happened, Requests& out) {
    for (const Event* event : happened.deeds)
        if (event->type == XV_SPEAK) Triggers{state, happened, out}.speak(*event);
}

}  // namespace xeno
