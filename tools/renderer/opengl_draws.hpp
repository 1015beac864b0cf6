#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "renderer/draw_batches.hpp"
#include "renderer/opengl_device.hpp"

namespace sightline::tools {

GLenum primitive_mode(Bucket bucket);

/// Replaces a buffer's storage, so that draws in flight keep the old. It stays bound to `target`.
void upload(GLenum target, OpenGlBuffer& buffer, std::span<const std::byte> contents, GLenum usage);

/// Finds which instances show, where there is no storage buffer for the shader to say so.
class SeenQueries {
public:
    void reset(std::size_t words);
    /// Starts a query around one instance's draw.
    void begin(std::uint32_t id);
    /// Waits for the queries, and gives a bit for each id.
    std::span<const std::uint32_t> bits();

private:
    std::deque<OpenGlQuery> queries_;
    std::vector<std::uint32_t> ids_;
    std::vector<std::uint32_t> bits_;
};

/// Makes the draws of the host's own lists, with the bound vertex array.
class OpenGlDraws {
public:
    explicit OpenGlDraws(const OpenGlDevice& device);

    /// `batches` must last until its last draw.
    void set(const DrawBatches& batches);
    void draw(const BucketRange& range);
    void draw_each_in_a_query(const BucketRange& range, SeenQueries& queries) const;

private:
    void draw_each(const BucketRange& range, SeenQueries* queries) const;
    [[nodiscard]] std::span<const DrawCommand> commands(const BucketRange& range) const;
    [[nodiscard]] bool draws_singly() const;

    bool has_multi_draw_;
    const DrawBatches* batches_ = nullptr;
    OpenGlBuffer commands_;
    OpenGlBuffer ids_;
};

}  // namespace sightline::tools
