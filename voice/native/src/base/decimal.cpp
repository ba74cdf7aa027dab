#include "decimal.h"

#include <cmath>
#include <cstring>

#include "unicode.h"

namespace xeno {

namespace {

constexpr std::uint64_t HIDDEN_BIT = 1ull << 52, INFINITE_BITS = 0x7FFull << 52;

// 0.DIGITS times ten to the `point`, with no zero at the front. No double, nor a midpoint of two, has more digits.
struct Decimal {
    static constexpr int MOST = 800;
    char digits[MOST];
    int count = 0, point = 0;
    int digit(int at) const { return at < count ? digits[at] : 0; }
};

// `whole` times two to the `power`.
XENO_SELDOM Decimal expanded(std::uint64_t whole, int power) {
    Decimal number;  // its digits are backwards until the end
    for (; whole; whole /= 10) number.digits[number.count++] = static_cast<char>(whole % 10);
    for (int left = std::abs(power); left > 0;) {
        std::uint64_t factor = 1, carry = 0;
        for (int step = 0; step < 24 && left > 0; ++step, --left) factor *= power < 0 ? 5u : 2u;
        for (int at = 0; at < number.count || carry; ++at, carry /= 10) {
            carry += factor * static_cast<std::uint64_t>(number.digit(at));
            number.digits[at] = static_cast<char>(carry % 10);
            number.count = std::max(number.count, at + 1);
        }
    }
    std::reverse(number.digits, number.digits + number.count);
    number.point = number.count + std::min(power, 0);
    return number;
}

// The double with these bits; or, with `half` 1, the midpoint between it and the next.
XENO_SELDOM Decimal exact(std::uint64_t bits, std::uint64_t half) {
    const int exponent = static_cast<int>(bits >> 52);
    return expanded(2 * (bits % HIDDEN_BIT + (exponent ? HIDDEN_BIT : 0)) + half, std::max(exponent, 1) - 1076);
}

int compare_decimals(const Decimal& a, const Decimal& b) {
    if (a.point != b.point) return a.point - b.point;
    for (int at = 0; at < a.count || at < b.count; ++at)
        if (a.digit(at) != b.digit(at)) return a.digit(at) - b.digit(at);
    return 0;
}

std::uint64_t bits_of(double number) {
    std::uint64_t bits;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}

// An estimate, which is exact for a short number and is otherwise walked to the nearest double.
optional<double> nearest_double(const Decimal& number) {
    if (!number.count || number.point < -330) return 0.0;
    if (number.point > 310) return {};
    const int used = std::min(number.count, 18), power = number.point - used;
    Int whole = 0;
    for (int at = 0; at < used; ++at) whole = 10 * whole + number.digits[at];
    double value = static_cast<double>(whole);
    for (int left = std::abs(power); left > 0;) {
        double factor = 1;
        for (int step = 0; step < 22 && left > 0; ++step, --left) factor *= 10;
        value = power < 0 ? value / factor : value * factor;
    }
    if (number.count <= 15 && std::abs(power) <= 22) return value;
    auto rounds_above = [&](std::uint64_t bits) {
        const int side = compare_decimals(number, exact(bits, 1));
        return side > 0 || (side == 0 && bits % 2);
    };
    std::uint64_t bits = bits_of(value);
    while (bits < INFINITE_BITS && rounds_above(bits)) ++bits;
    while (bits && !rounds_above(bits - 1)) --bits;
    if (bits == INFINITE_BITS) return {};
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

XENO_SELDOM Decimal shortened(Decimal number, int count, bool up) {
    number.count = count;
    while (number.count && number.digits[number.count - 1] == (up ? 9 : 0)) --number.count;
    if (up && !number.count) {
        number.digits[number.count++] = 0;
        ++number.point;
    }
    if (up) ++number.digits[number.count - 1];
    return number;
}

XENO_SELDOM Decimal shortest(double value) {
    const Decimal all = exact(bits_of(value), 0);
    const Decimal full = shortened(all, all.count, false);
    for (int count = 1; count < full.count; ++count) {
        const bool is_tie = full.digits[count] == 5 && full.count == count + 1;
        const bool nearer = is_tie ? full.digits[count - 1] % 2 != 0 : full.digits[count] >= 5;
        for (bool up : {nearer, !nearer}) {
            const Decimal tried = shortened(full, count, up);
            if (nearest_double(tried) == value) return tried;
        }
    }
    return full;
}

}  // namespace

optional<double> take_number(View& text) {
    size_t at = 0;
    auto skip = [&](char c) { return at < text.size() && lower(text[at]) == c && ++at; };
    auto at_digit = [&] { return at < text.size() && is_digit(text[at]); };
    Decimal number;
    auto take_digits = [&](int whole) {
        const bool found = at_digit();
        for (; at_digit(); ++at) {
            const char digit = static_cast<char>(text[at] - '0');
            number.point += number.count || digit ? whole : whole - 1;
            if (number.count == Decimal::MOST)
                number.digits[Decimal::MOST - 1] |= digit;  // only that it is not 0 counts
            else if (number.count || digit)
                number.digits[number.count++] = digit;
        }
        return found;
    };
    const bool is_negative = skip('-');
    if (!(skip('0') || take_digits(1)) || (skip('.') && !take_digits(0))) return {};
    if (skip('e')) {
        const int sign = !skip('+') && skip('-') ? -1 : 1;
        int exponent = 0;
        if (!at_digit()) return {};
        for (; at_digit(); ++at) exponent = std::min(10 * exponent + (text[at] - '0'), 100'000'000);
        number.point += sign * exponent;
    }
    text.remove_prefix(at);
    const optional<double> value = nearest_double(number);
    return value && is_negative ? -*value : value;
}

void put_number(Text& out, double value) {
    if (std::signbit(value)) out += '-';
    if (value == 0) {
        out += "0.0";
        return;
    }
    const Decimal number = shortest(std::fabs(value));
    const bool is_plain = number.point > -4 && number.point <= 16;
    const int point = is_plain ? number.point : 1;
    for (int at = std::min(point - 1, 0); at < std::max(number.count, point + is_plain); ++at) {
        if (at == point) out += '.';
        out += static_cast<char>('0' + (at < 0 ? 0 : number.digit(at)));
    }
    if (is_plain) return;
    out += number.point > 0 ? "e+" : "e-";
    if (std::abs(number.point - 1) < 10) out += '0';
    put_whole(out, std::abs(number.point - 1));
}

void put_whole(Text& out, Int number) {
    if (number < 0) out += '-';
    if (number / 10) put_whole(out, std::abs(number / 10));
    out += static_cast<char>('0' + std::abs(number % 10));
}

void put_hexadecimal(Text& out, std::uint64_t number, int digits) {
    while (digits--) out += "0123456789abcdef"[number >> 4 * digits & 15];
}

}  // namespace xeno
