// Whole numbers for time, shares and distance, so that no decision rests on a float's last digit.
#pragma once

#include <array>
#include <cmath>

#include "../base/decimal.h"
#include "names.h"

namespace xeno {

constexpr Int ONE = 1'000'000, NEVER = Int{1} << 62, LONG_AGO = -(Int{1} << 61);
using Position = std::array<double, 3>;

// A product rounded by itself: no compiler may fuse it with a sum, whatever its flags.
inline double times(double a, double b) {
    const volatile double product = a * b;
    return product;
}

inline Int millionths(double value) { return static_cast<Int>(std::floor(times(value, 1e6) + 0.5)); }
inline double seconds(Int amount) { return static_cast<double>(amount) / 1e6; }

inline double squared_distance(const Position& a, const Position& b) {
    const double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return times(x, x) + times(y, y) + times(z, z);
}

inline Int distance(const Position& a, const Position& b) {
    return static_cast<Int>(std::floor(std::sqrt(squared_distance(a, b)) + 0.5));
}

inline bool is_near(const Position& a, const Position& b, Int centimetres) {
    const double limit = static_cast<double>(centimetres) + 0.5;
    return squared_distance(a, b) < times(limit, limit);
}

inline Name whole_text(Names& names, Int number) {
    Text text(names.pool);
    put_whole(text, number);
    return names.say({text});
}

// Millionths as a person writes them: with so many decimals, or with no more than are needed.
inline Name as_text(Names& names, Int amount, optional<int> decimals = {}) {
    if (!decimals && amount % ONE == 0) return whole_text(names, amount / ONE);  // as most priorities are
    Int scale = 1;
    for (int place = 0; place < decimals.value_or(6); ++place) scale *= 10;
    const Int step = ONE / scale, rounded = (std::abs(amount) + step / 2) / step;
    Text text(amount < 0 ? "-" : "", names.pool);
    put_whole(text, rounded / scale);
    const size_t point = text.size();
    put_whole(text, scale + rounded % scale);
    text[point] = '.';
    while (!decimals && text.back() == '0') text.pop_back();
    if (text.back() == '.') text.pop_back();
    return names.say({text});
}

}  // namespace xeno
