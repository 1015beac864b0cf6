#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/huge_pages.hpp"
#include "support/vectors.hpp"

namespace sightline {

/// Storage that grows without moving its elements, so that growing never stalls a frame.
template <typename Element>
class ChunkedArray {
public:
    ChunkedArray() = default;
    ChunkedArray(const ChunkedArray&) = delete;
    ChunkedArray& operator=(const ChunkedArray&) = delete;

    Element& operator[](std::uint32_t index) noexcept {
        return chunks_[index / chunk_size][index % chunk_size];
    }
    const Element& operator[](std::uint32_t index) const noexcept {
        return chunks_[index / chunk_size][index % chunk_size];
    }

    /// Makes the indices below `count` valid, with one allocation. New elements are
    /// value-initialised.
    void reserve(std::size_t count) {
        if (count <= capacity()) return;
        const std::size_t chunks = (count - capacity() + chunk_size - 1) / chunk_size;
        make_room(chunks_, chunks);
        make_room(slabs_, 1);
        std::vector<Element> slab;
        reserve_large(slab, chunks * chunk_size);
        slab.resize(chunks * chunk_size);
        for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
            chunks_.push_back(&slab[chunk * chunk_size]);
        }
        slabs_.push_back(std::move(slab));
    }

    [[nodiscard]] std::size_t capacity() const noexcept { return chunks_.size() * chunk_size; }
    [[nodiscard]] std::size_t bytes() const noexcept {
        return capacity() * sizeof(Element) + bytes_of(chunks_, slabs_);
    }

private:
    static constexpr std::uint32_t chunk_size = 32;

    std::vector<Element*> chunks_;
    std::vector<std::vector<Element>> slabs_;
};

}  // namespace sightline
