// Where a voice sits between the speakers, and how loud it is from there. No decision rests on it.
#pragma once

#include "../core/core.h"
#include "../present/screen.h"

namespace xeno {

// The pan is the sine of the bearing. Other channels are ducked under a line of the party's.
inline Aim aim(const State& state, const Screen& screen, const Record& spoke, const Actor* who) {
    constexpr double SAME_SPOT = 1, RADIANS = 3.14159265358979323846 / 180;
    const Settings& settings = state.settings();
    const Ear listener = ear(state.world);
    const Position from = who && who->pos ? *who->pos : listener.pos;
    const double dx = from[0] - listener.pos[0], dy = from[1] - listener.pos[1];
    const double pan = std::hypot(dx, dy) >= SAME_SPOT ? std::sin(std::atan2(dy, dx) - listener.yaw * RADIANS) : 0;
    const double full = static_cast<double>(settings.full_volume_distance),
                 away = std::sqrt(squared_distance(from, listener.pos));
    const bool is_ducked =
        spoke.rule->channel.view() != PARTY_CHANNEL && any(screen.open(), [](const Shown* other) {
            return other->spoke.rule->channel.view() == PARTY_CHANNEL && !other->spoke.rule->overlaps;
        });
    const double decibels = spoke.line->volume + spoke.rule->volume + (is_ducked ? settings.duck_volume : 0);
    return {pan, (away > full ? full / away : 1) * std::pow(10.0, decibels / 20) * settings.dialogue_volume};
}

}  // namespace xeno
