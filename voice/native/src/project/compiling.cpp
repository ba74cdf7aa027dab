// The bank for one language of voice and one of text.
#include "../core/core.h"
#include "project.h"

namespace xeno {

XENO_SELDOM Name Project::language_code(const Name& text) const {
    Text code(fold(text).view(), names.pool);
    std::replace(code.begin(), code.end(), '_', '-');
    if (const Name* named = get(language_names, names(code))) code = named->view();
    for (size_t begin = 0, end; begin <= code.size(); begin = end + 1) {
        end = std::min(code.find('-', begin), code.size());
        const View part = View(code).substr(begin, end - begin);
        if (begin ? part.empty() || part.size() > 12 : part.size() < 2 || part.size() > 3) return {};
        if (any(part, [&](char c) { return (c < 'a' || c > 'z') && !(begin && is_digit(c)); })) return {};
    }
    return names(code);
}

// The locales in which to look: those that the bank gives for the longest start of the code that it has.
XENO_SELDOM List<Name> Project::fallbacks(const Name& code) const {
    for (View rest = code; !rest.empty(); rest = rest.substr(0, rest.rfind('-') == View::npos ? 0 : rest.rfind('-'))) {
        if (const List<Name>* tags = get(matches, names(rest))) return *tags;
    }
    return List<Name>(names.pool);
}

// With the takes of the first language that has any, and likewise the words.
XENO_SELDOM static Line line_in(const Row& row, const List<Name>& voices, const List<Name>& texts) {
    Line line = row.line;
    for (const Name& tag : voices) {
        if (const auto* takes = get(row.dubs, tag)) {
            line.takes = *takes;
            line.voice = tag;
            break;
        }
        ++line.fallback;
    }
    for (const Name& tag : texts) {
        if (const Name* subtitle = get(row.translations, tag)) {
            line.subtitle = *subtitle;
            line.text = tag;
            break;
        }
    }
    return line;
}

static void note_facts(const Story& story, Set& facts) {
    List<Name> tested(facts.get_allocator());
    if (story.condition) facts_in(*story.condition, tested);
    for (const Name& name : tested) facts.insert(name);
    for (const Change& change : story.remember) facts.insert(change.fact);
}

XENO_SELDOM const Bank& Project::edition(const Name& voice, const Name& text) {
    const List<Name> voices = fallbacks(voice), texts = fallbacks(text);
    const auto [found, is_new] =
        editions_.try_emplace(names.join({names.join(voices, " "), "|", names.join(texts, " ")}), logic);
    Bank& bank = found->second;
    if (!is_new) return bank;
    for (const auto& [key, character] : cast) {
        Table& table = entry_for(bank.tables, key);
        table.name = character.name;
        table.key = character.key;
        for (const Row& row : character.rows) {
            Line line = line_in(row, voices, texts);
            if (line.takes.empty()) continue;
            while (table.lines.count(line.key)) line.key = names.join({line.key, "_"});  // "go on" beside "go_on"
            Line& kept = entry_for(table.lines, line.key);
            kept = std::move(line);
            if (kept.category) entry_for(table.categories, category_key(kept.category)).push_back(&kept);
            if (kept.story) note_facts(*kept.story, bank.facts);
        }
    }
    return bank;
}

}  // namespace xeno
