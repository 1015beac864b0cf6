#pragma once

#include <osg/Geometry>
#include <osg/Group>
#include <osgViewer/Viewer>

#include "adapters/pixels.hpp"
#include "renderer/camera.hpp"

namespace sightline::tests {

/// Stock OpenSceneGraph, in a pixel buffer.
class OsgHost {
public:
    explicit OsgHost(
        const tools::Lens& lens, int samples = 0,
        osgViewer::ViewerBase::ThreadingModel threading = osgViewer::ViewerBase::SingleThreaded);
    ~OsgHost();

    void look(const tools::Pose& pose);

    /// Waits for the frame, whichever thread draws it.
    Pixels draw();

    const osg::ref_ptr<osg::Group> root = new osg::Group;
    osgViewer::Viewer viewer;

private:
    struct ReadBack;
    osg::ref_ptr<ReadBack> read_back_;
};

osg::ref_ptr<osg::Geometry> to_osg(const tools::Geometry& geometry);

/// A transform for each instance, over drawables that they share.
osg::ref_ptr<osg::Group> to_osg(const tools::Model& model);

void paint(osg::Node& node, const osg::Vec4& colour);

}  // namespace sightline::tests
