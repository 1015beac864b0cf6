#include "osg/stage_filter.hpp"

#include <algorithm>
#include <osg/ClipPlane>
#include <osg/GraphicsContext>
#include <typeinfo>

#include "osg/geometry_source.hpp"

namespace sightline::adapter {
namespace {

Matrix elements_of(const osg::Matrixd& matrix) noexcept {
    Matrix elements;
    std::copy_n(matrix.ptr(), elements.size(), elements.begin());
    return elements;
}

/// Without one, every depth test passes.
bool has_depth_buffer(const osg::Camera& camera) {
    if (camera.getRenderTargetImplementation() == osg::Camera::FRAME_BUFFER_OBJECT) {
        const osg::Camera::BufferAttachmentMap& attached = camera.getBufferAttachmentMap();
        return attached.contains(osg::Camera::DEPTH_BUFFER) ||
               attached.contains(osg::Camera::PACKED_DEPTH_STENCIL_BUFFER) ||
               (camera.getImplicitBufferAttachmentRenderMask(true) &
                osg::Camera::IMPLICIT_DEPTH_BUFFER_ATTACHMENT) != 0;
    }
    const osg::GraphicsContext* context = camera.getGraphicsContext();
    return context == nullptr || context->getTraits() == nullptr || context->getTraits()->depth > 0;
}

/// Depth-sorted bins come with a state set that has only an alpha test.
bool only_tests_alpha(const osg::StateSet& set) {
    return set.getModeList().size() == 1 && set.getAttributeList().size() == 1 &&
           set.getAttribute(osg::StateAttribute::ALPHAFUNC) != nullptr;
}

/// Visits a bin's own leaves, and its child bins, in the order of drawing.
template <typename VisitBin, typename VisitLeaves>
void in_drawing_order(osgUtil::RenderBin& bin, const VisitBin& visit_bin,
                      const VisitLeaves& visit_leaves) {
    osgUtil::RenderBin::RenderBinList& children = bin.getRenderBinList();
    const auto later = children.lower_bound(0);
    for (auto child = children.begin(); child != later; ++child) visit_bin(*child->second);
    visit_leaves(bin.getRenderLeafList());
    for (osgUtil::StateGraph* graph : bin.getStateGraphList()) visit_leaves(graph->_leaves);
    for (auto child = later; child != children.end(); ++child) visit_bin(*child->second);
}

}  // namespace

AdapterReport StageFilter::run(osgUtil::RenderStage& stage, const Programs& vouched) {
    const osg::Viewport* viewport = stage.getViewport();
    if (viewport == nullptr || stage.getInitialViewMatrix() == nullptr) return {};
    entries_.clear();
    parents_.clear();
    const bool tests_depth = stage.getCamera() != nullptr && has_depth_buffer(*stage.getCamera());
    gather(stage, tests_depth ? Role::can_hide : Role::left_alone);
    if (entries_.empty()) return {};

    const osg::Matrixd view = *stage.getInitialViewMatrix();
    const osg::Matrixd from_eye = osg::Matrixd::inverse(view);
    const osg::RefMatrix* projection = commonest_projection();
    find_planes(stage, view);
    const Camera camera{elements_of(view), elements_of(*projection),
                        static_cast<std::uint32_t>(std::max(viewport->width(), 0.0)),
                        static_cast<std::uint32_t>(std::max(viewport->height(), 0.0))};
    const AdapterReport report =
        filter_.cull(camera, [&] { list_draws(*viewport, *projection, from_eye, vouched); });
    std::size_t next = 0;
    drop_hidden(stage, next);
    return report;
}

void StageFilter::list_draws(const osg::Viewport& viewport, const osg::RefMatrix& projection,
                             const osg::Matrixd& from_eye, const Programs& vouched) {
    const osgUtil::StateGraph* graph = nullptr;
    PipelineState state;
    // Most states differ only in colour, and most shapes have only faces.
    std::optional<Draw> of_faces;
    for (const Entry& entry : entries_) {
        const osgUtil::RenderLeaf& leaf = *entry.leaf;
        if (leaf._parent != graph) {
            graph = leaf._parent;
            const PipelineState next = state_of(*graph);
            if (next != state) of_faces.reset();
            state = next;
        }
        const osg::Geometry* geometry = as_plain_geometry(*leaf.getDrawable());
        Shape* shape = nullptr;
        if (geometry != nullptr && geometry->getCullingActive() &&
            (leaf._projection == &projection || leaf._projection->compare(projection) == 0)) {
            shape = &filter_.shape_of(geometry,
                                      [&] { return std::make_unique<GeometrySource>(*geometry); });
        }
        const bool has_only_faces = shape != nullptr && !shape->has_lines && !shape->has_points;
        Draw draw{.shape = shape};
        if (has_only_faces && of_faces) {
            draw = *of_faces;
        } else {
            state.apply(viewport, vouched, draw);
            cut(state, draw);
            if (has_only_faces) of_faces = draw;
        }
        draw.shape = shape;
        draw.world = elements_of(osg::Matrixd(*leaf._modelview) * from_eye);
        draw.limit(entry.role);
        draw.cause(entry.effect);
        // The usual way to clear depth in mid-frame is a drawable of one's own, in a new bin.
        if (geometry == nullptr && entry.starts_bin) draw.cause(Effect::resets);
        filter_.add(draw);
    }
}

void StageFilter::gather(osgUtil::RenderBin& bin, Role role) {
    const osg::StateSet* set = bin.getStateSet();
    const bool is_plain = (typeid(bin) == typeid(osgUtil::RenderBin) ||
                           typeid(bin) == typeid(osgUtil::RenderStage)) &&
                          bin.getDrawCallback() == nullptr &&
                          (set == nullptr || only_tests_alpha(*set));
    if (set != nullptr) role = std::min(role, Role::can_be_hidden);
    if (!is_plain) {
        role = Role::left_alone;
        pending_ = Effect::resets;
    }
    bool starts_bin = bin.getParent() != nullptr;
    in_drawing_order(
        bin, [&](osgUtil::RenderBin& child) { gather(child, role); },
        [&](const auto& leaves) {
            for (const auto& leaf : leaves) {
                entries_.push_back({&*leaf, role, std::exchange(pending_, Effect::none),
                                    std::exchange(starts_bin, false)});
            }
        });
    if (!is_plain) pending_ = Effect::resets;
}

// Nested cameras and projection nodes have their own. This is Boyer and Moore's majority vote.
const osg::RefMatrix* StageFilter::commonest_projection() const {
    const osg::RefMatrix* leader = entries_.front().leaf->_projection.get();
    std::size_t lead = 0;
    for (const Entry& entry : entries_) {
        if (lead == 0) leader = entry.leaf->_projection.get();
        lead = entry.leaf->_projection == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

PipelineState StageFilter::state_of(const osgUtil::StateGraph& graph) {
    PipelineState state;
    if (const auto found = parents_.find(graph._parent); found != parents_.end()) {
        state = found->second;
    } else if (graph._parent != nullptr) {
        state = state_of(*graph._parent);
        parents_.emplace(graph._parent, state);
    }
    if (const osg::StateSet* set = graph.getStateSet()) state.push(*set);
    return state;
}

void StageFilter::find_planes(osgUtil::RenderStage& stage, const osg::Matrixd& view) {
    planes_ = {};
    for (const auto& [attribute, matrix] :
         stage.getPositionalStateContainer()->getAttrMatrixList()) {
        const auto* clip = dynamic_cast<const osg::ClipPlane*>(attribute.get());
        if (clip == nullptr || clip->getClipPlaneNum() >= planes_.size()) continue;
        const osg::Matrixd to_own = matrix.valid() ? view * osg::Matrixd::inverse(*matrix) : view;
        const osg::Vec4d plane = to_own * clip->getClipPlane();
        planes_[clip->getClipPlaneNum()] = Plane{{plane.x(), plane.y(), plane.z()}, plane.w()};
    }
    const auto moves_a_plane = [&](const Entry& entry) {
        return state_of(*entry.leaf->_parent).sets_clip_plane();
    };
    const bool has_planes = std::ranges::any_of(planes_, &std::optional<Plane>::has_value);
    if (has_planes && std::ranges::any_of(entries_, moves_a_plane)) planes_ = {};
}

void StageFilter::cut(const PipelineState& state, Draw& draw) {
    const std::uint32_t enabled = state.clip_planes();
    if (enabled == 0) return;
    enabled_planes_.clear();
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        if ((enabled >> plane & 1) == 0) continue;
        if (!planes_[plane] || state.has_program()) return draw.limit(Role::can_be_hidden);
        enabled_planes_.push_back(*planes_[plane]);
    }
    draw.cut = filter_.cut_by(enabled_planes_);
}

void StageFilter::drop_hidden(osgUtil::RenderBin& bin, std::size_t& next) const {
    in_drawing_order(
        bin, [&](osgUtil::RenderBin& child) { drop_hidden(child, next); },
        [&](auto& leaves) {
            std::size_t kept = 0;
            for (auto& leaf : leaves) {
                if (filter_.keeps(next++)) std::swap(leaves[kept++], leaf);
            }
            leaves.resize(kept);
        });
    // They are about to be pruned.
    std::erase_if(bin.getStateGraphList(),
                  [](const osgUtil::StateGraph* graph) { return graph->leaves_empty(); });
}

}  // namespace sightline::adapter
