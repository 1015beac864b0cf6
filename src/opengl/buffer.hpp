#pragma once

#include "opengl/device.hpp"

namespace sightline::opengl {

/// A buffer with immutable storage. Unless that is the device's own, it stays mapped.
class Buffer {
public:
    using Handle = GLuint;

    Buffer(const Device& device, std::uint64_t bytes, gpu::Memory memory);

    [[nodiscard]] GLuint handle() const { return buffer_.get(); }
    [[nodiscard]] std::byte* mapped() const { return mapped_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    Owned buffer_;
    std::byte* mapped_ = nullptr;
    std::uint64_t bytes_;
};

}  // namespace sightline::opengl
