#include "vtk/kept_parts.hpp"

#include <vtkObjectFactory.h>

#include <algorithm>

namespace sightline::adapter {

vtkStandardNewMacro(KeptParts);

int KeptParts::RenderOpaqueGeometry(vtkViewport* viewport) {
    return render(&vtkProp::RenderOpaqueGeometry, viewport);
}

int KeptParts::RenderTranslucentPolygonalGeometry(vtkViewport* viewport) {
    return render(&vtkProp::RenderTranslucentPolygonalGeometry, viewport);
}

int KeptParts::RenderVolumetricGeometry(vtkViewport* viewport) {
    return render(&vtkProp::RenderVolumetricGeometry, viewport);
}

vtkTypeBool KeptParts::HasTranslucentPolygonalGeometry() {
    return std::ranges::any_of(parts, [](vtkAssemblyNode* node) {
        return node->GetViewProp()->HasTranslucentPolygonalGeometry() != 0;
    });
}

int KeptParts::render(int (vtkProp::*pass)(vtkViewport*), vtkViewport* viewport) {
    bool has_drawn = false;
    for (vtkAssemblyNode* node : parts) {
        vtkProp& part = *node->GetViewProp();
        part.SetPropertyKeys(GetPropertyKeys());
        part.SetAllocatedRenderTime(AllocatedRenderTime / static_cast<double>(sharing_time),
                                    viewport);
        part.PokeMatrix(node->GetMatrix());
        has_drawn |= (part.*pass)(viewport) > 0;
        part.PokeMatrix(nullptr);
    }
    return has_drawn ? 1 : 0;
}

}  // namespace sightline::adapter
