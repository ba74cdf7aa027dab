// A value over time, as keys joined by straight lines.
#pragma once

#include "../core/units.h"

namespace xeno {

struct Key {
    std::int32_t microseconds;
    float weight;
    double time() const { return seconds(microseconds); }
};

// A run of keys in the order of their times. It does not own them.
struct Curve {
    const Key* keys = nullptr;
    size_t size = 0;

    // How many keys lie at or before this time.
    size_t count_to(double time) const {
        const auto is_later = [](double moment, const Key& key) { return moment < key.time(); };
        return static_cast<size_t>(std::upper_bound(keys, keys + size, time, is_later) - keys);
    }

    // Linear between keys, zero outside them.
    double sample(double time) const {
        const size_t after = count_to(time);
        if (!after) return 0;
        const Key& last = keys[after - 1];
        if (after == size) return time == last.time() ? last.weight : 0;
        const Key& next = keys[after];
        return last.weight + (next.weight - last.weight) * (time - last.time()) / (next.time() - last.time());
    }
};

}  // namespace xeno
