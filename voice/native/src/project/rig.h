// A rig: a table from visemes, the jaw, gestures and expressions to a face's own controls.
#pragma once

#include "track.h"

namespace xeno {

// One row: its control gains the input, times the weight, and times the jaw or the free part of the lips.
struct Term {
    enum Input : std::uint8_t { JAW = VISEMES, BROW, NOD, BLINK, EXPRESSION, INPUTS };  // after the visemes
    enum Times : std::uint8_t { ALONE, BY_JAW, BY_FREE, TIMES };
    Input input;
    Times times;
    float weight;
    Name expression;  // folded; empty for any other input
};

struct Control {
    Name name;
    size_t terms_end;  // its terms follow those of the control before it
};

// What a face is doing, before any rig.
class Inputs {
public:
    void add(const Pose& pose);
    void finish(const Gestures& gestures, const Name& expression, double weight);  // after the last pose
    double value_for(const Term& term) const;

private:
    double alone_[Term::INPUTS] = {}, with_jaw_[Term::INPUTS] = {};
    double jaw_ = 0, free_ = 1, silence_ = 1;
    Name expression_;
};

struct Rig {
    explicit Rig(Pool& pool) : controls(pool), terms(pool) {}
    void mix(const Inputs& inputs, float* weights, size_t count) const;  // the first `count` controls

    bool is_vrm = false;  // it plays the keys' own curves
    List<Control> controls;
    List<Term> terms;
};

}  // namespace xeno
