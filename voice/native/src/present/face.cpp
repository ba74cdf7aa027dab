#include "face.h"

namespace xeno {

namespace {

// Calls `look(time, share)` for each step back of an exponential ease, so that a face depends on the time and not on
// the frame rate. With lip-sync off there are none.
template <class Look>
void blend(const Utterance& said, Look look) {
    constexpr int STEPS = 12;
    constexpr double STEP = 0.25, DECAY = 0.7788007830714049;                 // in time constants; exp(-STEP)
    constexpr double FIRST_SHARE = (1 - DECAY) / (1 - 0.049787068367863944);  // exp(-STEP * STEPS); they sum to 1
    if (!said.settings.on || said.elapsed >= said.duration) return;
    const double speed = said.settings.blend_speed;
    double share = speed > 0 ? FIRST_SHARE : 1;
    for (int step = 0; step < (speed > 0 ? STEPS : 1); ++step, share *= DECAY)
        look(said.elapsed - (step ? STEP * step / speed : 0), share);
}

void mouth_at(const optional<Utterance>& said, float* weights, size_t count) {
    double mouth[SHAPES] = {}, total = 0;
    if (said) {
        blend(*said, [&](double time, double share) {
            for (size_t shape = 0; shape < SHAPES; ++shape)
                mouth[shape] +=
                    std::max(0.0, said->keys.curves[shape].sample(time)) * share * said->settings.weight_scale;
        });
    }
    for (double weight : mouth) total += weight;
    for (size_t shape = 0; shape < count; ++shape)
        weights[shape] = static_cast<float>(mouth[shape] / std::max(1.0, total));
}

}  // namespace

void controls_at(const Rig& rig, const optional<Utterance>& said, float* weights, size_t count) {
    if (rig.is_vrm) return mouth_at(said, weights, count);
    Inputs inputs;
    if (said && said->elapsed < said->duration) {
        const Track& track = said->keys.track;
        const double scale = said->settings.weight_scale;
        blend(*said, [&](double time, double part) {
            for (const Pose& pose : track.poses(time))
                inputs.add({pose.viseme, pose.share * part, pose.strength * scale, pose.jaw * scale});
        });
        inputs.finish(track.gestures(said->elapsed), said->line.expression,
                      said->line.expression_weight * track.presence(said->elapsed));
    } else {
        inputs.finish({}, {}, 0);
    }
    rig.mix(inputs, weights, count);
}

}  // namespace xeno
