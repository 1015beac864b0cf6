#include "core/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> first_to_fail = SIZE_MAX;

/// Aligns by hand, with the block's address just before, since MSVC has no `aligned_alloc`.
void* allocate(std::size_t size, std::size_t alignment) {
    void* block = allocations++ < first_to_fail ? std::malloc(size + alignment) : nullptr;
    if (block == nullptr) throw std::bad_alloc();
    char* start =
        static_cast<char*>(block) + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    std::memcpy(start - sizeof(block), &block, sizeof(block));
    return start;
}

void deallocate(void* start) noexcept {
    if (start == nullptr) return;
    void* block = nullptr;
    std::memcpy(&block, static_cast<char*>(start) - sizeof(block), sizeof(block));
    std::free(block);
}

constexpr std::size_t least_alignment = 16;

}  // namespace

void* operator new(std::size_t size) {
    return allocate(size, least_alignment);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return allocations < first_to_fail ? allocate(size, least_alignment) : nullptr;
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, std::max(least_alignment, static_cast<std::size_t>(alignment)));
}
void operator delete(void* start) noexcept {
    deallocate(start);
}
void operator delete(void* start, std::size_t) noexcept {
    deallocate(start);
}
void operator delete(void* start, std::align_val_t) noexcept {
    deallocate(start);
}
void operator delete(void* start, std::size_t, std::align_val_t) noexcept {
    deallocate(start);
}

namespace sightline::test {

std::size_t allocations_so_far() {
    return allocations;
}

MemoryShortage::MemoryShortage(std::size_t allowed) {
    first_to_fail = allocations + allowed;
}

MemoryShortage::~MemoryShortage() {
    first_to_fail = SIZE_MAX;
}

}  // namespace sightline::test
