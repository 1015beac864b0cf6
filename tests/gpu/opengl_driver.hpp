#pragma once

#include <array>
#include <vector>

#include "driver.hpp"
#include "renderer/opengl_device.hpp"

namespace sightline::tests {

class OpenGlDriver final : public DriverOf<OpenGlCuller, OpenGlHost> {
public:
    OpenGlDriver(const tools::OpenGlDevice& device, const HostDesc& desc);
    ~OpenGlDriver() override;

    void set_depths(std::span<const float> depths) override;
    std::span<float> transforms() override { return transforms_; }
    void begin(std::size_t /*slot*/) override { device_.make_current(); }
    Result<void> early(std::span<const View> views, const TransformLayout* layout) override;
    Result<void> late(std::size_t view_count) override;
    Result<void> lights() override { return outcome_of(culler->record_lights(0, small_grid)); }
    void end(std::size_t slot) override;
    RawLists read(std::size_t slot) override;
    [[nodiscard]] GpuFeatures features() const override { return culler->features(); }

    OpenGlDepth depth;  ///< What the late phase is given. It starts as the driver's own.

private:
    // A buffer that stays mapped.
    struct Mapped {
        void reserve(std::uint64_t bytes, GLbitfield access);
        template <typename Element>
        [[nodiscard]] std::span<Element> as() const {
            return {static_cast<Element*>(address), size / sizeof(Element)};
        }

        GLuint name = 0;
        void* address = nullptr;
        std::uint64_t size = 0;
    };

    const tools::OpenGlDevice& device_;
    GLuint texture_ = 0;
    std::vector<OpenGlDepth> depths_;
    Mapped transform_buffer_;
    std::span<float> transforms_;
    std::vector<std::array<Mapped, 3>> frames_;
};

/// Of the fences that a spied culler has made: how many came after the newest that it waited on.
inline std::uint64_t fences_ahead_of_last_wait = 0;

}  // namespace sightline::tests
