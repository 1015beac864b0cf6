#include "vtk/actor_draw.hpp"

#include <vtkCompositePolyDataMapper2.h>
#include <vtkDataSetMapper.h>
#include <vtkOpenGLActor.h>
#include <vtkOpenGLPolyDataMapper.h>
#include <vtkOpenGLProperty.h>
#include <vtkOpenGLShaderProperty.h>
#include <vtkPlane.h>
#include <vtkPlaneCollection.h>
#include <vtkTexture.h>

#include <algorithm>
#include <typeinfo>

namespace sightline::adapter {
namespace {

/// Shader code that was given to a mapper reaches the actor only when that is first drawn.
struct MapperShaders : vtkOpenGLPolyDataMapper {
    static vtkShaderProperty* of(vtkMapper& mapper) {
        auto* opengl = vtkOpenGLPolyDataMapper::SafeDownCast(&mapper);
        return opengl != nullptr ? (opengl->*&MapperShaders::LegacyShaderProperty).Get() : nullptr;
    }
};

bool has_code(vtkShaderProperty* shaders) {
    return shaders != nullptr &&
           (shaders->HasVertexShaderCode() || shaders->HasFragmentShaderCode() ||
            shaders->HasGeometryShaderCode() || shaders->GetNumberOfShaderReplacements() != 0);
}

/// Subclasses such as followers, glyphs and levels of detail draw in ways of their own.
bool is_plain(vtkActor& actor) {
    vtkMapper& mapper = *actor.GetMapper();
    vtkProperty& property = *actor.GetProperty();
    auto* polygons = vtkPolyDataMapper::SafeDownCast(&mapper);
    return typeid(actor) == typeid(vtkOpenGLActor) &&
           typeid(property) == typeid(vtkOpenGLProperty) &&
           (typeid(mapper) == typeid(vtkOpenGLPolyDataMapper) ||
            typeid(mapper) == typeid(vtkDataSetMapper) ||
            typeid(mapper) == typeid(vtkCompositePolyDataMapper2)) &&
           (polygons == nullptr || polygons->GetNumberOfSubPieces() == 1) &&
           !property.GetRenderPointsAsSpheres() && !property.GetRenderLinesAsTubes() &&
           mapper.GetSelection() == nullptr;
}

}  // namespace

Matrix elements_of(const vtkMatrix4x4& matrix) noexcept {
    Matrix elements;
    vtkMatrix4x4::Transpose(&matrix.Element[0][0], elements.data());
    return elements;
}

ActorDraw::ActorDraw(vtkActor& actor, const vtkMatrix4x4& world, bool is_vouched_for,
                     bool is_multisampled, DrawFilter& filter)
    : actor_(actor), is_multisampled_(is_multisampled), draw_{.world = elements_of(world)} {
    const bool has_shaders =
        has_code(actor.GetShaderProperty()) || has_code(MapperShaders::of(*actor.GetMapper()));
    if (!is_plain(actor) || (has_shaders && !is_vouched_for)) draw_.limit(Role::left_alone);

    vtkProperty& property = *actor.GetProperty();
    if (property.GetRepresentation() != VTK_SURFACE) draw_.limit(Role::can_be_hidden);
    draw_.discarded = property.GetBackfaceCulling() != 0    ? Discarded::clockwise
                      : property.GetFrontfaceCulling() != 0 ? Discarded::anticlockwise
                                                            : Discarded::none;
    follow_opacity();
    follow_planes(filter);
}

void ActorDraw::follow_opacity() {
    if (actor_.HasOpaqueGeometry() == 0) return draw_.limit(Role::can_be_hidden);
    // VTK blends in its opaque pass too, and these are the ways for an opacity to get there.
    vtkProperty& property = *actor_.GetProperty();
    vtkProperty* back = actor_.GetBackfaceProperty();
    const bool is_blended =
        (back != nullptr && back->GetOpacity() < 1) ||
        (actor_.GetForceOpaque() &&
         (property.GetOpacity() < 1 || actor_.GetMapper()->HasTranslucentPolygonalGeometry() ||
          (actor_.GetTexture() != nullptr && actor_.GetTexture()->IsTranslucent() != 0))) ||
        std::ranges::any_of(property.GetAllTextures(),
                            [](const auto& named) { return named.second->IsTranslucent() != 0; });
    if (!is_blended) return;
    draw_.limit(Role::can_be_hidden);
    draw_.cause(Effect::seals);
}

void ActorDraw::follow_planes(DrawFilter& filter) {
    vtkPlaneCollection* collection = actor_.GetMapper()->GetClippingPlanes();
    if (collection == nullptr || collection->GetNumberOfItems() == 0) return;
    // VTK clips by discarding whole pixels, so with MSAA a sample's own place does not decide.
    if (is_multisampled_) return draw_.limit(Role::can_be_hidden);
    std::vector<Plane> planes(collection->GetNumberOfItems());
    for (std::size_t index = 0; index < planes.size(); ++index) {
        vtkPlane& plane = *collection->GetItem(static_cast<int>(index));
        DVec3& normal = planes[index].normal;
        plane.GetNormal(normal.data());
        const double* origin = plane.GetOrigin();
        planes[index].offset =
            -(normal[0] * origin[0] + normal[1] * origin[1] + normal[2] * origin[2]);
    }
    draw_.cut = filter.cut_by(planes);
}

Draw ActorDraw::of(Shape& shape) const {
    Draw draw = draw_;
    draw.shape = &shape;
    vtkProperty& property = *actor_.GetProperty();
    const int representation = property.GetRepresentation();
    const bool has_edges = property.GetEdgeVisibility() != 0;
    const bool has_lines = shape.has_lines || representation == VTK_WIREFRAME;
    const bool has_points =
        shape.has_points || representation == VTK_POINTS || property.GetVertexVisibility() != 0;
    // To draw edges, VTK moves each triangle's corners outward on the screen.
    if (has_edges) draw.limit(Role::can_be_hidden);
    if (has_lines || has_edges) draw.thin_pixels = std::max(property.GetLineWidth(), 1.0F);
    if (has_points) draw.thin_pixels = std::max({draw.thin_pixels, property.GetPointSize(), 1.0F});

    // An offset is added to the depth at the pixel's centre, which with MSAA may lie off the face.
    const auto shift_by = [&](double factor, double units) {
        if (factor != 0 || units != 0) {
            draw.limit(is_multisampled_ || factor < 0 || units < 0 ? Role::left_alone
                                                                   : Role::can_be_hidden);
        }
    };
    vtkMapper& mapper = *actor_.GetMapper();
    const int resolve = vtkMapper::GetResolveCoincidentTopology();
    if (resolve == VTK_RESOLVE_SHIFT_ZBUFFER)
        shift_by(0, vtkMapper::GetResolveCoincidentTopologyZShift());
    if (resolve == VTK_RESOLVE_POLYGON_OFFSET || (has_edges && representation == VTK_SURFACE)) {
        double factor = 0;
        double units = 0;
        mapper.GetCoincidentTopologyPolygonOffsetParameters(factor, units);
        shift_by(factor, units);
        mapper.GetCoincidentTopologyLineOffsetParameters(factor, units);
        if (has_lines) shift_by(factor, units);
        mapper.GetCoincidentTopologyPointOffsetParameter(units);
        if (has_points) shift_by(0, units);
    }
    return draw;
}

}  // namespace sightline::adapter
