#pragma once

#include <array>
#include <osg/Program>
#include <osg/StateSet>
#include <osg/Viewport>
#include <span>

#include "common/draw_filter.hpp"

namespace sightline::adapter {

/// The part of OpenGL's state that bears on culling, as a stack of state sets leaves it.
class PipelineState {
public:
    /// With OpenSceneGraph's rules for OVERRIDE and PROTECTED.
    void push(const osg::StateSet& set);

    /// Limits a draw to what this state allows. Its shape is set, if it has one.
    void apply(const osg::Viewport& viewport,
               std::span<const osg::ref_ptr<const osg::Program>> vouched, Draw& draw) const;

    /// A bit for each that is enabled.
    [[nodiscard]] std::uint32_t clip_planes() const noexcept;

    /// A plane in a state set is placed by whichever matrix is current, and outlasts the set.
    [[nodiscard]] bool sets_clip_plane() const noexcept;

    /// A program decides for itself whether clip planes apply.
    [[nodiscard]] bool has_program() const noexcept;

    bool operator==(const PipelineState&) const = default;

    static constexpr std::size_t mode_count = 22;
    static constexpr std::size_t attribute_count = 12;

private:
    [[nodiscard]] bool is_on(GLenum mode) const noexcept;
    template <typename Attribute>
    [[nodiscard]] const Attribute* find(osg::StateAttribute::Type type) const noexcept;

    void apply_depth(Draw& draw) const;
    void apply_faces(Draw& draw) const;

    std::array<std::uint8_t, mode_count> modes_{};
    std::array<const osg::StateAttribute*, attribute_count> attributes_{};
    std::array<std::uint8_t, attribute_count> attribute_flags_{};
    bool is_strange_ = false;  ///< It has a mode or an attribute that is not known here.
};

}  // namespace sightline::adapter
