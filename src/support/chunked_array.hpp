#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/huge_pages.hpp"
#include "support/vectors.hpp"

namespace sightline {

/// Storage that grows without moving its elements, so that growing never stalls a frame.
template <typename Element, std::uint32_t chunk_size = 32>
class ChunkedArray {
public:
    ChunkedArray() = default;
    ChunkedArray(const ChunkedArray&) = delete;
    ChunkedArray& operator=(const ChunkedArray&) = delete;
    ChunkedArray& operator=(ChunkedArray&&) noexcept = default;

    Element& operator[](std::uint32_t index) noexcept {
        return chunks_[index / chunk_size][index % chunk_size];
    }
    const Element& operator[](std::uint32_t index) const noexcept {
        return chunks_[index / chunk_size][index % chunk_size];
    }

    /// Sets memory aside for this many elements in all, unless some is still unused.
    void reserve(std::size_t count) {
        if (count <= capacity_ || size() < capacity_) return;
        const std::size_t more = (count - capacity_ + chunk_size - 1) / chunk_size * chunk_size;
        make_room(chunks_, more / chunk_size);
        std::vector<Element> slab;
        reserve_large(slab, more);
        slabs_.push_back(std::move(slab));
        capacity_ += more;
    }

    /// Makes the indices below `count` valid. New elements are value-initialised.
    void grow_to(std::size_t count) {
        while (size() < count) {
            reserve(count);
            std::vector<Element>& slab = slabs_.back();
            slab.resize(slab.size() + chunk_size);
            chunks_.push_back(&slab[slab.size() - chunk_size]);
        }
    }

    [[nodiscard]] std::size_t bytes() const noexcept {
        return capacity_ * sizeof(Element) + bytes_of(chunks_, slabs_);
    }

private:
    [[nodiscard]] std::size_t size() const noexcept { return chunks_.size() * chunk_size; }

    std::size_t capacity_ = 0;
    std::vector<Element*> chunks_;
    std::vector<std::vector<Element>> slabs_;
};

}  // namespace sightline
