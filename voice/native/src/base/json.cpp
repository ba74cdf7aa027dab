#include "json.h"

#include <cmath>

#include "decimal.h"
#include "unicode.h"

namespace xeno {

constexpr int DEEPEST_JSON = 200;
constexpr View ESCAPED = "\"\\\b\f\n\r\t/", ESCAPES = "\"\\bfnrt/";

const Json* Json::find(View name) const {
    const Json* found = nullptr;
    for (const Json& child : *this)
        if (child.key == name) found = &child;
    return found;
}

bool Json::is_whole(Int least, Int most) const {
    return type == NUMBER && number >= static_cast<double>(least) && number <= static_cast<double>(most) &&
           number == std::floor(number);
}

const Json* Document::read(View source) {
    rest_ = source;
    values_.clear();
    values_.reserve(source.size() / 16 + 4);
    unescaped_.clear();
    const bool is_json = take_value({}, 0) && !skip(',') && rest_.empty();
    return is_json ? values_.data() : nullptr;
}

// Any space, and then `c` if it is there.
bool Document::skip(char c) {
    while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\n' || rest_[0] == '\r' || rest_[0] == '\t'))
        rest_.remove_prefix(1);
    if (rest_.empty() || rest_[0] != c) return false;
    rest_.remove_prefix(1);
    return true;
}

bool Document::take_value(View key, int depth) {
    const size_t at = values_.size();
    values_.emplace_back();
    Json value;
    value.key = key;
    const bool is_string = skip('"');
    const View source = rest_;
    if (is_string) {
        value.type = Json::STRING;
        if (!take_string(value.text)) return false;
    } else if (skip('[') || skip('{')) {
        value.type = source[0] == '[' ? Json::ARRAY : Json::OBJECT;
        const char closing = value.type == Json::ARRAY ? ']' : '}';
        for (bool is_first = true; !skip(closing); is_first = false) {
            View name;
            if (depth == DEEPEST_JSON || !(is_first || skip(','))) return false;
            if (value.type == Json::OBJECT && !(skip('"') && take_string(name) && skip(':'))) return false;
            if (!take_value(name, depth + 1)) return false;
        }
    } else if (const optional<double> number = take_number(rest_)) {
        value.type = Json::NUMBER;
        value.number = *number;
    } else if (starts_with(source, "true") || starts_with(source, "false") || starts_with(source, "null")) {
        value.type = source[0] == 'n' ? Json::NONE : Json::SWITCH;
        value.number = source[0] == 't';
        rest_.remove_prefix(source[0] == 'f' ? 5 : 4);
    } else {
        return false;
    }
    if (!is_string) value.text = source.substr(0, source.size() - rest_.size());
    value.span = static_cast<std::uint32_t>(values_.size() - at);
    values_[at] = value;
    return true;
}

bool Document::take_string(View& out) {
    const View source = rest_;
    Text* copy = nullptr;  // only a string with an escape needs one
    while (!rest_.empty()) {
        if (!copy && rest_[0] > '"' && rest_[0] < 0x7F && rest_[0] != '\\') {  // most characters
            rest_.remove_prefix(1);
            continue;
        }
        const size_t at = source.size() - rest_.size();
        const char32_t c = take_character(rest_);
        if (c < 0x20 || c == NOT_UTF8) return false;
        if (c == '"') {
            out = copy ? View(*copy) : source.substr(0, at);
            return true;
        }
        if (c == '\\') {
            if (!copy) copy = &unescaped_.emplace_back(source.data(), at, values_.get_allocator());
            if (!take_escape(*copy)) return false;
        } else if (copy) {
            put_character(*copy, c);
        }
    }
    return false;
}

optional<char32_t> Document::take_code_unit() {
    if (rest_.size() < 5 || rest_[0] != 'u') return {};
    char32_t unit = 0;
    for (char c : rest_.substr(1, 4)) {
        const size_t digit = View("0123456789abcdef").find(lower(c));
        if (digit == View::npos) return {};
        unit = unit << 4 | static_cast<char32_t>(digit);
    }
    rest_.remove_prefix(5);
    return unit;
}

bool Document::take_escape(Text& out) {
    if (const size_t at = rest_.empty() ? View::npos : ESCAPES.find(rest_[0]); at != View::npos) {
        out += ESCAPED[at];
        rest_.remove_prefix(1);
        return true;
    }
    optional<char32_t> c = take_code_unit();
    if (c && *c - 0xD800 < 0x400 && starts_with(rest_, "\\")) {
        rest_.remove_prefix(1);
        const char32_t low = take_code_unit().value_or(0) - 0xDC00;
        if (low < 0x400) c = 0x10000 + ((*c - 0xD800) << 10) + low;
    }
    if (!c || *c - 0xD800 < 0x800) return false;
    put_character(out, *c);
    return true;
}

void Writer::raw(View json) {
    if (needs_comma_) out_ += ", ";
    out_ += json;
    needs_comma_ = true;
}

Writer& Writer::key(View name) {
    string(name);
    out_ += ": ";
    needs_comma_ = false;
    return *this;
}

Writer& Writer::open(char bracket) {
    raw(View(&bracket, 1));
    needs_comma_ = false;
    return *this;
}

void Writer::close(char bracket) {
    out_ += bracket;
    needs_comma_ = true;
}

void Writer::string(View text) {
    auto put_unit = [&](char32_t unit) {
        out_ += "\\u";
        put_hexadecimal(out_, unit, 4);
    };
    raw("\"");
    while (!text.empty()) {
        const size_t escape = text[0] == '/' ? View::npos : ESCAPED.find(text[0]);
        const char32_t c = take_character(text);
        if (escape != View::npos) {
            out_ += '\\';
            out_ += ESCAPES[escape];
        } else if (c >= 0x20 && c < 0x7F) {
            out_ += static_cast<char>(c);
        } else if (c < 0x10000) {
            put_unit(c);
        } else {
            put_unit(0xD800 + ((c - 0x10000) >> 10));
            put_unit(0xDC00 + (c & 0x3FF));
        }
    }
    out_ += '"';
}

void Writer::number(double value) {
    raw("");
    put_number(out_, value);
}

void Writer::whole(Int value) {
    raw("");
    put_whole(out_, value);
}

}  // namespace xeno
