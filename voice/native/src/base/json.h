// Reads JSON, and writes it as Python's json.dumps does.
#pragma once

#include "pool.h"

namespace xeno {

// A value in a document. Its children follow it in memory, and a `for` goes through them.
struct Json {
    enum Type { NONE, SWITCH, NUMBER, STRING, ARRAY, OBJECT } type = NONE;
    std::uint32_t span = 1;  // itself and all within it
    View key, text;          // the text of anything but a string is its source
    double number = 0;

    struct Iterator {
        const Json* at;
        const Json& operator*() const { return *at; }
        void operator++() { at += at->span; }
        bool operator!=(Iterator other) const { return at != other.at; }
    };
    Iterator begin() const { return {this + 1}; }
    Iterator end() const { return {this + span}; }
    const Json* find(View name) const;  // of two, the last
    bool is_whole(Int least, Int most) const;
};

class Document {
public:
    explicit Document(Pool& pool) : values_(pool), unescaped_(pool) {}
    const Json* read(View source);  // null unless it is JSON. The source must outlast the result

private:
    bool skip(char c);
    bool take_value(View key, int depth);
    bool take_string(View& out);
    bool take_escape(Text& out);
    optional<char32_t> take_code_unit();
    View rest_;
    List<Json> values_;
    Chain<Text> unescaped_;
};

// Adds to a text, with the commas between values.
class Writer {
public:
    explicit Writer(Text& out) : out_(out) {}
    Writer& key(View name);
    Writer& open(char bracket);
    void close(char bracket);
    void raw(View json);
    void string(View text);
    void string_or_null(View text) { text.empty() ? raw("null") : string(text); }
    void number(double value);
    void whole(Int value);
    void flag(bool value) { raw(value ? "true" : "false"); }

private:
    Text& out_;
    bool needs_comma_ = false;
};

}  // namespace xeno
