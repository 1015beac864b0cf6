#include "adapters/osg_host.hpp"

#include <cstring>
#include <osg/GLExtensions>
#include <osg/Material>
#include <osg/MatrixTransform>
#include <semaphore>
#include <stdexcept>

namespace sightline::tests {
namespace {

/// OpenSceneGraph takes any address for this NVIDIA function as support, and libglvnd gives one.
struct PlainSamples : osg::Camera::DrawCallback {
    void operator()(osg::RenderInfo& info) const override {
        info.getState()->get<osg::GLExtensions>()->glRenderbufferStorageMultisampleCoverageNV =
            nullptr;
    }
};

}  // namespace

struct OsgHost::ReadBack : osg::Camera::DrawCallback {
    void operator()(osg::RenderInfo& info) const override {
        const osg::GraphicsContext::Traits& traits =
            *info.getState()->getGraphicsContext()->getTraits();
        pixels.resize(static_cast<std::size_t>(traits.width) * traits.height);
        if (resolved.valid()) {
            std::memcpy(pixels.data(), resolved->data(), resolved->getTotalSizeInBytes());
        } else {
            glReadPixels(0, 0, traits.width, traits.height, GL_RGBA, GL_UNSIGNED_BYTE,
                         pixels.data());
        }
        done.release();
    }

    osg::ref_ptr<osg::Image> resolved;
    mutable Pixels pixels;
    mutable std::counting_semaphore<> done{0};
};

OsgHost::OsgHost(const tools::Lens& lens, int samples,
                 osgViewer::ViewerBase::ThreadingModel threading)
    : read_back_(new ReadBack) {
    const osg::ref_ptr traits = new osg::GraphicsContext::Traits;
    traits->readDISPLAY();
    traits->setUndefinedScreenDetailsToDefaultScreen();
    traits->width = static_cast<int>(lens.width);
    traits->height = static_cast<int>(lens.height);
    traits->pbuffer = true;
    traits->stencil = 8;
    osg::Camera& camera = *viewer.getCamera();
    camera.setGraphicsContext(osg::GraphicsContext::createGraphicsContext(traits));
    if (camera.getGraphicsContext() == nullptr)
        throw std::runtime_error("no display: use xvfb-run");
    camera.setViewport(0, 0, traits->width, traits->height);
    camera.setClearColor({0, 0, 0, 1});
    camera.setProjectionMatrixAsPerspective(lens.fov_degrees, 1.0 * lens.width / lens.height,
                                            lens.near_distance, lens.far_distance);
    if (samples != 0) {
        // A virtual display has no visual with samples.
        read_back_->resolved = new osg::Image;
        read_back_->resolved->allocateImage(traits->width, traits->height, 1, GL_RGBA,
                                            GL_UNSIGNED_BYTE);
        read_back_->resolved->setInternalTextureFormat(GL_RGBA8);
        camera.setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
        camera.attach(osg::Camera::COLOR_BUFFER, read_back_->resolved, samples);
        camera.setInitialDrawCallback(new PlainSamples);
    }
    camera.setFinalDrawCallback(read_back_);
    viewer.setThreadingModel(threading);
    viewer.setUseConfigureAffinity(false);
    viewer.setSceneData(root);
    viewer.realize();
    look({.target = {0, 0, -1}});
}

OsgHost::~OsgHost() = default;

void OsgHost::look(const tools::Pose& pose) {
    viewer.getCamera()->setViewMatrixAsLookAt({pose.eye[0], pose.eye[1], pose.eye[2]},
                                              {pose.target[0], pose.target[1], pose.target[2]},
                                              {0, 1, 0});
}

Pixels OsgHost::draw() {
    // The first call to `frame` would put the camera at home.
    viewer.advance();
    viewer.updateTraversal();
    viewer.renderingTraversals();
    read_back_->done.acquire();
    return read_back_->pixels;
}

osg::ref_ptr<osg::Geometry> to_osg(const tools::Geometry& geometry) {
    const osg::ref_ptr vertices = new osg::Vec3Array;
    for (const Vec3& point : geometry.positions)
        vertices->push_back({point[0], point[1], point[2]});
    constexpr std::array<GLenum, 3> modes{GL_TRIANGLES, GL_LINES, GL_POINTS};
    osg::ref_ptr drawable = new osg::Geometry;
    drawable->setVertexArray(vertices);
    drawable->addPrimitiveSet(
        new osg::DrawElementsUInt(modes.at(static_cast<std::size_t>(geometry.topology)),
                                  geometry.indices.begin(), geometry.indices.end()));
    return drawable;
}

osg::ref_ptr<osg::Group> to_osg(const tools::Model& model) {
    std::vector<osg::ref_ptr<osg::Geometry>> drawables;
    drawables.reserve(model.geometries.size());
    for (const tools::Geometry& geometry : model.geometries) drawables.push_back(to_osg(geometry));

    osg::ref_ptr group = new osg::Group;
    for (const tools::ModelInstance& instance : model.instances) {
        const osg::ref_ptr node =
            new osg::MatrixTransform(osg::Matrixd(matrix_of(instance.transform).data()));
        node->addChild(drawables[instance.geometry]);
        const tools::Material& material = model.materials[instance.material];
        const auto [red, green, blue] = colour_of(group->getNumChildren());
        paint(*node, {red, green, blue, material.opacity == tools::Opacity::opaque ? 1 : 0.5F});
        if (!material.two_sided)
            node->getStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
        group->addChild(node);
    }
    return group;
}

void paint(osg::Node& node, const osg::Vec4& colour) {
    const osg::ref_ptr material = new osg::Material;
    constexpr osg::Material::Face both = osg::Material::FRONT_AND_BACK;
    material->setEmission(both, colour);
    material->setAmbient(both, {0, 0, 0, colour.a()});
    material->setDiffuse(both, {0, 0, 0, colour.a()});
    osg::StateSet& state = *node.getOrCreateStateSet();
    state.setAttribute(material);
    if (colour.a() == 1) return;
    state.setMode(GL_BLEND, osg::StateAttribute::ON);
    state.setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
}

}  // namespace sightline::tests
