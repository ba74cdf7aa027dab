// What a game tells the core. One type serves every kind, and a field that its kind lacks is empty.
#pragma once

#include "bank.h"

namespace xeno {

// What a party's entry, or an event, says of someone.
struct Description {
    Name id, kind;
    optional<Int> level;
    optional<double> max_hp;
    optional<Position> pos;
};

using GivenFacts = List<std::pair<Name, Given>>;

struct Event : Description {
    explicit Event(Pool& pool) : members(pool), targets(pool), facts(pool), more(pool) {}
    xv_event_type type = XV_PING;
    optional<double> t, damage, hp, yaw;
    optional<Int> bars;
    Name leader, art, target, roll, category, to, ref, line, voice, text;
    Name name;   // of the game's own
    Name state;  // as JSON
    bool full = false, active = false, force = false;
    List<Description> members;
    List<Name> targets;
    GivenFacts facts;  // also a `facts` event's `set`, and the fields of the game's own
    GivenFacts more;   // the fields that a game has added to one of ours
};
using Events = List<const Event*>;

GivenFacts fields_of(Names& names, const Event& event);

// As the bank files its triggers.
inline Name key_of(const Bank& bank, const Event& event) {
    return event.type == XV_OWN ? event_key(event.name) : bank.event_keys[event.type];
}

}  // namespace xeno
