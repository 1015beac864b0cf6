#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "loader/refuse.hpp"

namespace sightline::tools::formats {

/// Takes values from the front of some bytes, and refuses to pass their end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
        : unread_(bytes), order_(order) {}

    std::string_view take(std::uint64_t size) {
        if (size > unread_.size()) {
            refuse("the file is truncated or damaged: {} bytes are needed where {} are left", size,
                   unread_.size());
        }
        const std::string_view taken = unread_.substr(0, static_cast<std::size_t>(size));
        unread_.remove_prefix(taken.size());
        return taken;
    }

    template <typename Number>
    Number read() {
        std::array<char, sizeof(Number)> bytes{};
        take(bytes.size()).copy(bytes.data(), bytes.size());
        if (order_ != std::endian::native) std::ranges::reverse(bytes);
        return std::bit_cast<Number>(bytes);
    }

    [[nodiscard]] std::string_view unread() const { return unread_; }

private:
    std::string_view unread_;
    std::endian order_;
};

}  // namespace sightline::tools::formats
