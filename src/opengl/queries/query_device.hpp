#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "opengl/queries/proxy_state.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::opengl {

/// Occlusion queries on OpenGL 3.3.
class OpenGlQueryDevice final : public QueryDevice {
public:
    /// The context's version must have been checked. Throws `Error`.
    explicit OpenGlQueryDevice(const Context& context);
    OpenGlQueryDevice(const OpenGlQueryDevice&) = delete;
    OpenGlQueryDevice& operator=(const OpenGlQueryDevice&) = delete;
    ~OpenGlQueryDevice() override;

    Result<TargetPrecision> begin(const View& view) override;
    void draw(DrawStage stage, const InstanceList& list) override;
    void draw_in_query(std::uint32_t query, const InstanceList& list) override;
    void query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) override;
    bool is_ready(std::uint32_t query) override;
    bool passed(std::uint32_t query) override;
    void flush() override;
    void end() override;

    /// What the next frame draws with.
    DrawCallback callback{};

private:
    struct Query {
        GLuint name = 0;
        bool issued = false;  ///< If not, it has no result, and counts as passed.
    };

    [[nodiscard]] GLuint link_program() const;
    void create_buffers();
    [[nodiscard]] std::uint32_t depth_bits() const;
    Query& query_of(std::uint32_t number);
    /// Returns where they start in the vertex buffer, in proxies. None if the driver lost them.
    std::optional<std::size_t> upload(std::span<const ProxyBox> proxies);

    QueryFunctions gl_;
    ProxyState state_;
    std::uint32_t subpixel_bits_;
    GLuint program_ = 0;
    GLuint vertex_array_ = 0;
    GLuint vertex_buffer_ = 0;
    GLuint index_buffer_ = 0;
    std::size_t capacity_ = 0;  ///< In proxies.
    std::size_t used_ = 0;
    std::vector<Query> queries_;
    GLenum depth_test_ = GL_LEQUAL;
    DrawCallback frame_callback_{};
};

}  // namespace sightline::opengl
