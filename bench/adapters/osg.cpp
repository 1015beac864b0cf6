// Stock OpenSceneGraph, the adapter, and OpenSceneGraph's own occlusion queries, on a sample path.
//
//     xvfb-run -a bench_osg PATH [WIDTH HEIGHT [STRIDE]]

#include "sightline/osg.hpp"

#include <osg/OcclusionQueryNode>
#include <osgUtil/Optimizer>

#include "adapters/osg_host.hpp"
#include "race.hpp"

using namespace sightline;

namespace {

/// A query node over each group of an octree's leaves, which is faster than one for each instance.
void add_queries(osg::Group& group) {
    for (unsigned index = 0; index < group.getNumChildren(); ++index) {
        const osg::ref_ptr<osg::Group> child = group.getChild(index)->asGroup();
        if (!child.valid() || child->asTransform() != nullptr) continue;
        add_queries(*child);
        const osg::ref_ptr query = new osg::OcclusionQueryNode;
        query->setVisibilityThreshold(0);
        query->setQueryFrameCount(1);
        query->addChild(child);
        group.setChild(index, query);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const bench::Course course({argv + 1, argv + argc});
    const tools::Lens& lens = course.path.lens;
    tests::OsgHost stock(lens);
    tests::OsgHost culled(lens);
    tests::OsgHost queried(lens);
    for (tests::OsgHost* host : {&stock, &culled, &queried}) {
        host->root->addChild(tests::to_osg(course.path.model));
    }
    const OsgCulling culling(culled.viewer);
    osgUtil::Optimizer().optimize(queried.root, osgUtil::Optimizer::SPATIALIZE_GROUPS);
    add_queries(*queried.root);

    const auto drawing = [](tests::OsgHost& host) {
        return [&host](const tools::Pose& pose) {
            host.look(pose);
            return host.draw();
        };
    };
    bench::race(course, {{"stock", drawing(stock)},
                         {"sightline", drawing(culled), [&] { return culling.report().drawn; }},
                         {"queries", drawing(queried)}});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\nUsage: bench_osg PATH [WIDTH HEIGHT [STRIDE]]\n", error.what());
    return 2;
}
