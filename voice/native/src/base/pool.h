// All of a narrator's memory. What is given back is used again, so a running game does not go to its allocator.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "../../include/xeno_voice.h"

// For what seldom runs, so that it is compiled for size.
#ifdef __GNUC__
#define XENO_SELDOM [[gnu::cold]]
#else
#define XENO_SELDOM
#endif

namespace xeno {

using Int = std::int64_t;
using View = std::string_view;
using std::optional;
using std::size_t;

class Pool {
public:
    explicit Pool(const xv_allocator& host) : host_(host) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();
    void* take(size_t size);
    void give(void* block, size_t size);
    void add_chunk();

private:
    struct Link {
        Link* next;
    };
    static constexpr size_t SMALLEST = 16, LARGEST = 65536, CHUNK = 262144;
    xv_allocator host_;
    Link* free_[13] = {};  // by size: 16, 32, and so on to LARGEST
    Link* chunks_ = nullptr;
    size_t used_ = CHUNK;
};

void* allocate(const xv_allocator& host, size_t size);
void release(const xv_allocator& host, void* block);

template <class T>
struct Pooled {
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    Pool* pool;
    Pooled(Pool& from) : pool(&from) {}
    template <class U>
    Pooled(const Pooled<U>& other) : pool(other.pool) {}
    T* allocate(size_t count) { return static_cast<T*>(pool->take(count * sizeof(T))); }
    void deallocate(T* block, size_t count) { pool->give(block, count * sizeof(T)); }
    template <class U>
    bool operator==(const Pooled<U>& other) const {
        return pool == other.pool;
    }
    template <class U>
    bool operator!=(const Pooled<U>& other) const {
        return pool != other.pool;
    }
};

template <class T>
using List = std::vector<T, Pooled<T>>;
template <class T>
using Chain = std::list<T, Pooled<T>>;  // its items never move
using Text = std::basic_string<char, std::char_traits<char>, Pooled<char>>;

template <class Items>
Int length(const Items& items) {
    return static_cast<Int>(items.size());
}

template <class Items, class T>
bool has(const Items& items, const T& item) {
    for (const auto& other : items)
        if (other == item) return true;
    return false;
}

template <class Items, class Test>
bool any(const Items& items, Test test) {
    for (const auto& item : items)
        if (test(item)) return true;
    return false;
}

template <class T, class Test>
void erase_where(List<T>& items, Test test) {
    size_t kept = 0;
    for (size_t at = 0; at < items.size(); ++at) {
        if (test(items[at])) continue;
        if (kept != at) items[kept] = std::move(items[at]);
        ++kept;
    }
    while (items.size() > kept) items.pop_back();
}

// Keeps those that pass, unless none does.
template <class T, class Test>
void prefer(List<T>& items, Test test) {
    if (any(items, test)) erase_where(items, [&](const T& item) { return !test(item); });
}

// std::stable_sort would allocate.
template <class T, class Less>
void sort_stably(List<T>& items, Less less) {
    for (auto next = items.begin(); next != items.end(); ++next) {
        if (next == items.begin() || !less(*next, *(next - 1))) continue;
        T item = std::move(*next);
        auto place = std::upper_bound(items.begin(), next, item, less);
        std::move_backward(place, next, next + 1);
        *place = std::move(item);
    }
}

}  // namespace xeno
