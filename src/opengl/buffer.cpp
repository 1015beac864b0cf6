#include "opengl/buffer.hpp"

namespace sightline::opengl {

Buffer::Buffer(const Device& device, std::uint64_t bytes, BufferMemory memory)
    : buffer_(device.CreateBuffers, device.DeleteBuffers), bytes_(bytes) {
    GLbitfield access = 0;
    GLbitfield flags = 0;
    if (memory == BufferMemory::constants) {
        flags = GL_DYNAMIC_STORAGE_BIT;
    } else if (memory != BufferMemory::device) {
        access = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                 (memory == BufferMemory::readback ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT);
        flags = access | GL_CLIENT_STORAGE_BIT;
    }
    const auto size = static_cast<GLsizeiptr>(bytes);
    device.NamedBufferStorage(handle(), size, nullptr, flags);

    // By the result, since glGetError would take the host's own errors from it.
    bool allocated = device.size_of(handle()) == bytes;
    if (allocated && access != 0) {
        mapped_ = static_cast<std::byte*>(device.MapNamedBufferRange(handle(), 0, size, access));
        allocated = mapped_ != nullptr;
    }
    if (!allocated) {
        throw make_error(ErrorCode::out_of_memory,
                         "OpenGL has no memory for a buffer of %llu bytes",
                         static_cast<unsigned long long>(bytes));
    }
}

}  // namespace sightline::opengl
