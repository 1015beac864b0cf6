#pragma once

#include <osgUtil/RenderStage>
#include <unordered_map>

#include "osg/pipeline_state.hpp"

namespace sightline::adapter {

using Programs = std::vector<osg::ref_ptr<const osg::Program>>;

/// Takes the hidden leaves out of one camera's render stage, once that is sorted.
class StageFilter {
public:
    explicit StageFilter(const CpuOptions& options) : filter_(options) {}

    AdapterReport run(osgUtil::RenderStage& stage, const Programs& vouched);

private:
    /// A leaf, and what its bins do to it.
    struct Entry {
        osgUtil::RenderLeaf* leaf;
        Role role;
        Effect effect;
        bool starts_bin;
    };

    void list_draws(const osg::Viewport& viewport, const osg::RefMatrix& projection,
                    const osg::Matrixd& from_eye, const Programs& vouched);
    void gather(osgUtil::RenderBin& bin, Role role);
    [[nodiscard]] const osg::RefMatrix* commonest_projection() const;
    PipelineState state_of(const osgUtil::StateGraph& graph);
    void find_planes(osgUtil::RenderStage& stage, const osg::Matrixd& view);
    void cut(const PipelineState& state, Draw& draw);
    void drop_hidden(osgUtil::RenderBin& bin, std::size_t& next) const;

    DrawFilter filter_;
    std::vector<Entry> entries_;
    Effect pending_ = Effect::none;
    std::unordered_map<const osgUtil::StateGraph*, PipelineState> parents_;
    std::array<std::optional<Plane>, 8> planes_;
    std::vector<Plane> enabled_planes_;
};

}  // namespace sightline::adapter
