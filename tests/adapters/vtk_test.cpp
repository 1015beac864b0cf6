#include "sightline/vtk.hpp"

#include <vtkAssembly.h>
#include <vtkAssemblyPath.h>
#include <vtkCamera.h>
#include <vtkCompositeDataDisplayAttributes.h>
#include <vtkCompositePolyDataMapper2.h>
#include <vtkCubeSource.h>
#include <vtkCullerCollection.h>
#include <vtkDataSetMapper.h>
#include <vtkFollower.h>
#include <vtkImageData.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPlane.h>
#include <vtkPointData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkShaderProperty.h>
#include <vtkUnsignedCharArray.h>

#include "adapters/sample_walks.hpp"
#include "adapters/vtk_host.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

vtkSmartPointer<vtkActor> place(const tools::Geometry& geometry, const DVec3& centre, double size,
                                const std::array<float, 3>& colour) {
    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(to_vtk(geometry));
    vtkSmartPointer<vtkActor> actor = make_actor(mapper, colour);
    actor->SetPosition(centre[0], centre[1], centre[2]);
    actor->SetScale(size);
    return actor;
}

vtkSmartPointer<vtkPolyData> box_at(const DVec3& centre, const DVec3& size) {
    const vtkNew<vtkCubeSource> source;
    source->SetCenter(centre.data());
    source->SetXLength(size[0]);
    source->SetYLength(size[1]);
    source->SetZLength(size[2]);
    source->Update();
    return source->GetOutput();
}

/// A green wall, and behind it a red crate, which is drawn first. The parameter is the samples.
class InVtk : public testing::TestWithParam<int> {
protected:
    InVtk() {
        host.renderer->AddActor(crate);
        host.renderer->AddActor(wall);
    }

    enum Outcome : std::uint8_t { culled, kept, shown };

    /// The picture is stock's, and the crate's fate is as given.
    void expect(Outcome outcome, const char* when) {
        SCOPED_TRACE(when);
        report = settle(host, culling, stock);
        EXPECT_EQ(has_red(stock), outcome == shown);
        EXPECT_EQ(report.offered - report.drawn, outcome == culled ? 1U : 0U);
    }

    [[nodiscard]] static Outcome culled_without_msaa() { return GetParam() == 0 ? culled : kept; }

    VtkHost host{tiny_lens, GetParam()};
    VtkCulling culling{*host.renderer, always_culling};
    vtkSmartPointer<vtkActor> crate = place(tools::shapes::cube(), {0, 0, -15}, 2, {1, 0, 0});
    vtkSmartPointer<vtkActor> wall = place(tools::shapes::square(), {0, 0, -10}, 8, {0, 1, 0});
    vtkProperty& of_wall = *wall->GetProperty();
    vtkProperty& of_crate = *crate->GetProperty();
    Pixels stock;
    AdapterReport report;
};

INSTANTIATE_TEST_SUITE_P(, InVtk, testing::Values(0, 4), testing::PrintToStringParamName());

TEST_P(InVtk, ActorsComeGoMoveAndHide) {
    host.draw();
    EXPECT_EQ(host.renderer->GetNumberOfPropsRendered(), 1);
    host.renderer->RemoveActor(wall);
    expect(shown, "without the wall");
    host.renderer->AddActor(wall);
    expect(culled, "with it again");
    wall->VisibilityOff();
    expect(shown, "hidden");
    wall->VisibilityOn();
    wall->AddPosition(5, 0, 0);
    expect(shown, "moved");
    crate->AddPosition(7, 0, 0);
    expect(culled, "after the crate has followed");
}

TEST_P(InVtk, DataChangesInPlaceAndThroughAPipeline) {
    expect(culled, "at first");
    vtkPoints& points = *vtkPolyData::SafeDownCast(wall->GetMapper()->GetInput())->GetPoints();
    points.SetPoint(0, 0.4, 0.4, 0);
    points.Modified();
    expect(shown, "with a corner pulled in");

    const vtkNew<vtkCubeSource> source;
    source->SetZLength(0.1);
    wall->GetMapper()->SetInputConnection(source->GetOutputPort());
    expect(culled, "as a slab of quads");
    host.renderer->GetCullers()->RemoveItem(0);
    source->SetXLength(0.05);
    expect(shown, "narrowed, with no other culler to run the pipeline");
}

TEST_P(InVtk, TheCameraTheViewportAndTheSamplesChange) {
    host.look({{14, 0, 0}, {0, 0, -15}});
    expect(shown, "from the side");
    host.look({.target = {0, 0, -1}});
    host.renderer->SetViewport(0.2, 0.1, 0.83, 0.9);
    expect(culled, "in a smaller viewport");

    host.renderer->GetActiveCamera()->ParallelProjectionOn();
    host.renderer->GetActiveCamera()->SetParallelScale(5);
    crate->AddPosition(2.5, 0, 0);
    expect(culled, "in a parallel view");
    crate->AddPosition(1, 0, 0);
    expect(shown, "where only a perspective would hide it");
}

TEST_P(InVtk, ASlitBetweenThePixelsCentresShowsOnlyWithSamples) {
    wall->SetScale(4, 8, 1);
    wall->AddPosition(-2.03, 0, 0);
    const vtkSmartPointer<vtkActor> other =
        place(tools::shapes::square(), {2.03, 0, -10}, 4, {0, 1, 0});
    host.renderer->AddActor(other);
    expect(GetParam() == 0 ? culled : shown, "slit");
}

TEST_P(InVtk, ClipPlanesCutTheWallAndTheCrate) {
    const vtkNew<vtkPlane> plane;
    plane->SetNormal(1, 0, 0);
    plane->SetOrigin(-3, 0, 0);
    wall->GetMapper()->AddClippingPlane(plane);
    crate->GetMapper()->AddClippingPlane(plane);
    expect(culled_without_msaa(), "with both cut");
    plane->SetNormal(0, 0, -1);
    plane->SetOrigin(0, 0, -12);
    EXPECT_EQ(settle(host, culling, stock).drawn, GetParam() == 0 ? 1U : 2U);
    EXPECT_TRUE(has_red(stock)) << "with the wall cut away";
    crate->GetMapper()->RemoveAllClippingPlanes();
    plane->SetNormal(-1, 0, 0);
    plane->SetOrigin(-2, 0, 0);
    expect(shown, "with the crate exempt");
}

TEST_P(InVtk, FaceCullingFollowsTheSideAndMirrors) {
    of_wall.BackfaceCullingOn();
    expect(culled, "from the front");
    wall->SetScale(-8, 8, 8);
    expect(shown, "mirrored");
    of_wall.BackfaceCullingOff();
    of_wall.FrontfaceCullingOn();
    expect(culled, "mirrored, with front faces culled");
    wall->SetScale(8);
    expect(shown, "with front faces culled");
}

TEST_P(InVtk, CoincidentOffsetsWorkInBothDirections) {
    vtkMapper::SetResolveCoincidentTopologyToPolygonOffset();
    expect(culled, "with no offset for faces");
    wall->GetMapper()->SetRelativeCoincidentTopologyPolygonOffsetParameters(0, 400);
    expect(shown, "the wall pushed back");
    wall->GetMapper()->SetRelativeCoincidentTopologyPolygonOffsetParameters(0, 0);
    crate->GetMapper()->SetRelativeCoincidentTopologyPolygonOffsetParameters(0, -400);
    expect(shown, "the crate pulled forward");
    vtkMapper::SetResolveCoincidentTopologyToOff();
}

TEST_P(InVtk, WhatIsTranslucentHidesNothingButCanBeHidden) {
    of_crate.SetOpacity(0.5);
    expect(culled, "a translucent crate");
    host.renderer->UseDepthPeelingOn();
    expect(culled, "with depth peeling");
    host.renderer->UseDepthPeelingOff();
    of_crate.SetOpacity(1);
    of_wall.SetOpacity(0.5);
    expect(shown, "a translucent wall");
    wall->ForceOpaqueOn();
    expect(shown, "forced into the opaque pass");
    wall->ForceOpaqueOff();
    of_wall.SetOpacity(1);

    const vtkNew<vtkUnsignedCharArray> colours;
    colours->SetNumberOfComponents(4);
    for (int corner = 0; corner < 4; ++corner) colours->InsertNextTuple4(0, 255, 0, 100);
    wall->GetMapper()->GetInput()->GetPointData()->SetScalars(colours);
    expect(shown, "translucent by its scalars");
}

TEST_P(InVtk, WireframesHideNothingAndEdgesAndWideLinesAreFollowed) {
    of_crate.EdgeVisibilityOn();
    expect(culled, "a crate with edges");
    of_wall.EdgeVisibilityOn();
    expect(kept, "a wall with edges");
    of_wall.EdgeVisibilityOff();
    of_wall.SetRepresentationToWireframe();
    expect(shown, "through a wireframe");
    of_wall.SetRepresentationToSurface();

    of_crate.SetRepresentationToWireframe();
    crate->AddPosition(4.2, 0, 0);
    expect(culled, "thin lines");
    of_crate.SetLineWidth(12);
    expect(shown, "wide lines");
}

TEST_P(InVtk, ThePartsOfAssembliesAreCulledOneByOne) {
    const vtkNew<vtkAssembly> inner;
    const vtkNew<vtkAssembly> outer;
    const vtkSmartPointer<vtkActor> pane = place(tools::shapes::square(), {1, 1, -5}, 1, {0, 0, 1});
    pane->GetProperty()->SetOpacity(0.5);
    inner->AddPart(crate);
    outer->AddPart(inner);
    outer->AddPart(wall);
    outer->AddPart(pane);
    outer->RotateZ(20);
    host.renderer->RemoveAllViewProps();
    host.renderer->AddActor(outer);
    expect(culled, "in one assembly");
    inner->AddPosition(8, 0, 0);
    expect(shown, "moved by its own");
    inner->AddPosition(-8, 0, 0);
    wall->VisibilityOff();
    expect(shown, "with the wall hidden");
}

TEST_P(InVtk, TheBlocksOfCompositeDataAreCulledAndTheirAttributesLeftAsTheyWere) {
    const vtkNew<vtkMultiBlockDataSet> blocks;
    blocks->SetBlock(0, box_at({0, 0, -15}, {2, 2, 2}));
    blocks->SetBlock(2, box_at({0, 0, -10}, {8, 8, 0.1}));
    vtkDataObject* crate_block = blocks->GetBlock(0);
    vtkDataObject* wall_block = blocks->GetBlock(2);
    const vtkNew<vtkCompositePolyDataMapper2> mapper;
    mapper->SetInputDataObject(blocks);
    host.renderer->RemoveAllViewProps();
    host.renderer->AddActor(make_actor(mapper, {0, 1, 0}));
    expect(culled, "with no attributes");
    host.draw();
    EXPECT_EQ(mapper->GetCompositeDataDisplayAttributes(), nullptr);

    const vtkNew<vtkCompositeDataDisplayAttributes> attributes;
    attributes->SetBlockColor(crate_block, std::array{1.0, 0.0, 0.0}.data());
    mapper->SetCompositeDataDisplayAttributes(attributes);
    expect(culled, "with a colour");
    host.draw();
    EXPECT_FALSE(attributes->HasBlockVisibilities());
    attributes->SetBlockOpacity(wall_block, 0.4);
    expect(shown, "a translucent block");
    attributes->SetBlockOpacity(wall_block, 1);
    attributes->SetBlockVisibility(wall_block, false);
    expect(shown, "a hidden block");
    attributes->SetBlockVisibility(wall_block, true);

    const vtkSmartPointer<vtkActor> twin = make_actor(mapper, {0, 1, 0});
    twin->RotateY(180);
    twin->SetScale(0.3);
    twin->SetPosition(5, 0, -10);
    host.renderer->AddActor(twin);
    twin->AddPosition(0, 0, -3);
    settle(host, culling, stock);
    EXPECT_TRUE(has_red(stock)) << "the twin shows the block that the first actor hides";
}

TEST_P(InVtk, OtherDataIsHiddenByItsBounds) {
    const vtkNew<vtkImageData> image;
    image->SetDimensions(2, 2, 2);
    const vtkNew<vtkDataSetMapper> mapper;
    mapper->SetInputData(image);
    crate->SetMapper(mapper);
    expect(culled, "behind the wall");
    crate->AddPosition(5, 0, 0);
    expect(shown, "beside it");
}

TEST_P(InVtk, ShadersAndFollowersAreLeftAloneUnlessVouchedFor) {
    const auto shift = [](vtkActor& actor, const std::string& offset) {
        actor.GetShaderProperty()->AddVertexShaderReplacement(
            "//VTK::Picking::Impl", true,
            "//VTK::Picking::Impl\n gl_Position.x += " + offset + ";\n", false);
    };
    shift(*wall, "8.0");
    expect(shown, "the wall moved by a shader");
    EXPECT_EQ(report.left_alone, 1U);
    shift(*wall, "0.0");
    expect(kept, "unknown");
    culling.vouch_for(*wall);
    expect(culled, "vouched for");
    shift(*crate, "8.0");
    expect(shown, "the crate moved by a shader");

    const vtkNew<vtkFollower> follower;
    follower->SetMapper(crate->GetMapper());
    follower->SetPosition(0, 0, -15);
    host.renderer->RemoveActor(crate);
    host.renderer->AddActor(follower);
    expect(kept, "a follower");
}

TEST_P(InVtk, EachRendererOfAWindowIsCulledByItsOwnCamera) {
    host.renderer->SetViewport(0, 0, 0.5, 1);
    const vtkNew<vtkRenderer> behind;
    behind->SetViewport(0.5, 0, 1, 1);
    behind->AddActor(crate);
    behind->AddActor(wall);
    behind->GetActiveCamera()->SetPosition(0, 0, -30);
    host.window->AddRenderer(behind);
    const VtkCulling second(*behind, always_culling);
    report = settle(host, culling, stock);
    EXPECT_TRUE(has_red(stock));
    EXPECT_EQ(report.drawn, 1U);
    EXPECT_EQ(second.report().drawn, 2U);
}

TEST_P(InVtk, PickingAndShadowsSeeAllProps) {
    expect(culled, "before");
    EXPECT_EQ(host.renderer->PickProp(80, 45)->GetFirstNode()->GetViewProp(), wall);
    wall->PickableOff();
    const vtkAssemblyPath* through = host.renderer->PickProp(80, 45);
    ASSERT_NE(through, nullptr);
    EXPECT_EQ(host.renderer->PickProp(80, 45)->GetFirstNode()->GetViewProp(), crate);
    expect(culled, "after");

    host.renderer->UseShadowsOn();
    expect(kept, "with shadows");
    EXPECT_STREQ(report.error.value_or(Error(ErrorCode::limit, "")).message(),
                 "the renderer draws shadows");
}

TEST(VtkCulling, LeavesItsRendererAsItWasAndMayOutliveIt) {
    auto renderer = vtkSmartPointer<vtkRenderer>::New();
    { const VtkCulling passing(*renderer); }
    EXPECT_EQ(renderer->GetCullers()->GetNumberOfItems(), 1);
    const VtkCulling lasting(*renderer);
    renderer = nullptr;
    EXPECT_EQ(lasting.report().offered, 0U);
}

TEST_P(SampleWalk, IsStockVtksPicture) {
    const SamplePath path = load();
    VtkHost host(path.lens, GetParam() == "castle_walk" ? 4 : 0);
    host.add(path.model);
    VtkCulling culling(*host.renderer, always_culling);
    walk(path, host, culling);
}

INSTANTIATE_TEST_SUITE_P(, SampleWalk, sample_walks(), [](const auto& path) { return path.param; });

}  // namespace
}  // namespace sightline::tests
