#pragma once

#include "opengl/device.hpp"

namespace sightline::opengl {

/// A buffer with immutable storage. Uploads and reports stay mapped. Constants do not, since every
/// workgroup would read a mapped buffer across the bus.
class Buffer {
public:
    using Handle = GLuint;

    Buffer(const Device& device, std::uint64_t bytes, BufferMemory memory);

    [[nodiscard]] GLuint handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* mapped() const { return mapped_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    Owned buffer_;
    std::byte* mapped_ = nullptr;
    std::uint64_t bytes_;
};

}  // namespace sightline::opengl
