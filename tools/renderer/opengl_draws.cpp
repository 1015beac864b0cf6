#include "renderer/opengl_draws.hpp"

#include <bit>

#include "renderer/shader_code.hpp"

namespace sightline::tools {
namespace {

/// OpenGL takes offsets into buffers as pointers.
const void* as_pointer(std::uintptr_t offset) {
    return std::bit_cast<const void*>(offset);
}

void draw_instances(GLenum mode, const DrawCommand& command, std::uint32_t instances) {
    glDrawElementsInstancedBaseVertex(mode, static_cast<GLsizei>(command.count), GL_UNSIGNED_INT,
                                      as_pointer(command.first * sizeof(std::uint32_t)),
                                      static_cast<GLsizei>(instances),
                                      static_cast<GLint>(command.offsets[0]));
}

void take_ids_from(std::uint32_t first_id) {
    glVertexAttribIPointer(id_binding, 1, GL_UNSIGNED_INT, sizeof(std::uint32_t),
                           as_pointer(first_id * sizeof(std::uint32_t)));
}

}  // namespace

GLenum primitive_mode(Bucket bucket) {
    if (bucket == Bucket::lines) return GL_LINES;
    return bucket == Bucket::points ? GL_POINTS : GL_TRIANGLES;
}

void upload(GLenum target, OpenGlBuffer& buffer, std::span<const std::byte> contents,
            GLenum usage) {
    constexpr GLsizeiptr smallest = 256;  // An empty buffer cannot be bound everywhere.
    glBindBuffer(target, buffer.get());
    glBufferData(target, contents.empty() ? smallest : static_cast<GLsizeiptr>(contents.size()),
                 contents.empty() ? nullptr : contents.data(), usage);
}

void SeenQueries::reset(std::size_t words) {
    ids_.clear();
    bits_.assign(words, 0);
}

void SeenQueries::begin(std::uint32_t id) {
    if (queries_.size() == ids_.size()) queries_.emplace_back();
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries_[ids_.size()].get());
    ids_.push_back(id);
}

std::span<const std::uint32_t> SeenQueries::bits() {
    for (std::size_t index = 0; index < ids_.size(); ++index) {
        GLuint passed = 0;
        glGetQueryObjectuiv(queries_[index].get(), GL_QUERY_RESULT, &passed);
        if (passed != 0) bits_[ids_[index] / 32] |= 1U << ids_[index] % 32;
    }
    return bits_;
}

OpenGlDraws::OpenGlDraws(const OpenGlDevice& device)
    : has_multi_draw_(device.is_modern() && device.features().multi_draw &&
                      device.features().first_instance) {}

/// Queries ask for many short lists, whose draws cost less than their upload would.
bool OpenGlDraws::draws_singly() const {
    constexpr std::size_t few = 8;
    return batches_->one_draw_each || batches_->ids.size() <= few;
}

std::span<const DrawCommand> OpenGlDraws::commands(const BucketRange& range) const {
    return std::span(batches_->commands).subspan(range.first_command, range.max_commands);
}

void OpenGlDraws::set(const DrawBatches& batches) {
    batches_ = &batches;
    if (draws_singly()) return;
    upload(GL_ARRAY_BUFFER, ids_, std::as_bytes(std::span(batches.ids)), GL_STREAM_DRAW);
    if (has_multi_draw_) {
        upload(GL_DRAW_INDIRECT_BUFFER, commands_, std::as_bytes(std::span(batches.commands)),
               GL_STREAM_DRAW);
    }
}

void OpenGlDraws::draw(const BucketRange& range) {
    if (draws_singly()) return draw_each(range, nullptr);
    const GLenum mode = primitive_mode(kind_of(range.bucket));
    glEnableVertexAttribArray(id_binding);
    glBindBuffer(GL_ARRAY_BUFFER, ids_.get());
    if (has_multi_draw_ && range.max_commands > most_direct_draws) {
        take_ids_from(0);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.get());
        glMultiDrawElementsIndirect(mode, GL_UNSIGNED_INT,
                                    as_pointer(range.first_command * sizeof(DrawCommand)),
                                    static_cast<GLsizei>(range.max_commands), sizeof(DrawCommand));
        return;
    }
    for (const DrawCommand& command : commands(range)) {
        take_ids_from(command.first_id);
        draw_instances(mode, command, command.instance_count);
    }
}

void OpenGlDraws::draw_each_in_a_query(const BucketRange& range, SeenQueries& queries) const {
    draw_each(range, &queries);
}

void OpenGlDraws::draw_each(const BucketRange& range, SeenQueries* queries) const {
    const GLenum mode = primitive_mode(kind_of(range.bucket));
    glDisableVertexAttribArray(id_binding);
    for (const DrawCommand& command : commands(range)) {
        for (const std::uint32_t id :
             std::span(batches_->ids).subspan(command.first_id, command.instance_count)) {
            glVertexAttribI1ui(id_binding, id);
            if (queries) queries->begin(id);
            draw_instances(mode, command, 1);
            if (queries) glEndQuery(GL_ANY_SAMPLES_PASSED);
        }
    }
}

}  // namespace sightline::tools
