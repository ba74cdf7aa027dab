// A speaker's face at any moment of a line.
#pragma once

#include "../core/bank.h"
#include "../project/rig.h"

namespace xeno {

// A line, `elapsed` seconds into its take. For a take with no keys, the bank has those of a flap.
struct Utterance {
    const Keys& keys;
    const LipSync& settings;
    const Line& line;
    double duration, elapsed;
};

// The first `count` of a rig's controls; with no utterance, at rest.
void controls_at(const Rig& rig, const optional<Utterance>& said, float* weights, size_t count);

}  // namespace xeno
