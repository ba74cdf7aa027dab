// Puts one moment's events in a fixed order, so that the order in which a game sends them changes nothing.
#include <tuple>

#include "core.h"

namespace xeno {

namespace {

constexpr int AGAIN = 14, LAST = 2 * AGAIN;

int step_of(xv_event_type type) {
    switch (type) {
        case XV_STOP:
            return 0;
        case XV_PARTY:
            return 1;
        case XV_ENEMY:
        case XV_NPC:
            return 2;
        case XV_LEADER:
            return 3;
        case XV_ENGAGED:
        case XV_DRAW:
            return 4;
        case XV_HIT:
        case XV_HEALTH:
            return 5;
        case XV_DOWNED:
            return 6;
        case XV_REVIVE:
            return 7;
        case XV_ART:
        case XV_SWING:
        case XV_JUMP:
        case XV_TALENT_READY:
        case XV_REACTION:
        case XV_LEVEL_UP:
        case XV_GAUGE:
        case XV_TALK:
        case XV_SPEAK:
            return 8;
        case XV_DISENGAGED:
            return 9;
        case XV_DEFEATED:
            return 10;
        case XV_REMOVED:
            return 11;
        case XV_WIPED:
            return 12;
        case XV_WON:
            return 13;
        default:
            return LAST;
    }
}

double hp_before(const Event& hit) { return hit.hp ? *hit.hp + hit.damage.value_or(0) : 1e299; }

// The events that make sense only after their opposite: a new enemy under a beaten one's id, say.
class Sequels {
public:
    Sequels(const State& state, const Events& events)
        : world_(state.world), gone_(state.pool), arrived_(state.pool), back_(state.pool), revived_(state.pool) {
        for (const Event* event : events) {
            if (event->type == XV_DEFEATED || event->type == XV_REMOVED) gone_.insert(fold(event->id));
            if (event->type == XV_ENEMY) arrived_.insert(fold(event->id));
            if (event->type == XV_DISENGAGED) back_.insert(fold(event->id));
            if (event->type == XV_REVIVE) revived_.insert(fold(event->target));
            if (event->type == XV_WON || event->type == XV_WIPED) is_over_ = in_battle(state);
        }
        runs_into_next_ =
            is_over_ && any(events, [&](const Event* event) { return event->type == XV_ENGAGED && include(*event); });
    }

    bool include(const Event& event) const {
        const Name key = fold(event.id);
        if (event.type == XV_ENGAGED)
            return is_reborn(key) ||
                   (world_.engaged.count(key) ? back_.count(key) != 0 : is_over_ && !gone_.count(key));
        if (event.type == XV_DOWNED) {
            const Actor* who = friend_named(world_, key);
            return who && who->down && revived_.count(key);
        }
        return event.type == XV_DRAW ? runs_into_next_ : event.type == XV_ENEMY && is_reborn(key);
    }

private:
    bool is_reborn(const Name& key) const {
        return arrived_.count(key) && gone_.count(key) && world_.enemies.count(key);
    }
    const World& world_;
    Set gone_, arrived_, back_, revived_;
    bool is_over_ = false, runs_into_next_ = false;
};

bool starts_a_blow(const Event& report, const Events& events) {
    return any(events, [&](const Event* hit) {
        return hit->type == XV_HIT && hit->damage.value_or(0) != 0 && hp_before(*hit) == *report.hp &&
               fold(hit->target) == fold(report.id);
    });
}

}  // namespace

// True of most moments, which only move people about.
bool is_ordered(const List<Event>& events) {
    return events.size() < 2 || !any(events, [](const Event& event) { return step_of(event.type) != LAST; });
}

// A stretch between dividers, by the state as it is when the stretch is reached.
void put_in_order(const State& state, Events& stretch) {
    struct Ranked {
        std::tuple<int, double, bool> rank;
        const Event* event;
    };
    const Sequels sequels(state, stretch);
    List<Ranked> ranked(state.pool);
    ranked.reserve(stretch.size());
    for (const Event* event : stretch) {
        // Blows land from the highest health down. A `health` is the last word, unless a blow starts from it.
        double within = event->type == XV_HIT ? -hp_before(*event) : 0;
        if (event->type == XV_HEALTH) within = starts_a_blow(*event, stretch) ? -*event->hp : 1e300;
        ranked.push_back(
            {{step_of(event->type) + (sequels.include(*event) ? AGAIN : 0), within, event->type == XV_HIT}, event});
    }
    sort_stably(ranked, [](const Ranked& a, const Ranked& b) { return a.rank < b.rank; });
    for (size_t at = 0; at < ranked.size(); ++at) stretch[at] = ranked[at].event;
}

}  // namespace xeno
