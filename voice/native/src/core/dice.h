// Random numbers from PCG32 (XSH RR; O'Neill, 2014).
#pragma once

#include "units.h"

namespace xeno {

struct Dice {
    std::uint64_t state, increment;
};

inline std::uint32_t next_number(Dice& dice) {
    const std::uint64_t old = dice.state;
    dice.state = old * 6364136223846793005u + dice.increment;
    const auto bits = static_cast<std::uint32_t>(((old >> 18) ^ old) >> 27),
               turn = static_cast<std::uint32_t>(old >> 59);
    return bits >> turn | bits << ((32 - turn) & 31);
}

inline Dice seeded(std::uint64_t seed, std::uint64_t stream) {
    Dice dice{0, 2 * stream + 1};
    next_number(dice);
    dice.state += seed;
    next_number(dice);
    return dice;
}

inline Int below(Dice& dice, Int count) {
    return static_cast<Int>(next_number(dice) * static_cast<std::uint64_t>(count) >> 32);
}
inline bool roll(Dice& dice, Int chance) { return below(dice, ONE) < chance; }

template <class T>
T pick(Dice& dice, const List<T>& among) {
    return among[static_cast<size_t>(below(dice, length(among)))];
}

}  // namespace xeno
