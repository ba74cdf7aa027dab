#include "bank_faces.h"

namespace xeno {

namespace {

// Past a fault, every number is 0.
struct FaceReader {
    Faces& faces;
    Names& names;
    View rest;
    bool is_sound = true;

    bool require(bool holds) { return is_sound = is_sound && holds; }

    std::uint64_t number() {
        std::uint64_t found = 0;
        for (int shift = 0; require(shift < 35 && !rest.empty()); shift += 7) {
            const std::uint64_t byte = static_cast<unsigned char>(rest.front());
            rest.remove_prefix(1);
            found |= (byte & 127) << shift;
            if (byte < 128) return found;
        }
        return 0;
    }

    size_t below(size_t limit) {
        const std::uint64_t found = number();
        return require(found < limit) ? static_cast<size_t>(found) : 0;
    }

    size_t count() { return below(rest.size()); }  // of things that each take a byte or more

    Name text() {
        const size_t size = count();
        const View found = rest.substr(0, size);
        rest.remove_prefix(found.size());
        return require(found.size() == size && count_characters(found) > 0) ? names(found) : Name();
    }

    std::int32_t amount(Int before = 0) {
        const std::uint64_t coded = number();
        const Int found = before + static_cast<Int>(coded >> 2) * (coded & 1 ? 1 : 1000) * (coded & 2 ? -1 : 1);
        return require(std::abs(found) <= 2000 * ONE) ? static_cast<std::int32_t>(found) : 0;
    }

    float weight() { return static_cast<float>(amount() * 1e-6); }

    // The weights of a track's curves lie from 0 to 1. Those that were drawn for the vrm rig need not.
    Curve curve(bool is_of_track) {
        List<Key>& all = faces.all_keys;
        const size_t size = count(), first = all.size();
        if (!require(size <= all.capacity() - first)) return {};
        for (std::int32_t before = 0; all.size() < first + size; before = all.back().microseconds) {
            const Key key{amount(before), weight()};
            require(all.size() == first || key.microseconds >= before);
            require(!is_of_track || (key.weight >= 0 && key.weight <= 1));
            all.push_back(key);
        }
        return {all.data() + first, size};
    }

    void read_keys(Keys& keys) {
        List<Viseme>& all = faces.all_visemes;
        Track& track = keys.track;
        track.duration = seconds(amount());
        track.cues = curve(true);
        track.visemes = all.data() + all.size();
        for (size_t left = track.cues.size; left && require(all.size() < all.capacity()); --left)
            all.push_back(static_cast<Viseme>(below(VISEMES)));
        for (Curve* own : {&track.jaw, &track.stresses, &track.blinks}) *own = curve(true);
        for (Curve& shape : keys.curves) shape = curve(false);
    }

    XENO_SELDOM void read_rig(Rig& rig) {
        require(rig.controls.empty());
        rig.is_vrm = below(2) != 0;
        for (size_t controls = count(); controls && is_sound; --controls) {
            const Name name = text();
            for (size_t terms = count(); terms && is_sound; --terms) {
                const auto input = static_cast<Term::Input>(below(Term::INPUTS));
                const Name expression = input == Term::EXPRESSION ? text() : Name();
                rig.terms.push_back({input, static_cast<Term::Times>(below(Term::TIMES)), weight(), expression});
            }
            rig.controls.push_back({name, rig.terms.size()});
        }
        require(rig.is_vrm ? rig.controls.size() == SHAPES : !rig.controls.empty());
    }
};

}  // namespace

XENO_SELDOM bool Faces::read(Names& names, View section, size_t takes) {
    FaceReader reader{*this, names, section};
    all_keys.reserve(reader.count());  // so that they never move
    all_visemes.reserve(reader.count());
    for (size_t left = reader.count(); left && reader.is_sound; --left) reader.read_rig(entry_for(rigs, reader.text()));
    keys = List<Keys>(takes, Keys(), names.pool);
    for (Keys& own : keys) reader.read_keys(own);
    return reader.require(reader.rest.empty());
}

}  // namespace xeno
