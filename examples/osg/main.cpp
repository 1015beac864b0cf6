// Opens a model in OpenSceneGraph's viewer, with occlusion culling. The key C switches it.
//
//     osg_example [FILE] [--check]
//
// With no file it shows crates behind a wall. --check draws one frame with culling and one without,
// and exits with 0 if they are the same.

#include <cstdio>
#include <cstring>
#include <osg/ShapeDrawable>
#include <osgDB/ReadFile>
#include <osgGA/TrackballManipulator>
#include <osgText/Text>
#include <osgViewer/Viewer>
#include <sightline/osg.hpp>
#include <string>

namespace {

osg::ref_ptr<osg::Node> make_yard() {
    const osg::ref_ptr yard = new osg::Group;
    yard->addChild(new osg::ShapeDrawable(new osg::Box({0, -12, 0}, 20, 0.2F, 20)));
    for (int z = -9; z <= 9; z += 2) {
        for (int y = -9; y <= 9; y += 2) {
            for (int x = -9; x <= 9; x += 2) {
                const osg::ref_ptr crate =
                    new osg::ShapeDrawable(new osg::Box(osg::Vec3d(x, y, z), 1));
                crate->setColor({0.9F, 0.6F, 0.2F, 1});
                yard->addChild(crate);
            }
        }
    }
    return yard;
}

std::string describe(const sightline::OsgCulling& culling) {
    if (!culling.enabled()) return "Culling is off. Press C.";
    const sightline::AdapterReport report = culling.report();
    if (report.error) return report.error->message();
    return "Drawing " + std::to_string(report.drawn) + " of " + std::to_string(report.offered) +
           (report.backed_off ? ", backed off" : "") + ". Press C.";
}

/// Shows the counts, and switches culling.
class Controls final : public osgGA::GUIEventHandler {
public:
    Controls(sightline::OsgCulling& culling, osg::Group& root) : culling_(culling) {
        text_->setDataVariance(osg::Object::DYNAMIC);
        text_->setCharacterSize(20);
        text_->setPosition({12, 12, 0});
        overlay_->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
        overlay_->setRenderOrder(osg::Camera::POST_RENDER);
        overlay_->setClearMask(GL_DEPTH_BUFFER_BIT);
        overlay_->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
        overlay_->addChild(text_);
        root.addChild(overlay_);
    }

    using GUIEventHandler::handle;
    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& /*view*/) override {
        if (event.getEventType() == osgGA::GUIEventAdapter::KEYDOWN && event.getKey() == 'c') {
            culling_.set_enabled(!culling_.enabled());
        }
        overlay_->setProjectionMatrixAsOrtho2D(0, event.getWindowWidth(), 0,
                                               event.getWindowHeight());
        text_->setText(describe(culling_));
        return false;
    }

private:
    sightline::OsgCulling& culling_;
    osg::ref_ptr<osgText::Text> text_ = new osgText::Text;
    osg::ref_ptr<osg::Camera> overlay_ = new osg::Camera;
};

int check(osgViewer::Viewer& viewer, sightline::OsgCulling& culling, bool must_cull) {
    const osg::ref_ptr image = new osg::Image;
    viewer.getCamera()->attach(osg::Camera::COLOR_BUFFER, image);
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    const auto draw = [&] {
        viewer.frame();
        return std::string(reinterpret_cast<const char*>(image->data()),
                           image->getTotalSizeInBytes());
    };
    draw();  // The first frame sets up the camera and the lights.
    const std::string culled = draw();
    const sightline::AdapterReport report = culling.report();
    culling.set_enabled(false);
    const bool is_same = !culled.empty() && culled == draw();
    std::printf("%u of %u drawn, %u left alone, and the picture %s\n", report.drawn, report.offered,
                report.left_alone, is_same ? "is the same" : "differs");
    return is_same && (!must_cull || report.drawn < report.offered / 2) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    osg::ArgumentParser arguments(&argc, argv);
    const bool only_checks = arguments.read("--check");
    const osg::ref_ptr<osg::Node> model = argc > 1 ? osgDB::readRefNodeFile(argv[1]) : make_yard();
    if (!model.valid()) {
        std::fprintf(stderr, "OpenSceneGraph cannot read %s\n", argv[1]);
        return 2;
    }
    const osg::ref_ptr root = new osg::Group;
    root->addChild(model);

    osgViewer::Viewer viewer;
    viewer.setSceneData(root);
    viewer.setUpViewInWindow(50, 50, only_checks ? 320 : 1280, only_checks ? 240 : 720);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    if (viewer.getCamera()->getGraphicsContext() == nullptr) {
        std::fputs("No window could be opened\n", stderr);
        return 2;
    }
    sightline::OsgCulling culling(viewer);

    if (only_checks) return check(viewer, culling, argc == 1);
    viewer.addEventHandler(new Controls(culling, *root));
    return viewer.run();
}
