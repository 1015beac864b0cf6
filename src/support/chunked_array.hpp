#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace sightline {

/// Storage that grows without moving its elements, so that growing never stalls a frame.
template <typename Element>
class ChunkedArray {
public:
    Element& operator[](std::uint32_t index) noexcept {
        return (*chunks_[index / chunk_size])[index % chunk_size];
    }
    const Element& operator[](std::uint32_t index) const noexcept {
        return (*chunks_[index / chunk_size])[index % chunk_size];
    }

    /// Makes the indices below `count` valid. New elements are value-initialised.
    void reserve(std::size_t count) {
        while (capacity() < count) chunks_.push_back(std::make_unique<Chunk>());
    }

    [[nodiscard]] std::size_t capacity() const noexcept { return chunks_.size() * chunk_size; }
    [[nodiscard]] std::size_t bytes() const noexcept {
        return capacity() * sizeof(Element) + chunks_.capacity() * sizeof(void*);
    }

private:
    static constexpr std::uint32_t chunk_size = 32;
    using Chunk = std::array<Element, chunk_size>;

    std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace sightline
