#include "sightline/osg.hpp"

#include <osg/AlphaFunc>
#include <osg/ClipNode>
#include <osg/ColorMask>
#include <osg/CullFace>
#include <osg/Depth>
#include <osg/FrontFace>
#include <osg/LineWidth>
#include <osg/Material>
#include <osg/MatrixTransform>
#include <osg/PagedLOD>
#include <osg/PolygonMode>
#include <osg/PolygonOffset>
#include <osg/Program>
#include <osg/Stencil>
#include <osg/Switch>
#include <osg/Texture2D>

#include "adapters/osg_host.hpp"
#include "adapters/sample_walks.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

using Attribute = osg::StateAttribute;
using Placed = osg::ref_ptr<osg::MatrixTransform>;

const osg::Vec4 red{1, 0, 0, 1};
const osg::Vec4 green{0, 1, 0, 1};
const osg::Vec4 blue{0, 0, 1, 1};

Placed place(osg::Node* node, const osg::Vec3d& centre, const osg::Vec3d& size,
             const osg::Vec4& colour) {
    Placed placed =
        new osg::MatrixTransform(osg::Matrixd::scale(size) * osg::Matrixd::translate(centre));
    placed->addChild(node);
    paint(*placed, colour);
    return placed;
}

/// A green wall, and behind it a red crate, which is drawn first.
class InOsg : public testing::Test {
protected:
    explicit InOsg(int samples = 0, osgViewer::ViewerBase::ThreadingModel threading =
                                        osgViewer::ViewerBase::SingleThreaded)
        : host(tiny_lens, samples, threading) {
        host.root->addChild(crate);
        host.root->addChild(wall);
    }

    enum Outcome : std::uint8_t { culled, kept, shown };

    /// The picture is stock's, and the crate's fate is as given.
    void expect(Outcome outcome, const char* when) {
        SCOPED_TRACE(when);
        report = settle(host, culling, stock);
        EXPECT_EQ(has_red(stock), outcome == shown);
        EXPECT_EQ(report.offered - report.drawn, outcome == culled ? 1U : 0U);
    }

    /// Each must show the crate, and the wall hides it again afterwards.
    void expect_shown_with(osg::StateSet& state, const osg::ref_ptr<Attribute>& attribute,
                           const char* when) {
        state.setAttributeAndModes(attribute);
        expect(shown, when);
        state.removeAttribute(attribute);
        expect(culled, when);
    }

    OsgHost host;
    OsgCulling culling{host.viewer, always_culling};
    osg::ref_ptr<osg::Geometry> cube = to_osg(tools::shapes::cube());
    osg::ref_ptr<osg::Geometry> square = to_osg(tools::shapes::square());
    Placed crate = place(cube, {0, 0, -15}, {2, 2, 2}, red);
    Placed wall = place(square, {0, 0, -10}, {8, 8, 1}, green);
    osg::StateSet& of_wall = *wall->getStateSet();
    osg::StateSet& of_crate = *crate->getStateSet();
    Pixels stock;
    AdapterReport report;
};

TEST_F(InOsg, NodesComeGoAndMove) {
    expect(culled, "at first");
    host.root->removeChild(wall);
    expect(shown, "without the wall");
    host.root->addChild(wall);
    expect(culled, "with it again");
    for (int step = 0; step < 4; ++step) {
        wall->postMult(osg::Matrixd::translate(0.5, 0, 0));
        expect(culled, "while the wall slides");
    }
    wall->postMult(osg::Matrixd::translate(3, 0, 0));
    expect(shown, "once it has passed");
    crate->postMult(osg::Matrixd::translate(7, 0, 0));
    expect(culled, "after the crate has followed");
}

TEST_F(InOsg, WhatIsPagedOutIsLetGo) {
    expect(culled, "at first");
    const osg::observer_ptr<osg::Array> vertices = square->getVertexArray();
    square = to_osg(tools::shapes::square());
    wall->setChild(0, square);
    for (int frame = 0; frame < 40; ++frame) host.draw();
    EXPECT_FALSE(vertices.valid());
    expect(culled, "afterwards");
}

TEST_F(InOsg, GeometryChangesHoweverTheHostIsToldOfIt) {
    for (const int way : {0, 1, 2}) {
        square = to_osg(tools::shapes::square());
        square->setUseDisplayList(way == 0);
        square->setUseVertexBufferObjects(way == 1);
        wall->setChild(0, square);
        expect(culled, "a new drawable");

        // The bounds stay as they are.
        auto& indices = static_cast<osg::DrawElementsUInt&>(*square->getPrimitiveSet(0));
        const GLuint corner = std::exchange(indices[5], indices[4]);
        const auto notify = [&] {
            if (way == 0) square->dirtyGLObjects();
            if (way == 1) indices.dirty();
        };
        notify();
        expect(shown, "with a triangle gone");
        indices[5] = corner;
        notify();
        for (int frame = 0; frame < 10; ++frame) host.draw();
        expect(culled, "once it has rested");
    }
}

TEST_F(InOsg, EachKindOfPrimitiveOccludesUnlessItsSplitIsUnknown) {
    const osg::ref_ptr corners = new osg::Vec3Array;
    for (const osg::Vec3& corner :
         {osg::Vec3{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}}) {
        corners->push_back(corner);
    }
    const auto draw_as = [&](GLenum mode, std::vector<GLubyte> indices) {
        square = new osg::Geometry;
        square->setVertexArray(corners);
        square->addPrimitiveSet(new osg::DrawElementsUByte(mode, 4, indices.data()));
        wall->setChild(0, square);
    };
    of_wall.setMode(GL_CULL_FACE, Attribute::ON);
    for (const GLenum mode :
         {GL_QUADS, GL_POLYGON, GL_TRIANGLE_FAN, GL_QUAD_STRIP, GL_TRIANGLE_STRIP}) {
        const bool is_strip = mode == GL_QUAD_STRIP || mode == GL_TRIANGLE_STRIP;
        draw_as(mode,
                is_strip ? std::vector<GLubyte>{0, 1, 3, 2} : std::vector<GLubyte>{0, 1, 2, 3});
        expect(culled, "flat");
    }
    (*corners)[3].z() = 1;
    draw_as(GL_QUADS, {0, 1, 2, 3});
    expect(kept, "bent");
}

TEST_F(InOsg, TheCameraAndTheViewportChange) {
    expect(culled, "at first");
    host.look({{14, 0, 0}, {0, 0, -15}});
    expect(shown, "from the side");
    host.look({.target = {0, 0, -1}});
    host.viewer.getCamera()->setViewport(31, 7, 97, 61);
    expect(culled, "in a smaller viewport");
    host.viewer.getCamera()->setProjectionMatrixAsOrtho(-9, 9, -5, 5, 1, 100);
    crate->postMult(osg::Matrixd::translate(2.5, 0, 0));
    expect(culled, "in a parallel view");
    crate->postMult(osg::Matrixd::translate(1, 0, 0));
    expect(shown, "where only a perspective would hide it");
}

TEST_F(InOsg, AWorldFarFromZeroIsCulledWhileTheEyeMoves) {
    const osg::Vec3d site(4e6, 1e6, -5e6);
    for (const Placed& node : {crate, wall}) node->postMult(osg::Matrixd::translate(site));
    for (const double step : {0.0, 0.31, 0.77}) {
        host.look(
            {{site.x() + step, site.y(), site.z()}, {site.x(), site.y() + step, site.z() - 10}});
        expect(culled, "on the globe");
    }
}

TEST_F(InOsg, ClipPlanesCutTheWallAndTheCrate) {
    const osg::ref_ptr section = new osg::ClipNode;
    const osg::ref_ptr plane = new osg::ClipPlane(0, 1, 0, 0, 3);
    section->addClipPlane(plane);
    const Placed shifted = place(section, {0, 0, 0}, {1, 1, 1}, blue);
    host.root->replaceChild(wall, shifted);
    section->addChild(wall);
    expect(kept, "with only the wall cut");
    host.root->removeChild(crate);
    section->addChild(crate);
    expect(culled, "with both cut");
    plane->setClipPlane(0, 0, -1, -12);
    EXPECT_EQ(settle(host, culling, stock).drawn, 1U);
    EXPECT_TRUE(has_red(stock)) << "with the wall cut away";
    plane->setClipPlane(-1, 0, 0, -2);
    expect(culled, "with the crate cut away");
    of_crate.setMode(GL_CLIP_PLANE0, Attribute::OFF);
    expect(shown, "with the crate exempt");
}

TEST_F(InOsg, FaceCullingFollowsWindingMirrorsAndMirroredViews) {
    of_wall.setMode(GL_CULL_FACE, Attribute::ON);
    expect(culled, "from the front");
    expect_shown_with(of_wall, new osg::FrontFace(osg::FrontFace::CLOCKWISE), "clockwise");
    expect_shown_with(of_wall, new osg::CullFace(osg::CullFace::FRONT), "front faces culled");
    expect_shown_with(of_wall, new osg::CullFace(osg::CullFace::FRONT_AND_BACK), "all culled");

    of_wall.setMode(GL_CULL_FACE, Attribute::ON);
    wall->preMult(osg::Matrixd::scale(-1, 1, 1));
    expect(shown, "mirrored");
    host.viewer.getCamera()->setViewMatrix(osg::Matrixd::scale(1, -1, 1));
    expect(culled, "mirrored, in a mirrored view");
    of_wall.setAttribute(new osg::FrontFace(osg::FrontFace::CLOCKWISE));
    expect(shown, "and clockwise");
}

TEST_F(InOsg, PolygonOffsetWorksInBothDirections) {
    host.viewer.getCamera()->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    expect_shown_with(of_wall, new osg::PolygonOffset(0, 2e5), "the wall pushed back");
    expect_shown_with(of_crate, new osg::PolygonOffset(0, -2e5), "the crate pulled forward");
    of_crate.setAttributeAndModes(new osg::PolygonOffset(1, 1));
    expect(culled, "the crate pushed back");
}

TEST_F(InOsg, WhatIsNotASolidFaceHidesNothing) {
    expect_shown_with(of_wall, new osg::AlphaFunc(osg::AlphaFunc::NEVER, 0), "alpha test");
    expect_shown_with(of_wall, new osg::ColorMask(false, true, true, true), "colour mask");
    expect_shown_with(
        of_wall, new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE),
        "wireframe");
    const osg::ref_ptr never = new osg::Stencil;
    never->setFunction(osg::Stencil::NEVER, 0, 1);
    expect_shown_with(of_wall, never, "stencil");
    paint(*wall, {0, 1, 0, 0.5});
    expect(shown, "blended");
}

TEST_F(InOsg, WideLinesReachPastTheWall) {
    crate->postMult(osg::Matrixd::translate(4.2, 0, 0));
    of_crate.setAttribute(
        new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE));
    expect(culled, "thin");
    expect_shown_with(of_crate, new osg::LineWidth(12), "wide");
}

TEST_F(InOsg, ASubgraphWithSeveralParentsIsCulledForEach) {
    const Placed twin = place(crate, {9, 0, 0}, {1, 1, 1}, blue);
    host.root->addChild(twin);
    report = settle(host, culling, stock);
    EXPECT_TRUE(has_red(stock));
    EXPECT_EQ(report.offered, 3U);
    EXPECT_EQ(report.drawn, 2U);
    wall->postMult(osg::Matrixd::translate(6, 0, 0));
    EXPECT_EQ(settle(host, culling, stock).drawn, 2U) << "now the other";
}

TEST_F(InOsg, SwitchesMasksAndLevelsOfDetailChooseWhatOccludes) {
    const osg::ref_ptr choice = new osg::Switch;
    choice->addChild(wall, false);
    host.root->replaceChild(wall, choice);
    expect(shown, "switched off");
    choice->setValue(0, true);
    expect(culled, "switched on");
    wall->setNodeMask(2);
    host.viewer.getCamera()->setCullMask(1);
    expect(shown, "masked");
    host.viewer.getCamera()->setCullMask(3);

    for (const osg::ref_ptr<osg::LOD>& levels :
         {osg::ref_ptr<osg::LOD>(new osg::LOD), osg::ref_ptr<osg::LOD>(new osg::PagedLOD)}) {
        levels->addChild(place(square, {3, 3, -10}, {1, 1, 1}, green), 12, 1000);
        levels->addChild(wall, 0, 12);
        levels->setCenter({0, 0, -10});
        host.root->setChild(1, levels);
        host.look({.target = {0, 0, -1}});
        expect(culled, "near");
        host.look({{0, 0, 5}, {0, 0, 0}});
        expect(shown, "far");
        host.look({.target = {0, 0, -1}});
        levels->removeChildren(1, 1);
        expect(shown, "paged out");
    }
}

TEST_F(InOsg, StateIsInheritedOverriddenAndProtected) {
    const osg::ref_ptr outline =
        new osg::PolygonMode(osg::PolygonMode::FRONT_AND_BACK, osg::PolygonMode::LINE);
    const osg::ref_ptr filled = new osg::PolygonMode;
    osg::StateSet& of_root = *host.root->getOrCreateStateSet();
    of_root.setAttribute(outline);
    expect(shown, "inherited");
    of_wall.setAttribute(filled);
    expect(culled, "replaced");
    of_root.setAttribute(outline, Attribute::OVERRIDE);
    expect(shown, "overridden");
    of_wall.setAttribute(filled, Attribute::PROTECTED);
    expect(culled, "protected");
}

TEST_F(InOsg, RenderBinsAndTheirOrderDecideWhatCanHide) {
    of_crate.setRenderBinDetails(5, "RenderBin");
    expect(culled, "in a later bin");
    expect_shown_with(of_crate, new osg::Depth(osg::Depth::ALWAYS), "drawn on top");
    expect_shown_with(of_wall, new osg::Depth(osg::Depth::LESS, 0, 1, false), "no depth written");

    const Placed pane = place(square, {0, 0, -5}, {4, 4, 1}, blue);
    host.root->addChild(pane);
    osg::StateSet& of_pane = *pane->getStateSet();
    of_pane.setAttribute(new osg::ColorMask(false, false, false, false));
    of_pane.setRenderBinDetails(2, "RenderBin");
    const osg::ref_ptr to_far_plane = new osg::Depth(osg::Depth::ALWAYS, 1, 1);
    of_pane.setAttribute(to_far_plane);
    expect(shown, "through a portal that resets depth");

    of_pane.removeAttribute(to_far_plane);
    of_crate.setRenderBinDetails(-1, "RenderBin");
    of_wall.setRenderBinDetails(3, "RenderBin");
    expect(shown, "behind a depth mask that keeps the wall out");
}

TEST_F(InOsg, ADrawCallbackThatClearsDepthStartsAfresh) {
    struct Clear : osg::Drawable::DrawCallback {
        void drawImplementation(osg::RenderInfo& /*info*/,
                                const osg::Drawable* /*drawable*/) const override {
            glClear(GL_DEPTH_BUFFER_BIT);
        }
    };
    const osg::ref_ptr clearing = to_osg(tools::shapes::cube());
    clearing->setDrawCallback(new Clear);
    clearing->getOrCreateStateSet()->setRenderBinDetails(4, "RenderBin");
    wall->addChild(clearing);
    of_crate.setRenderBinDetails(5, "RenderBin");
    expect(shown, "as a weapon in the first person does");
}

TEST_F(InOsg, ShadersAreLeftAloneUnlessVouchedFor) {
    const auto shifting = [](const char* offset) {
        osg::ref_ptr program = new osg::Program;
        program->addShader(new osg::Shader(
            osg::Shader::VERTEX,
            std::string("void main() { gl_Position = ftransform(); gl_Position.x += ") + offset +
                "; gl_FrontColor = gl_FrontMaterial.emission; }"));
        return program;
    };
    expect_shown_with(of_wall, shifting("8.0"), "the wall moved by a shader");
    expect_shown_with(of_crate, shifting("8.0"), "the crate moved by a shader");
    const osg::ref_ptr plain = shifting("0.0");
    host.root->getOrCreateStateSet()->setAttribute(plain);
    expect(kept, "unknown");
    EXPECT_EQ(report.left_alone, 2U);
    culling.vouch_for(*plain);
    expect(culled, "vouched for");
}

TEST_F(InOsg, NestedCamerasAreCulledByTheirOwnViews) {
    const osg::ref_ptr both = new osg::Group;
    both->addChild(crate);
    both->addChild(wall);
    const osg::ref_ptr camera = new osg::Camera;
    camera->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
    camera->setProjectionMatrixAsPerspective(60, 1, 1, 100);
    camera->setViewport(0, 0, 48, 48);
    camera->addChild(both);
    host.root->addChild(camera);

    const osg::ref_ptr texture = new osg::Texture2D;
    texture->setTextureSize(48, 48);
    texture->setInternalFormat(GL_RGBA);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    const osg::ref_ptr screen = osg::createTexturedQuadGeometry({4, -2, -8}, {3, 0, 0}, {0, 3, 0});
    screen->getOrCreateStateSet()->setTextureAttributeAndModes(0, texture);

    for (const osg::Camera::RenderOrder order :
         {osg::Camera::POST_RENDER, osg::Camera::PRE_RENDER}) {
        camera->setRenderOrder(order);
        if (order == osg::Camera::PRE_RENDER) {
            camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
            camera->attach(osg::Camera::COLOR_BUFFER, texture);
            camera->setRenderingCache(nullptr);
            host.root->addChild(screen);
        }
        for (const bool from_behind : {false, true}) {
            camera->setViewMatrixAsLookAt({0, 0, from_behind ? -25.0 : 0}, {0, 0, -12}, {0, 1, 0});
            report = settle(host, culling, stock);
            EXPECT_EQ(has_red(stock), from_behind) << order;
            EXPECT_EQ(report.offered - report.drawn, from_behind ? 1U : 2U) << order;
        }
    }
    camera->setRenderOrder(osg::Camera::NESTED_RENDER);
    camera->detach(osg::Camera::COLOR_BUFFER);
    camera->setViewMatrixAsLookAt({20, 0, -15}, {0, 0, -15}, {0, 1, 0});
    settle(host, culling, stock);
}

TEST_F(InOsg, NearAndFarPlanesAndTheOrderOfBlendingStayAsTheyWere) {
    // Without the hidden crate, the far plane would come nearer and part these ties.
    crate->setMatrix(osg::Matrixd::scale(300, 300, 300) * osg::Matrixd::translate(0, 0, -9000));
    for (std::uint32_t index = 0; index < 60; ++index) {
        const auto [r, g, b] = colour_of(index);
        const double across = (index % 10 - 4.5) * (index < 40 ? 0.3 : 0.05);
        host.root->addChild(place(square,
                                  {across, 0, index % 3 == 0 ? -12 : -8 - 1e-5 * (index % 2)},
                                  {1, 1, 1}, {r, g, b, index < 20 ? 1 : 0.5F}));
    }
    report = settle(host, culling, stock);
    EXPECT_EQ(report.offered - report.drawn, 21U);
}

TEST_F(InOsg, ASlaveCameraThatComesLaterIsServedAndAllHooksLeaveWithTheAdapter) {
    const osg::ref_ptr slave = new osg::Camera;
    slave->setGraphicsContext(host.viewer.getCamera()->getGraphicsContext());
    slave->setViewport(0, 0, 64, 36);
    slave->setRenderOrder(osg::Camera::PRE_RENDER);
    host.viewer.addSlave(slave);
    report = settle(host, culling, stock);
    EXPECT_EQ(report.offered, 4U);
    EXPECT_EQ(report.drawn, 2U);

    osgViewer::Viewer other;
    { const OsgCulling passing(other); }
    EXPECT_EQ(other.getCamera()->getCullCallback(), nullptr);
    EXPECT_EQ(other.getCamera()->getUpdateCallback(), nullptr);
}

class InOsgWithSamples : public InOsg {
protected:
    InOsgWithSamples() : InOsg(4) {}
};

TEST_F(InOsgWithSamples, ASlitBetweenThePixelsCentresShowsTheCrate) {
    expect(culled, "whole");
    wall->setMatrix(osg::Matrixd::scale(4, 8, 1) * osg::Matrixd::translate(-2.03, 0, -10));
    host.root->addChild(place(square, {2.03, 0, -10}, {4, 8, 1}, green));
    expect(shown, "slit");
}

class InOsgOnThreads : public InOsg,
                       public testing::WithParamInterface<osgViewer::ViewerBase::ThreadingModel> {
protected:
    InOsgOnThreads() : InOsg(0, GetParam()) {}
};

TEST_P(InOsgOnThreads, DynamicDrawablesThatAreCulledHoldNoFrameUp) {
    cube->setDataVariance(osg::Object::DYNAMIC);
    for (int round = 0; round < 4; ++round) {
        expect(culled, "behind the wall");
        wall->postMult(osg::Matrixd::translate(0, 6, 0));
        expect(shown, "under it");
        wall->postMult(osg::Matrixd::translate(0, -6, 0));
    }
}

INSTANTIATE_TEST_SUITE_P(
    , InOsgOnThreads,
    testing::Values(osgViewer::ViewerBase::CullDrawThreadPerContext,
                    osgViewer::ViewerBase::DrawThreadPerContext,
                    osgViewer::ViewerBase::CullThreadPerCameraDrawThreadPerContext));

TEST_P(SampleWalk, IsStockOpenSceneGraphsPicture) {
    const SamplePath path = load();
    OsgHost host(path.lens);
    host.root->addChild(to_osg(path.model));
    OsgCulling culling(host.viewer, always_culling);
    walk(path, host, culling);
}

INSTANTIATE_TEST_SUITE_P(, SampleWalk, sample_walks(), [](const auto& path) { return path.param; });

}  // namespace
}  // namespace sightline::tests
