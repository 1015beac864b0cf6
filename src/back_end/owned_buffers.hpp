#pragma once

#include <unordered_map>

#include "sightline/plan.hpp"
#include "support/errors.hpp"

namespace sightline::back_end {

/// A back end's buffers, by the culler's names for them. A `Buffer` is made from a device, a size
/// and a `BufferMemory`, and has `handle()`, `mapped()` and `bytes()`.
template <typename Device, typename Buffer>
class OwnedBuffers {
public:
    explicit OwnedBuffers(const Device& device) : device_(device) {}

    /// For a culler that is destroyed before this is.
    [[nodiscard]] PlanAllocator allocator() { return {&create, &destroy, this}; }

    /// Null for the id 0.
    [[nodiscard]] typename Buffer::Handle handle(BufferId buffer) const noexcept {
        const auto found = buffers_.find(buffer);
        return found == buffers_.end() ? typename Buffer::Handle{} : found->second.handle();
    }

    [[nodiscard]] const Buffer& at(BufferId buffer) const { return buffers_.at(buffer); }

    [[nodiscard]] std::uint64_t bytes() const noexcept {
        std::uint64_t sum = 0;
        for (const auto& [id, buffer] : buffers_) sum += buffer.bytes();
        return sum;
    }

private:
    static Result<std::byte*> create(void* user, const BufferDesc& desc) {
        auto& own = *static_cast<OwnedBuffers*>(user);
        return guarded([&]() -> Result<std::byte*> {
            return own.buffers_.try_emplace(desc.id, own.device_, desc.bytes, desc.memory)
                .first->second.mapped();
        });
    }

    static void destroy(void* user, BufferId buffer) {
        static_cast<OwnedBuffers*>(user)->buffers_.erase(buffer);
    }

    const Device& device_;
    std::unordered_map<BufferId, Buffer> buffers_;
};

}  // namespace sightline::back_end
