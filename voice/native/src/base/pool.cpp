#include "pool.h"

#include <cstdlib>
#include <new>

namespace xeno {

#ifdef XENO_NO_POOL  // so that a sanitizer sees every block
constexpr bool IS_POOLED = false;
#else
constexpr bool IS_POOLED = true;
#endif

void* allocate(const xv_allocator& host, size_t size) {
    void* block = host.allocate ? host.allocate(host.user, size) : std::malloc(size);
    if (!block) std::abort();
    return block;
}

void release(const xv_allocator& host, void* block) {
    host.allocate ? host.release(host.user, block) : std::free(block);
}

Pool::~Pool() {
    while (Link* chunk = chunks_) {
        chunks_ = chunk->next;
        release(host_, chunk);
    }
}

void Pool::add_chunk() {
    chunks_ = new (allocate(host_, CHUNK)) Link{chunks_};
    used_ = SMALLEST;
}

void* Pool::take(size_t size) {
    if (!IS_POOLED || size > LARGEST) return allocate(host_, size);
    size_t rank = 0;
    while (SMALLEST << rank < size) ++rank;
    if (Link* block = free_[rank]) {
        free_[rank] = block->next;
        return block;
    }
    if (used_ + (SMALLEST << rank) > CHUNK) add_chunk();
    char* block = reinterpret_cast<char*>(chunks_) + used_;
    used_ += SMALLEST << rank;
    return block;
}

void Pool::give(void* block, size_t size) {
    if (!IS_POOLED || size > LARGEST) return release(host_, block);
    size_t rank = 0;
    while (SMALLEST << rank < size) ++rank;
    free_[rank] = new (block) Link{free_[rank]};
}

}  // namespace xeno
