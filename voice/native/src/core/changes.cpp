// Applies a moment's events to the world. It asks for no line, and only notes what happened for the triggers.
#include <tuple>

#include "core.h"

namespace xeno {

namespace {

struct Changes {
    State& state;
    Moment& moment;
    World& world = state.world;
    Fight& fight = state.fight;

    void deed(const Event& event) { moment.deeds.push_back(&event); }

    // Who is there, and where

    // Take what the entry gives, and keep the rest. Someone unhurt stays unhurt when their maximum changes.
    static void describe(Actor& who, const Description& entry) {
        if (entry.max_hp.value_or(0) > 0) {
            if (!who.hp || who.hp == who.max_hp) who.hp = entry.max_hp;
            who.max_hp = entry.max_hp;
        }
        if (entry.level) who.level = entry.level;
        if (entry.pos) who.pos = entry.pos;
    }

    // A table that an enemy or a bystander speaks from is not a party member's.
    void introduce(Actor& who, const Event& event) {
        describe(who, event);
        if (event.kind) who.table = fold(event.kind);
        moment.moved = true;
        set_facts(state, who.key, given_facts(event.facts));
        if (has(state.bank->party, who.table) && world.outsiders.insert(who.table).second) seat_default_party(state);
    }

    XENO_SELDOM void on_party(const Event& event) {
        Actors party(state.pool);
        for (const Description& entry : event.members) {
            Actor* who = member(world, entry.id);
            if (!who) who = new_actor(world, spelling(state, entry.id), fold(entry.id));
            describe(*who, entry);
            const auto twin =
                std::find_if(party.begin(), party.end(), [&](Actor* other) { return other->key == who->key; });
            if (twin == party.end())
                party.push_back(who);
            else
                *twin = who;
        }
        for (Actor* who : world.party)
            if (!has(party, who)) moment.silenced.push_back(who->key);
        world.party.swap(party);
        world.leader = member(world, event.leader) ? fold(event.leader) : world.party[0]->key;
        world.party_is_named = moment.moved = true;
    }

    Actor& enemy_or_new(const Name& id) {
        Actor* known = enemy(world, id);
        return known ? *known : *add_enemy(state, id);
    }

    void on_enemy(const Event& event) {
        const Actor* known = enemy(world, event.id);
        if (known && !is_alive(*known)) forget_enemy(state, known->key);  // a dead enemy's id is being used again
        introduce(enemy_or_new(event.id), event);
    }

    XENO_SELDOM void on_npc(const Event& event) {
        const Name key = fold(event.id);
        if (world.enemies.count(key)) {  // it has stopped fighting for good
            note_ranks();
            take_off_field(state, key);
        }
        Actor* known = filed(world.npcs, key);
        introduce(known ? *known : *add_npc(state, event.id), event);
    }

    void on_move(const Event& event) {
        Actor* who = actor(world, event.id);
        if (!who || who->pos == event.pos) return;
        who->came_from = who->pos.value_or(Position{});
        who->pos = event.pos;
        who->moved_at = state.clock;
        moment.moved = true;
    }

    void on_leader(const Event& event) {
        if (!member(world, event.id)) return deed(event);
        if (fold(event.id) == world.leader) return;
        if (!moment.leader_before) moment.leader_before = world.leader;
        world.leader = fold(event.id);
        moment.moved = true;
    }

    void on_level_up(const Event& event) {
        if (Actor* who = actor(world, event.id)) who->level = event.level;
        deed(event);
    }

    void on_gauge(const Event& event) {
        if (!moment.gauge_before) moment.gauge_before.emplace(world.gauge_bars, world.gauge_full);
        world.gauge_bars = *event.bars;
        world.gauge_full = event.full;
    }

    // Wounds

    void fall(Actor& who) {
        if (who.down) return;
        who.down = fight.someone_fell = true;
        who.hp = 0.0;
        moment.silenced.push_back(who.key);
        if (!has(moment.fallen, &who)) moment.fallen.push_back(&who);
    }

    void on_hit(const Event& hit) {
        Actor* target = actor(world, hit.target);
        if (!target) return moment.blows.push_back({&hit, nullptr, {}, {}});
        if (!target->hp && hit.hp && hit.damage) target->hp = *hit.hp + *hit.damage;
        const optional<Int> before = health(*target);
        if (hit.hp)
            target->hp = target->down ? 0.0 : *hit.hp;
        else if (target->hp && hit.damage.value_or(0) != 0 && hit.roll.view() != "miss")
            target->hp = std::max(0.0, *target->hp - *hit.damage);
        moment.blows.push_back({&hit, target, before, health(*target)});
        if (hit.hp && *hit.hp <= 0 && member(world, hit.target)) fall(*target);
    }

    void on_health(const Event& event) {
        Actor* who = actor(world, event.id);
        if (!who) return;
        who->hp = event.hp;
        if (*event.hp > 0)
            who->down = false;
        else if (member(world, event.id))
            fall(*who);
    }

    void on_downed(const Event& event) {
        Actor* who = member(world, event.id);
        who ? fall(*who) : deed(event);
    }

    void on_revive(const Event& event) {
        if (Actor* target = member(world, event.target); target && target->down) {
            target->down = false;
            if (target->hp == 0.0) target->hp.reset();
        }
        deed(event);
    }

    // The fight's course

    void begin_fight() {
        if (in_battle(state)) return;
        fight.began = state.clock;
        fight.start_was_called = false;
        fight.victory_due = NEVER;
        fight.mightiest_beaten = {};
        state.banter_since.reset();
        ++state.memory.fights;
    }

    void end_fight() {
        if (fight.began) fight.lasted = state.clock - *fight.began;
        moment.fight_ended |= in_battle(state);
        fight.began.reset();
        state.banter_since = state.clock;
        while (!world.engaged.empty()) disengage(world, Name(*world.engaged.begin()));
    }

    void note_ranks() {
        if (!moment.engaged_before) moment.engaged_before = count_engaged(world);
    }

    void on_engaged(const Event& event) {
        begin_fight();
        note_ranks();
        const Actor& foe = enemy_or_new(event.id);
        engage(world, foe.key);
        world.unsighted.erase(foe.key);
    }

    void on_disengaged(const Event& event) {
        if (const Actor* foe = enemy(world, event.id)) {
            note_ranks();
            disengage(world, foe->key);
            moment.enemy_left = true;
        }
    }

    Actor* depart(const Name& name) {
        const Name key = fold(name);
        if (world.npcs.count(key)) {
            forget_npc(state, key);
            moment.silenced.push_back(key);
        }
        if (!world.enemies.count(key)) return nullptr;
        note_ranks();
        Actor* foe = world.departed[key] = take_off_field(state, key);
        foe->down = true;
        moment.gone.push_back(key);
        moment.silenced.push_back(key);
        return foe;
    }

    void on_defeated(const Event& event) {
        Actor* foe = depart(event.id);
        if (!foe) return;
        moment.defeated.push_back(foe);
        auto might = [](const Actor* who) {
            return std::make_tuple(who->max_hp.value_or(0), who->level.value_or(0), who->key.view());
        };
        const Actor* rival = filed(world.departed, fight.mightiest_beaten);
        fight.mightiest_beaten = (rival && might(foe) < might(rival) ? rival : foe)->key;
    }

    void on_removed(const Event& event) {
        if (const Actor* foe = enemy(world, event.id))
            moment.enemy_left |= world.engaged.count(foe->key) || world.enemies.size() == 1;
        depart(event.id);
    }

    void on_outcome(bool& is_counted, View fact) {
        end_fight();
        if (!is_counted) count(state, fact);
        is_counted = true;
    }

    // The game's own controls

    void on_conversation(const Event& event) {
        moment.conversation_began = event.active && (moment.conversation_began || !world.in_conversation);
        world.in_conversation = event.active;
        moment.moved = true;
    }

    void on_stop(const Name& id) {
        if (id) return moment.silenced.push_back(fold(id));
        moment.all_silenced = true;
        fight.victory_due = NEVER;
    }

    // All speech stops, and what has happened so far in this moment asks for none.
    void start_afresh() {
        on_stop({});
        moment.deeds.clear();
        moment.blows.clear();
        moment.fallen.clear();
        moment.defeated.clear();
        moment.engaged_before.reset();
        moment.gauge_before.reset();
        moment.leader_before = fight.mightiest_beaten = {};
        moment.won = false;
    }

    // Nothing that came before it may change the loaded state.
    XENO_SELDOM void on_load(const Event& event) {
        answer_saves(state, moment);
        start_afresh();
        world.departed.clear();
        load(state, event.state);
    }

    XENO_SELDOM void on_reset() {
        end_fight();
        start_afresh();
        moment.fight_ended = fight.someone_fell = state.paused = world.in_conversation = world.gauge_full = false;
        world.gauge_bars = 0;
        while (!world.enemies.empty()) forget_enemy(state, world.enemies.begin()->second->key);
        while (!world.npcs.empty()) forget_npc(state, world.npcs.begin()->second->key);
        for (Actor* who : world.party) {
            who->down = false;
            who->hp = who->max_hp;
            who->moved_at = LONG_AGO;
        }
    }

    void on(const Event& event) {
        switch (event.type) {
            case XV_PARTY:
                return on_party(event);
            case XV_ENEMY:
                return on_enemy(event);
            case XV_NPC:
                return on_npc(event);
            case XV_FACTS:
                return set_facts(state, fold(event.id), given_facts(event.facts));
            case XV_SAVE:
                ++moment.saves_due;
                return;
            case XV_LOAD:
                return on_load(event);
            case XV_MOVE:
                return on_move(event);
            case XV_LISTENER:
                world.listener = Ear{*event.pos, *event.yaw};
                return;
            case XV_LEADER:
                return on_leader(event);
            case XV_LEVEL_UP:
                return on_level_up(event);
            case XV_GAUGE:
                return on_gauge(event);
            case XV_HIT:
                return on_hit(event);
            case XV_HEALTH:
                return on_health(event);
            case XV_DOWNED:
                return on_downed(event);
            case XV_REVIVE:
                return on_revive(event);
            case XV_DRAW:
                begin_fight();
                return deed(event);
            case XV_ENGAGED:
                return on_engaged(event);
            case XV_DISENGAGED:
                return on_disengaged(event);
            case XV_DEFEATED:
                return on_defeated(event);
            case XV_REMOVED:
                return on_removed(event);
            case XV_WON:
                return on_outcome(moment.won, "wins");
            case XV_WIPED:
                return on_outcome(moment.wiped, "wipes");
            case XV_CONVERSATION:
                return on_conversation(event);
            case XV_PAUSE:
                state.paused = event.active;
                return;
            case XV_STOP:
                return on_stop(event.id);
            case XV_RESET:
                return on_reset();
            default:
                return deed(event);
        }
    }
};

}  // namespace

void apply(State& state, const List<Event>& events, Moment& moment) {
    Changes changes{state, moment};
    Events stretch(state.pool);

    auto next = events.begin();
    if (is_ordered(events))
        while (next != events.end()) changes.on(*next++);
    for (; next != events.end(); stretch.clear()) {
        stretch.reserve(events.size());
        for (; next != events.end() && !is_divider(*next); ++next) stretch.push_back(&*next);
        put_in_order(state, stretch);
        if (next != events.end()) stretch.push_back(&*next++);
        for (const Event* event : stretch) changes.on(*event);
    }
    if (moment.enemy_left && in_battle(state) && state.world.engaged.empty()) changes.end_fight();
}

// When the moment is over, or before a load would lose what they ask for.
void answer_saves(const State& state, Moment& moment) {
    if (!moment.saves_due) return;
    for (const Name saved = save(state); moment.saves_due; --moment.saves_due) moment.saved.push_back(saved);
}

}  // namespace xeno
