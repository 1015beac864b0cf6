#pragma once

#include <vector>

#include "opengl/device.hpp"

namespace sightline::opengl {

/// A buffer with immutable storage. Uploads and reports stay mapped. Constants are written to a
/// copy on the host, since every workgroup would read a mapped buffer across the bus.
class Buffer {
public:
    using Handle = GLuint;

    Buffer(const Device& device, std::uint64_t bytes, gpu::Memory memory);

    [[nodiscard]] GLuint handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* host_bytes() const { return mapped_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

    void upload(const Device& device, std::uint64_t bytes) const;

private:
    Owned buffer_;
    std::byte* mapped_ = nullptr;
    std::uint64_t bytes_;
    std::vector<std::byte> copy_;
};

}  // namespace sightline::opengl
