// When two names are the same. Each text is kept once, so names are cheap to copy and to compare.
#pragma once

#include "../base/unicode.h"

namespace xeno {

class Names;

// An immutable text. The empty one also stands for Python's None.
class Name {
public:
    Name() = default;
    Name(const Name& other) : entry_(other.entry_) {
        if (entry_) ++entry_->users;
    }
    Name(Name&& other) noexcept : entry_(other.entry_) { other.entry_ = nullptr; }
    Name& operator=(Name other) noexcept {
        std::swap(entry_, other.entry_);
        return *this;
    }
    ~Name() {
        if (entry_) let_go();
    }
    explicit operator bool() const { return entry_ != nullptr; }
    operator View() const { return view(); }
    View view() const { return entry_ ? View(entry_->text(), entry_->size) : View(); }
    const char* c_str() const { return entry_ ? entry_->text() : ""; }
    Names& names() const { return *entry_->names; }  // not of the empty name
    bool operator==(const Name& other) const { return entry_ == other.entry_; }
    bool operator!=(const Name& other) const { return entry_ != other.entry_; }
    bool operator<(const Name& other) const {
        if (entry_ == other.entry_ || !other.entry_) return false;
        return !entry_ || (entry_->opening == other.entry_->opening ? view() < other.view()
                                                                    : entry_->opening < other.entry_->opening);
    }

    enum Form { FOLDED, SHORT_CATEGORY, CATEGORY_KEY, PARENT, ART_KEY, FACT_KEY, EVENT_KEY, FORMS };
    // It is made when first wanted.
    Name in_form(Form form, Name (*make)(const Name&)) const {
        return entry_ ? Name(entry_->forms[form] ? entry_->forms[form] : make_form(form, make)) : Name();
    }

private:
    friend class Names;
    struct Entry {
        Names* names;
        Entry* next;
        size_t users, size, hash;
        std::uint64_t opening;  // its first eight bytes, which settle most comparisons
        bool is_filed;
        Entry* forms[FORMS];
        char* text() { return reinterpret_cast<char*>(this + 1); }
    };
    explicit Name(Entry* entry) : entry_(entry) {
        if (entry_) ++entry_->users;
    }
    void let_go();
    Entry* make_form(Form form, Name (*make)(const Name&)) const;
    Entry* entry_ = nullptr;
};

class Names {
public:
    explicit Names(Pool& from) : pool(from), unicode(from), buckets_(4096, nullptr, from) {}
    Names(const Names&) = delete;
    Names& operator=(const Names&) = delete;
    ~Names();
    Name operator()(View text);
    Name join(std::initializer_list<View> parts);
    Name say(std::initializer_list<View> parts);  // quicker, for words that are only read and never compared
    Name say(const List<View>& parts);
    Name join(const List<Name>& parts, View between);
    void make_room() {  // for the names that play brings
        if (count_ + 2048 > buckets_.size()) grow();
    }
    Pool& pool;
    Unicode unicode;

private:
    friend class Name;
    Name::Entry*& bucket(size_t hash) { return buckets_[hash & (buckets_.size() - 1)]; }
    void grow();
    template <class Views = std::initializer_list<View>>
    Name::Entry* new_entry(const Views& parts);
    List<Name::Entry*> buckets_;
    size_t count_ = 0;
};

// Both go in the order of their names' code points, as Python's `sorted` does.
template <class T>
using Map = std::map<Name, T, std::less<Name>, Pooled<std::pair<const Name, T>>>;
using Set = std::set<Name, std::less<Name>, Pooled<Name>>;

template <class Items>
auto get(Items& items, const Name& key) -> decltype(&items.begin()->second) {
    const auto found = items.find(key);
    return found == items.end() ? nullptr : &found->second;
}

template <class T>
const T* get(const Map<Map<T>>& items, const Name& outer, const Name& inner) {
    const Map<T>* within = get(items, outer);
    return within ? get(*within, inner) : nullptr;
}

// Python's setdefault, for an item that is made from the pool.
template <class T>
T& entry_for(Map<T>& items, const Name& key) {
    return items.try_emplace(key, *items.get_allocator().pool).first->second;
}

constexpr View ROOT = "XenoCore.Voice";
Name fold(const Name& name);
Name squash(const Name& name);
Name event_key(const Name& name);
Name short_category(const Name& category);
Name category_key(const Name& category);
Name art_key(const Name& art);
bool is_within(const Name& category, View parent_key);
Name parent_of(const Name& key);
Name fact_key(const Name& name);
std::pair<View, View> partition(View text);  // at its first dot

}  // namespace xeno
