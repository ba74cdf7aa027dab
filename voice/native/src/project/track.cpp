#include "track.h"

namespace xeno {

namespace {

constexpr Manner MANNERS[VISEMES] = {
    {0.0, 0.0, 0.0, 0.0, 0.0},      // sil
    {0.2, 0.35, 0.035, 0.03, 1.0},  // PP
    {0.08, 0.14, 0.04, 0.03, 1.0},  // FF
    {0.18, 0.4, 0.03, 0.02, 0.4},   // TH
    {0.16, 0.45, 0.03, 0.02, 0.3},  // DD
    {0.2, 0.55, 0.02, 0.02, 0.3},   // kk
    {0.2, 0.42, 0.04, 0.03, 0.8},   // CH
    {0.16, 0.36, 0.03, 0.02, 0.3},  // SS
    {0.18, 0.5, 0.02, 0.02, 0.3},   // nn
    {0.22, 0.55, 0.04, 0.03, 0.7},  // RR
    {0.55, 0.97, 0.04, 0.04, 0.4},  // aa
    {0.45, 0.8, 0.04, 0.04, 0.3},   // E
    {0.38, 0.66, 0.04, 0.04, 0.3},  // ih
    {0.48, 0.86, 0.06, 0.04, 1.0},  // oh
    {0.38, 0.66, 0.07, 0.04, 1.0},  // ou
};
constexpr double SILENCE_FADE = 0.06, MOUTH_EDGE = 0.02, EXPRESSION_EDGE = 0.12;

double eased(double way) { return way * way * (3 - 2 * way); }

// A softer neighbour does not fade into a firmer viseme.
int firmness(Viseme viseme) { return viseme == Viseme::pp ? 2 : viseme == Viseme::ff ? 1 : 0; }

struct Fade {
    double start, end;
};

// When a cue, not the first, starts to take over from the one before, and when it has done so.
Fade fade_into(const Track& track, size_t at) {
    const Viseme old = track.visemes[at - 1], next = track.visemes[at];
    const double began = track.cues.keys[at - 1].time(), time = track.cues.keys[at].time();
    const double end = at + 1 < track.cues.size ? track.cues.keys[at + 1].time() : std::max(track.duration, time);
    const double early = old == Viseme::sil ? SILENCE_FADE : manner_of(next).lead;
    const double late = next == Viseme::sil ? SILENCE_FADE : manner_of(old).lag;
    const int firmer = firmness(next) - firmness(old);
    return {firmer < 0 ? time : time - std::min(early, (time - began) / 2),
            firmer > 0 ? time : time + std::min(late, (end - time) / 2)};
}

Pose pose_of(const Track& track, size_t at, double share, double jaw) {
    const Manner& manner = manner_of(track.visemes[at]);
    const double strength = track.cues.keys[at].weight;
    const double opening = std::max(manner.least * strength, std::min(manner.most * strength, jaw));
    return {track.visemes[at], share, strength, opening};
}

// It starts `rise` seconds before each beat and ends `fall` after it, but always within the take.
double gesture(const Curve& beats, double rise, double fall, double time, double duration) {
    double found = 0;
    for (size_t at = beats.count_to(time - fall); at < beats.size && beats.keys[at].time() - rise < time; ++at) {
        const double peak = beats.keys[at].time();
        const double way = time < peak ? 1 - (peak - time) / rise : 1 - (time - peak) / fall;
        const double room = time < peak   ? time / std::min(rise, peak)
                            : time > peak ? (duration - time) / std::min(fall, duration - peak)
                                          : 1;
        found = std::max(found, beats.keys[at].weight * eased(std::min(way, room)));
    }
    return found;
}

}  // namespace

const Manner& manner_of(Viseme viseme) { return MANNERS[static_cast<size_t>(viseme)]; }

std::array<Pose, 2> Track::poses(double time) const {
    const double edge = std::min({1.0, time / MOUTH_EDGE, (duration - time) / MOUTH_EDGE});
    const size_t begun = cues.count_to(time);
    if (edge <= 0 || !begun) return {};
    const size_t at = begun < cues.size && fade_into(*this, begun).start <= time ? begun : begun - 1;
    const double opening = jaw.sample(time);
    if (const Fade fade = at ? fade_into(*this, at) : Fade{time, time}; time < fade.end) {
        const double share = eased((time - fade.start) / (fade.end - fade.start));
        return {pose_of(*this, at - 1, edge * (1 - share), opening), pose_of(*this, at, edge * share, opening)};
    }
    return {pose_of(*this, at, edge, opening), Pose()};
}

Gestures Track::gestures(double time) const {
    if (time <= 0 || time >= duration) return {};
    return {gesture(stresses, 0.16, 0.34, time, duration), gesture(stresses, 0.12, 0.26, time, duration),
            gesture(blinks, 0.06, 0.12, time, duration)};
}

double Track::presence(double time) const {
    return eased(std::max(0.0, std::min({1.0, time / EXPRESSION_EDGE, (duration - time) / EXPRESSION_EDGE})));
}

}  // namespace xeno
