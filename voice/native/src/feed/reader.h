// A feed's lines, and its times as a clock that only runs forward.
#pragma once

#include "../core/events.h"

namespace xeno {

constexpr double MAX_JUMP = 3600;        // seconds between two events
constexpr size_t MAX_TOGETHER = 10'000;  // events judged as one moment

// Gives each event its time: a missing or backward `t` is now. A game's clock may start again at a `reset`.
class FeedClock {
public:
    optional<double> now;

    // False if `t` jumps too far.
    bool place(const Event& event) {
        if (!event.t) {
            now = now.value_or(0);
            return true;
        }
        const double time = *event.t + offset_;
        const bool jumps = now && time - *now > MAX_JUMP;
        if (jumps && is_timed_) return false;
        if (jumps || (now && time < *now && event.type == XV_RESET))
            offset_ = *now - *event.t;
        else if (!now || time > *now)
            now = time;
        return is_timed_ = true;
    }

private:
    double offset_ = 0;
    bool is_timed_ = false;
};

// The line less its padding; empty if it is a remark.
inline View event_in(View line) {
    constexpr View PADDING[] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xEF\xBB\xBF", View("\0", 1), "\x1A"};
    for (size_t size = 0; size != line.size() && !(line.front() == '{' && line.back() == '}');) {
        size = line.size();
        for (View pad : PADDING) {
            if (starts_with(line, pad)) line.remove_prefix(pad.size());
            if (line.size() >= pad.size() && line.substr(line.size() - pad.size()) == pad)
                line.remove_suffix(pad.size());
        }
        if (line.empty()) break;
    }
    return starts_with(line, "#") || starts_with(line, "//") ? View() : line;
}

}  // namespace xeno
