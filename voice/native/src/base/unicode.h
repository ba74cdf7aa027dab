// UTF-8, and normalisation by the tables that a bank carries.
#pragma once

#include "pool.h"

namespace xeno {

constexpr char32_t NOT_UTF8 = 0xFFFFFFFF;
char32_t take_character(View& text);  // from the front of text that is not empty
void put_character(Text& out, char32_t character);
Int count_characters(View text);  // -1 unless it is UTF-8
bool is_space(char32_t character);
View strip(View text);
std::uint32_t little_endian(View bytes, size_t at);
inline bool starts_with(View text, View start) { return text.substr(0, start.size()) == start; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

class Unicode {
public:
    explicit Unicode(Pool& pool) : rows_(pool) {}
    bool read(View section);
    Text fold(View text) const;
    bool is_alphanumeric(char32_t character) const;

private:
    enum Table : char32_t { DECOMPOSITION, CASE_FOLDING, COMBINING_CLASS, COMPOSITION, ALPHANUMERIC };
    struct Row {
        char32_t key, first, second;
    };
    using Characters = List<char32_t>;
    size_t seek(Table table, char32_t character) const;
    bool is_row(size_t at, Table table, char32_t character) const;
    Characters mapped(Table table, const Characters& characters) const;
    char32_t combining_class(char32_t character) const;
    char32_t composed(char32_t first, char32_t second) const;
    Characters nfkc(const Characters& characters) const;
    List<Row> rows_;
};

}  // namespace xeno
