// The bank's FACE section: the rigs, and each take's keys. docs/reference/bank.md gives the format.
#pragma once

#include "rig.h"

namespace xeno {

struct Faces {
    explicit Faces(Pool& pool) : rigs(pool), keys(pool), all_keys(pool), all_visemes(pool) {}
    bool read(Names& names, View section, size_t takes);  // false if it is damaged

    Map<Rig> rigs;       // by folded name
    List<Keys> keys;     // by the take's number
    List<Key> all_keys;  // `keys` points into these two
    List<Viseme> all_visemes;
};

}  // namespace xeno
