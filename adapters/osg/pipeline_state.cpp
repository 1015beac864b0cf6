#include "osg/pipeline_state.hpp"

#include <algorithm>
#include <osg/ColorMask>
#include <osg/CullFace>
#include <osg/Depth>
#include <osg/FrontFace>
#include <osg/LineWidth>
#include <osg/Point>
#include <osg/PolygonMode>
#include <osg/PolygonOffset>

namespace sightline::adapter {
namespace {

using Attribute = osg::StateAttribute;

constexpr int plane_count = 8;
constexpr GLenum alpha_to_coverage = 0x809E;
constexpr GLenum sample_coverage = 0x80A0;

constexpr std::array<GLenum, PipelineState::mode_count> followed_modes{
    GL_CLIP_PLANE0,          GL_CLIP_PLANE0 + 1, GL_CLIP_PLANE0 + 2,     GL_CLIP_PLANE0 + 3,
    GL_CLIP_PLANE0 + 4,      GL_CLIP_PLANE0 + 5, GL_CLIP_PLANE0 + 6,     GL_CLIP_PLANE0 + 7,
    GL_DEPTH_TEST,           GL_BLEND,           GL_CULL_FACE,           GL_ALPHA_TEST,
    GL_STENCIL_TEST,         GL_COLOR_LOGIC_OP,  GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE,
    GL_POLYGON_OFFSET_POINT, GL_POLYGON_STIPPLE, GL_POLYGON_SMOOTH,      GL_SCISSOR_TEST,
    alpha_to_coverage,       sample_coverage};

constexpr std::array<Attribute::Type, PipelineState::attribute_count> followed_attributes{
    Attribute::DEPTH,         Attribute::CULLFACE,  Attribute::FRONTFACE, Attribute::POLYGONMODE,
    Attribute::POLYGONOFFSET, Attribute::LINEWIDTH, Attribute::POINT,     Attribute::COLORMASK,
    Attribute::PROGRAM,       Attribute::VIEWPORT,  Attribute::SCISSOR,   Attribute::CLIPPLANE};

/// They change only colours, or only under a mode that is followed.
bool is_harmless_mode(GLenum mode) noexcept {
    constexpr GLenum rescale_normal = 0x803A;
    constexpr GLenum multisample = 0x809D;
    constexpr GLenum program_point_size = 0x8642;
    constexpr GLenum point_sprite = 0x8861;
    constexpr GLenum seamless_cube_map = 0x884F;
    constexpr GLenum framebuffer_srgb = 0x8DB9;
    constexpr auto modes = std::to_array<GLenum>(
        {GL_LIGHTING, GL_NORMALIZE, GL_FOG, GL_COLOR_MATERIAL, GL_DITHER, GL_LINE_SMOOTH,
         GL_LINE_STIPPLE, GL_POINT_SMOOTH, rescale_normal, multisample, program_point_size,
         point_sprite, seamless_cube_map, framebuffer_srgb});
    return (mode >= GL_LIGHT0 && mode <= GL_LIGHT7) || std::ranges::count(modes, mode) != 0;
}

bool is_harmless_attribute(Attribute::Type type) noexcept {
    constexpr std::array types{Attribute::MATERIAL,
                               Attribute::LIGHT,
                               Attribute::LIGHTMODEL,
                               Attribute::SHADEMODEL,
                               Attribute::FOG,
                               Attribute::BLENDFUNC,
                               Attribute::BLENDEQUATION,
                               Attribute::BLENDCOLOR,
                               Attribute::ALPHAFUNC,
                               Attribute::LINESTIPPLE,
                               Attribute::POLYGONSTIPPLE,
                               Attribute::HINT,
                               Attribute::STENCIL,
                               Attribute::LOGICOP,
                               Attribute::MULTISAMPLE,
                               Attribute::CLAMPCOLOR,
                               Attribute::UNIFORMBUFFERBINDING};
    return std::ranges::count(types, type) != 0;
}

template <typename Array, typename Value>
std::size_t index_in(const Array& array, Value value) noexcept {
    return std::ranges::find(array, value) - array.begin();
}

bool replaces(unsigned inherited, unsigned own) noexcept {
    return (inherited & Attribute::OVERRIDE) == 0 || (own & Attribute::PROTECTED) != 0;
}

}  // namespace

void PipelineState::push(const osg::StateSet& set) {
    for (const auto& [mode, value] : set.getModeList()) {
        const std::size_t index = index_in(followed_modes, mode);
        if (index == mode_count) {
            is_strange_ |= (value & Attribute::ON) != 0 && !is_harmless_mode(mode);
        } else if (replaces(modes_[index], value)) {
            modes_[index] = static_cast<std::uint8_t>(value);
        }
    }
    for (const auto& [key, entry] : set.getAttributeList()) {
        const std::size_t index = index_in(followed_attributes, key.first);
        if (index == attribute_count) {
            is_strange_ |= !is_harmless_attribute(key.first);
        } else if (replaces(attribute_flags_[index], entry.second)) {
            attributes_[index] = entry.first.get();
            attribute_flags_[index] = static_cast<std::uint8_t>(entry.second);
        }
    }
}

bool PipelineState::is_on(GLenum mode) const noexcept {
    return (modes_[index_in(followed_modes, mode)] & Attribute::ON) != 0;
}

template <typename Kind>
const Kind* PipelineState::find(Attribute::Type type) const noexcept {
    const Attribute* attribute = attributes_[index_in(followed_attributes, type)];
    return attribute != nullptr ? dynamic_cast<const Kind*>(attribute) : nullptr;
}

std::uint32_t PipelineState::clip_planes() const noexcept {
    std::uint32_t bits = 0;
    for (int plane = 0; plane < plane_count; ++plane)
        bits |= (modes_[plane] & Attribute::ON) << plane;
    return bits;
}

bool PipelineState::sets_clip_plane() const noexcept {
    return find<Attribute>(Attribute::CLIPPLANE) != nullptr;
}

bool PipelineState::has_program() const noexcept {
    const auto* program = find<osg::Program>(Attribute::PROGRAM);
    return program != nullptr && !program->isFixedFunction();
}

void PipelineState::apply(const osg::Viewport& viewport,
                          std::span<const osg::ref_ptr<const osg::Program>> vouched,
                          Draw& draw) const {
    const auto* own_viewport = find<osg::Viewport>(Attribute::VIEWPORT);
    if (is_strange_ || (own_viewport != nullptr && own_viewport->compare(viewport) != 0)) {
        draw.limit(Role::left_alone);
    }
    if (has_program()) {
        const bool sizes_points = draw.shape != nullptr && draw.shape->has_points;
        if (sizes_points || std::ranges::count(vouched, find<osg::Program>(Attribute::PROGRAM),
                                               &osg::ref_ptr<const osg::Program>::get) == 0) {
            draw.limit(Role::left_alone);
        }
    }
    if (is_on(GL_ALPHA_TEST) || is_on(GL_POLYGON_STIPPLE) || is_on(GL_POLYGON_SMOOTH) ||
        is_on(alpha_to_coverage) || is_on(sample_coverage) ||
        find<Attribute>(Attribute::SCISSOR) != nullptr) {
        draw.limit(Role::can_be_hidden);
    }
    apply_depth(draw);
    apply_faces(draw);
    if (draw.effect == Effect::resets) draw.limit(Role::left_alone);
}

void PipelineState::apply_depth(Draw& draw) const {
    if (is_on(GL_STENCIL_TEST)) draw.cause(Effect::resets);
    if (!is_on(GL_DEPTH_TEST)) return draw.limit(Role::left_alone);

    const auto* depth = find<osg::Depth>(Attribute::DEPTH);
    const bool writes = depth == nullptr || depth->getWriteMask();
    const auto* mask = find<osg::ColorMask>(Attribute::COLORMASK);
    const bool lets_colour_through =
        is_on(GL_BLEND) || is_on(GL_COLOR_LOGIC_OP) ||
        (mask != nullptr && !(mask->getRedMask() && mask->getGreenMask() && mask->getBlueMask() &&
                              mask->getAlphaMask()));
    if (lets_colour_through || !writes) draw.limit(Role::can_be_hidden);
    if (writes && (lets_colour_through || is_strange_)) draw.cause(Effect::seals);
    if (depth == nullptr) return;

    const osg::Depth::Function test = depth->getFunction();
    const bool keeps_nearer = test == osg::Depth::LESS || test == osg::Depth::LEQUAL;
    if (!keeps_nearer || depth->getZNear() != 0 || depth->getZFar() != 1)
        draw.limit(Role::left_alone);
    if (!keeps_nearer && test != osg::Depth::EQUAL && writes) draw.cause(Effect::resets);
}

void PipelineState::apply_faces(Draw& draw) const {
    if (is_on(GL_CULL_FACE)) {
        const auto* face = find<osg::CullFace>(Attribute::CULLFACE);
        const auto* front = find<osg::FrontFace>(Attribute::FRONTFACE);
        const osg::CullFace::Mode culled = face != nullptr ? face->getMode() : osg::CullFace::BACK;
        const bool front_is_clockwise =
            front != nullptr && front->getMode() == osg::FrontFace::CLOCKWISE;
        draw.discarded = (culled == osg::CullFace::BACK) != front_is_clockwise
                             ? Discarded::clockwise
                             : Discarded::anticlockwise;
        if (culled == osg::CullFace::FRONT_AND_BACK) draw.limit(Role::can_be_hidden);
    }

    // Its slope can move a face any distance in depth, so only the direction is of use.
    const auto* offset = find<osg::PolygonOffset>(Attribute::POLYGONOFFSET);
    if (offset != nullptr && (is_on(GL_POLYGON_OFFSET_FILL) || is_on(GL_POLYGON_OFFSET_LINE) ||
                              is_on(GL_POLYGON_OFFSET_POINT))) {
        if (std::max(offset->getFactor(), offset->getUnits()) > 0) draw.limit(Role::can_be_hidden);
        if (std::min(offset->getFactor(), offset->getUnits()) < 0) draw.limit(Role::left_alone);
    }

    const auto* fill = find<osg::PolygonMode>(Attribute::POLYGONMODE);
    const bool is_outlined =
        fill != nullptr && (fill->getMode(osg::PolygonMode::FRONT) != osg::PolygonMode::FILL ||
                            fill->getMode(osg::PolygonMode::BACK) != osg::PolygonMode::FILL);
    if (is_outlined) draw.limit(Role::can_be_hidden);
    if (draw.shape == nullptr) return;
    if (is_outlined || draw.shape->has_lines) {
        const auto* line = find<osg::LineWidth>(Attribute::LINEWIDTH);
        draw.thin_pixels = std::max(line != nullptr ? line->getWidth() : 1, 1.0F);
    }
    if (is_outlined || draw.shape->has_points) {
        const auto* point = find<osg::Point>(Attribute::POINT);
        const bool is_scaled =
            point != nullptr && point->getDistanceAttenuation() != osg::Vec3(1, 0, 0);
        const float size = point == nullptr ? 1
                                            : std::max({point->getSize(), point->getMinSize(),
                                                        is_scaled ? point->getMaxSize() : 1});
        draw.thin_pixels = std::max(draw.thin_pixels, size);
    }
}

}  // namespace sightline::adapter
