// What a moment's events did, as noted for the triggers. The fields mean what they do in happenings.py.
#pragma once

#include "events.h"
#include "state.h"

namespace xeno {

struct Blow {
    const Event* hit;
    Actor* target;
    optional<Int> before, after;
};

struct Happenings {
    explicit Happenings(Pool& pool)
        : deeds(pool),
          sent(pool),
          blows(pool),
          falls(pool),
          fallen(pool),
          defeated(pool),
          silenced(pool),
          saved(pool),
          gone(pool) {}
    Events deeds, sent;
    List<Blow> blows;
    List<std::pair<const Actor*, const Event*>> falls;
    Actors fallen, defeated;
    List<Name> silenced, saved, gone;
    optional<Int> engaged_before;
    optional<std::pair<Int, bool>> gauge_before;
    Name leader_before;
    Int saves_due = 0;
    bool wiped = false, all_silenced = false, moved = false, enemy_left = false, won = false, fight_ended = false,
         conversation_began = false;
    bool is_only_movement() const {
        return deeds.empty() && sent.empty() && blows.empty() && fallen.empty() && !engaged_before && !gauge_before &&
               !leader_before;
    }
};

}  // namespace xeno
