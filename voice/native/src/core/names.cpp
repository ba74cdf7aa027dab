#include "names.h"

#include <cstring>
#include <new>

namespace xeno {

void Name::let_go() {
    if (--entry_->users) return;
    Names& owner = *entry_->names;
    if (entry_->is_filed) {
        Entry** link = &owner.bucket(entry_->hash);
        while (*link != entry_) link = &(*link)->next;
        *link = entry_->next;
        --owner.count_;
    }
    for (Entry* form : entry_->forms) {
        Name held;
        held.entry_ = form == entry_ ? nullptr : form;
    }
    owner.pool.give(entry_, sizeof(Entry) + entry_->size + 1);
}

Name::Entry* Name::make_form(Form form, Name (*make)(const Name&)) const {
    const Name made = make(*this);
    if (made && made != *this) ++made.entry_->users;
    return entry_->forms[form] = made.entry_;
}

// Only names that are forms of each other are left by now.
Names::~Names() {
    for (Name::Entry* next : buckets_) {
        while (Name::Entry* entry = next) {
            next = entry->next;
            pool.give(entry, sizeof(Name::Entry) + entry->size + 1);
        }
    }
}

template <class Views>
Name::Entry* Names::new_entry(const Views& parts) {
    size_t size = 0;
    for (View part : parts) size += part.size();
    if (!size) return nullptr;
    auto* entry = new (pool.take(sizeof(Name::Entry) + size + 1)) Name::Entry{this, nullptr, 0, size, 0, 0, false, {}};
    char* end = entry->text();
    for (View part : parts) end += part.copy(end, part.size());
    *end = 0;
    return entry;
}

Name Names::say(std::initializer_list<View> parts) { return Name(new_entry(parts)); }
Name Names::say(const List<View>& parts) { return Name(new_entry(parts)); }

Name Names::operator()(View text) {
    if (text.empty()) return {};
    std::uint32_t hash = 2166136261u;  // FNV-1a
    for (char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619u;
    for (Name::Entry* entry = bucket(hash); entry; entry = entry->next) {
        if (entry->hash == hash && View(entry->text(), entry->size) == text) return Name(entry);
    }
    if (++count_ > buckets_.size()) grow();
    Name::Entry* entry = new_entry({text});
    for (size_t at = 0; at < 8; ++at)
        entry->opening = entry->opening << 8 | static_cast<unsigned char>(at < text.size() ? text[at] : '\0');
    entry->hash = hash;
    entry->is_filed = true;
    entry->next = bucket(hash);
    return Name(bucket(hash) = entry);
}

void Names::grow() {
    List<Name::Entry*> old(4 * buckets_.size(), nullptr, pool);
    old.swap(buckets_);
    for (Name::Entry* next : old) {
        while (Name::Entry* entry = next) {
            next = entry->next;
            entry->next = bucket(entry->hash);
            bucket(entry->hash) = entry;
        }
    }
}

Name Names::join(std::initializer_list<View> parts) {
    Text text(pool);
    for (View part : parts) text += part;
    return (*this)(text);
}

Name Names::join(const List<Name>& parts, View between) {
    Text text(pool);
    for (const Name& part : parts) text.append(&part == parts.data() ? "" : between).append(part.view());
    return (*this)(text);
}

template <class Test>
static Name only_characters(const Name& name, Test test) {
    if (!name) return {};
    Text kept(name.names().pool);
    for (View rest = name; !rest.empty();)
        if (const char32_t c = take_character(rest); test(c)) put_character(kept, c);
    return name.names()(kept);
}

Name fold(const Name& name) {
    return name.in_form(Name::FOLDED, [](const Name& own) { return own.names()(own.names().unicode.fold(own)); });
}

Name squash(const Name& name) {
    return only_characters(fold(name), [&](char32_t c) { return name.names().unicode.is_alphanumeric(c); });
}

// It has no dot, so no event of the game's is taken for something that the runtime notices, as `hit.hurt` is.
Name event_key(const Name& name) { return name.in_form(Name::EVENT_KEY, squash); }

Name short_category(const Name& category) {
    return category.in_form(Name::SHORT_CATEGORY, [](const Name& own) {
        const View text = strip(own);
        const bool has_prefix =
            text.size() >= ROOT.size() &&
            std::equal(ROOT.begin(), ROOT.end(), text.begin(), [](char a, char b) { return lower(a) == lower(b); });
        if (has_prefix && text.size() == ROOT.size()) return Name();
        return own.names()(has_prefix && text[ROOT.size()] == '.' ? strip(text.substr(ROOT.size() + 1)) : text);
    });
}

Name category_key(const Name& category) {
    return category.in_form(Name::CATEGORY_KEY, [](const Name& own) {
        return only_characters(fold(short_category(own)), [](char32_t c) { return !is_space(c); });
    });
}

Name art_key(const Name& art) {
    return art.in_form(Name::ART_KEY, [](const Name& own) {
        constexpr View prefix = "da_xenocore_";
        const Name folded = fold(own);
        const Name key =
            squash(starts_with(folded, prefix) ? own.names()(folded.view().substr(prefix.size())) : folded);
        return key ? key : folded;
    });
}

bool is_within(const Name& category, View parent_key) {
    const Name key = category_key(category);
    return starts_with(key, parent_key) &&
           (key.view().size() == parent_key.size() || key.view()[parent_key.size()] == '.');
}

Name parent_of(const Name& key) {
    return key.in_form(Name::PARENT, [](const Name& own) {
        const size_t dot = own.view().rfind('.');
        return dot == View::npos ? Name() : own.names()(own.view().substr(0, dot));
    });
}

static char32_t plain(char32_t c) {
    auto is_among = [c](std::u32string_view signs) { return signs.find(c) != signs.npos; };
    if (is_among(U" -\u2010\u2012\u2013\u2014\u2212")) return '_';
    if (is_among(U"\u2018\u2019\u201A\u201B\u02BC")) return '\'';
    return is_among(U"\u201C\u201D\u201E\u201F\u00AB\u00BB") ? U'"' : c;
}

Name fact_key(const Name& name) {
    return name.in_form(Name::FACT_KEY, [](const Name& own) {
        const Text folded = own.names().unicode.fold(own);
        Text key(own.names().pool);
        for (View rest = folded; !rest.empty();) put_character(key, plain(take_character(rest)));
        return own.names()(key);
    });
}

std::pair<View, View> partition(View text) {
    const size_t dot = text.find('.');
    return {text.substr(0, dot), dot == View::npos ? View() : text.substr(dot + 1)};
}

}  // namespace xeno
