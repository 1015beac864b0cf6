// The program of docs/osg.md: it culls a ball behind a wall, and checks the frame.

#include <cstdio>
#include <osg/ShapeDrawable>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>
#include <sightline/osg.hpp>

int main() {
    const osg::ref_ptr root = new osg::Group;
    root->addChild(new osg::ShapeDrawable(new osg::Box({0, -3, 0}, 8, 0.2F, 8)));
    root->addChild(new osg::ShapeDrawable(new osg::Sphere({0, 0, 0}, 1)));
    osgViewer::Viewer viewer;
    viewer.setSceneData(root);
    viewer.setUpViewInWindow(0, 0, 320, 240);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);

    sightline::OsgCulling culling(viewer);

    const osg::ref_ptr image = new osg::Image;
    viewer.getCamera()->attach(osg::Camera::COLOR_BUFFER, image);
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    const auto draw = [&] {
        viewer.frame();
        return std::vector(image->data(), image->data() + image->getTotalSizeInBytes());
    };
    draw();  // The first frame sets up the camera.
    const std::vector culled = draw();
    const sightline::AdapterReport report = culling.report();
    culling.set_enabled(false);
    if (culled.empty() || draw() != culled) return 1;
    std::printf("The same picture, from %u of %u\n", report.drawn, report.offered);
}
