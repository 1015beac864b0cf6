#pragma once

#include <vtkAssemblyNode.h>
#include <vtkProp.h>
#include <vtkSmartPointer.h>

#include <vector>

namespace sightline::adapter {

/// Stands in for an assembly for one frame, and draws some of its parts as that would.
class KeptParts final : public vtkProp {
public:
    static KeptParts* New();

    int RenderOpaqueGeometry(vtkViewport* viewport) override;
    int RenderTranslucentPolygonalGeometry(vtkViewport* viewport) override;
    int RenderVolumetricGeometry(vtkViewport* viewport) override;
    vtkTypeBool HasTranslucentPolygonalGeometry() override;

    std::vector<vtkSmartPointer<vtkAssemblyNode>> parts;
    std::size_t sharing_time = 1;  ///< All of the assembly's parts, which get equal shares.

private:
    int render(int (vtkProp::*pass)(vtkViewport*), vtkViewport* viewport);
};

}  // namespace sightline::adapter
