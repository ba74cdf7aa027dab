// What is baked of a face: timed visemes with their strengths, the jaw, stresses and blinks.
// docs/reference/files.md gives the arithmetic.
#pragma once

#include "curves.h"

namespace xeno {

enum class Viseme : std::uint8_t { sil, pp, ff, th, dd, kk, ch, ss, nn, rr, aa, e, ih, oh, ou };
constexpr size_t VISEMES = 15, SHAPES = 5;

// At full strength a viseme keeps the jaw between `least` and `most`. It fades in over `lead` seconds before it
// begins, and out over `lag` after it ends. `grip` is how much of the lips it takes from an expression.
struct Manner {
    double least, most, lead, lag, grip;
};
const Manner& manner_of(Viseme viseme);

struct Pose {
    Viseme viseme = Viseme::sil;
    double share = 0, strength = 0, jaw = 0;
};

struct Gestures {
    double brow = 0, nod = 0, blink = 0;
};

// Times are seconds into the take.
struct Track {
    double duration = 0;
    Curve cues;                       // each one's start and strength
    const Viseme* visemes = nullptr;  // one for each cue
    Curve jaw, stresses, blinks;

    std::array<Pose, 2> poses(double time) const;  // one that is not needed has no share
    Gestures gestures(double time) const;
    double presence(double time) const;  // how much of the row's expression shows
};

struct Keys {
    Track track;
    Curve curves[SHAPES];  // those of the vrm rig
};

}  // namespace xeno
