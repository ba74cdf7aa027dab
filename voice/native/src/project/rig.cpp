#include "rig.h"

namespace xeno {

void Inputs::add(const Pose& pose) {
    if (pose.viseme == Viseme::sil) return;
    alone_[static_cast<size_t>(pose.viseme)] += pose.share * pose.strength;
    with_jaw_[static_cast<size_t>(pose.viseme)] += pose.share * pose.jaw;
    jaw_ += pose.share * pose.jaw;
    free_ -= pose.share * manner_of(pose.viseme).grip;
    silence_ -= pose.share * pose.strength;
}

void Inputs::finish(const Gestures& gestures, const Name& expression, double weight) {
    const auto set = [&](size_t input, double value) {
        alone_[input] = std::max(0.0, value);
        with_jaw_[input] = alone_[input] * jaw_;
    };
    set(static_cast<size_t>(Viseme::sil), silence_);
    set(Term::JAW, jaw_);
    set(Term::BROW, gestures.brow);
    set(Term::NOD, gestures.nod);
    set(Term::BLINK, gestures.blink);
    set(Term::EXPRESSION, weight);
    expression_ = fold(expression);
}

double Inputs::value_for(const Term& term) const {
    if (term.input == Term::EXPRESSION && term.expression != expression_) return 0;
    if (term.times == Term::BY_JAW) return with_jaw_[term.input];
    return alone_[term.input] * (term.times == Term::BY_FREE ? free_ : 1);
}

void Rig::mix(const Inputs& inputs, float* weights, size_t count) const {
    for (size_t control = 0, at = 0; control < count; ++control) {
        double total = 0;
        for (; at < controls[control].terms_end; ++at) total += terms[at].weight * inputs.value_for(terms[at]);
        weights[control] = total < 1e-9 ? 0 : static_cast<float>(std::min(1.0, total));
    }
}

}  // namespace xeno
