// Reading and writing facts: the game's own, and those that the runtime keeps.
#include "core.h"

namespace xeno {

constexpr size_t MAX_FACTS = 10'000, MAX_OWN_FACTS = 100, MAX_ACTORS = 20'000;
constexpr View ROLES[] = {"speaker", "to", "enemy"};

static Value or_unset(const Value* value) { return value ? *value : Value(); }

static Value fact_of(const State& state, const Actor& who, View name) {
    if (name == "hp") return number_value(who.down ? 0 : std::clamp<Int>(health(who).value_or(ONE), 0, ONE));
    if (name == "level" && who.level) return value_of({XV_NUMBER, static_cast<double>(*who.level)});
    if (name == "kind") return value_of({XV_WORD, 0, who.table});
    return or_unset(get(state.memory.own_facts, who.key, state.names(name)));
}

// A victory line knows how long its fight took.
static Int fight_seconds(const State& state, const Request& request) {
    if (state.fight.began) return state.clock - *state.fight.began;
    return is_within(request.category, "victory") ? state.fight.lasted : 0;
}

// Those that are fighting; or, before any is, those in sight.
static Int count_enemies(const State& state) {
    const World& world = state.world;
    if (!world.engaged.empty()) return length(world.engaged);
    const Position here = place(world, nullptr);
    return std::count_if(world.enemies.begin(), world.enemies.end(), [&](const auto& foe) {
        return is_alive(*foe.second) &&
               is_near(foe.second->pos.value_or(here), here, state.settings().enemy_sighted_radius);
    });
}

static Value kept_fact(const Lookup& lookup, View name) {
    const State& state = lookup.state;
    const View head = partition(name).first, rest = partition(name).second;
    if (has(ROLES, head) && !rest.empty()) {
        const Actor* who = lookup.role(head);
        return who ? fact_of(state, *who, rest)
                   : or_unset(get(state.memory.own_facts, lookup.owner(head), state.names(rest)));
    }
    if (head == "said") {
        const auto [table, row] = partition(rest);
        const LineMemory* memory = get(state.memory.lines, state.names(table), state.names(row));
        return memory ? number_value(memory->said * ONE) : Value();
    }
    if (name == "party.size") return number_value(length(state.world.party) * ONE);
    if (head == "party") {
        const bool stands = any(state.world.party, [&](Actor* who) {
            return !who->down && (fact_key(who->key).view() == rest || fact_key(who->table).view() == rest);
        });
        return stands ? switch_value(true) : Value();
    }
    if (name == "fight.seconds") return number_value(fight_seconds(state, lookup.request));
    if (name == "quiet.seconds") return number_value(state.playing.empty() ? state.clock - state.quiet_since : 0);
    if (name == "enemies") return number_value(count_enemies(state) * ONE);
    return name == "in_battle" ? switch_value(in_battle(state)) : Value();
}

Value Lookup::value(const Name& name) const {
    if (const Value* own = get(request.facts, name)) return *own;
    const Value kept = kept_fact(*this, name);
    return kept.is_set() ? kept : or_unset(get(state.memory.facts, name));
}

const Actor* Lookup::role(View name) const {
    const World& world = state.world;
    if (name == "speaker") return &speaker;
    const Actor* addressee = request.addressee ? actor(world, request.addressee) : nullptr;
    if (name == "to") return addressee;
    for (const Map<Actor*>* among : {&world.enemies, &world.departed})
        if (const Actor* about = filed(*among, request.about)) return about;
    for (const Actor* who : {&speaker, addressee})
        if (who && world.enemies.count(who->key)) return who;
    return nearest_enemy(world, speaker);
}

// The key of their own facts, or empty. A trigger's To has those even if only the event names them.
Name Lookup::owner(View name) const {
    if (const Actor* who = role(name)) return who->key;
    return name == "to" && request.trigger && request.trigger->row ? fold(request.addressee) : Name();
}

Facts given_facts(const GivenFacts& given) {
    Facts facts(given.get_allocator());
    for (const auto& [name, value] : given) facts[fact_key(name)] = value_of(value);
    return facts;
}

static bool is_used(const State& state, const Name& name, bool is_own) {
    if (!is_own) return state.bank->facts.count(name) != 0;
    return any(ROLES, [&](View role) { return state.bank->facts.count(state.names.join({role, ".", name})); });
}

// `owner` is an actor's key, or empty for the world. Past a limit, only facts that some line uses are taken.
void set_facts(State& state, const Name& owner, const Facts& facts) {
    Map<Facts>& own = state.memory.own_facts;
    if (facts.empty() || (owner && !own.count(owner) && own.size() >= MAX_ACTORS)) return;
    Facts& held = *(owner ? &entry_for(own, owner) : &state.memory.facts);
    for (const auto& [name, value] : facts) {
        if (!value.is_set())
            held.erase(name);
        else if (held.count(name) || held.size() < (owner ? MAX_OWN_FACTS : MAX_FACTS) ||
                 is_used(state, name, bool(owner)))
            held[name] = value;
    }
    if (owner && held.empty()) own.erase(owner);
}

static Value plus(const Value& old, Int amount) {
    return number_value(std::clamp(old.number + amount, -LARGEST * ONE, LARGEST * ONE));
}

void count(State& state, View name) {
    Value& value = state.memory.facts[state.names(name)];
    value = plus(value, ONE);
}

// What a row's Remember cell says.
void remember(const Lookup& lookup, const List<Change>& changes) {
    State& state = lookup.state;
    for (const Change& change : changes) {
        const auto [role, own_name] = partition(change.fact);
        const bool is_own = has(ROLES, role) && !own_name.empty();
        const Name owner = is_own ? lookup.owner(role) : Name(), name = is_own ? state.names(own_name) : change.fact;
        if (is_own && !owner) continue;
        const Value old = or_unset(owner ? get(state.memory.own_facts, owner, name) : get(state.memory.facts, name));
        Facts changed(state.pool);
        changed[name] = change.adds && change.value.type == XV_NUMBER ? plus(old, change.value.number) : change.value;
        set_facts(state, owner, changed);
    }
}

}  // namespace xeno
