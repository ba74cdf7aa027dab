// What a game tells the core. One type serves every kind, and a field that its kind lacks is empty.
#pragma once

#include "values.h"

namespace xeno {

// What a party's entry, or an event, says of someone.
struct Description {
    Name id;
    optional<Int> level;
    optional<double> max_hp;
    optional<Position> pos;
};

using GivenFacts = List<std::pair<Name, Given>>;

struct Event : Description {
    explicit Event(Pool& pool) : members(pool), targets(pool), facts(pool) {}
    xv_event_type type = XV_PING;
    optional<double> t, damage, hp, yaw;
    optional<Int> bars;
    Name leader, kind, art, target, roll, category, to, ref, line, voice, text;
    Name state;  // as JSON
    bool full = false, active = false, force = false;
    List<Description> members;
    List<Name> targets;
    GivenFacts facts;  // also a `facts` event's `set`
};
using Events = List<const Event*>;

}  // namespace xeno
