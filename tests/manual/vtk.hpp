// What docs/vtk.md takes for granted.
#pragma once

#include <sightline/vtk.hpp>

extern vtkRenderer* renderer;
extern vtkActor* actor;
extern VtkCulling culling;
