// What docs/vtk.md takes for granted.
#pragma once

#include <sightline/vtk.hpp>

extern vtkActor* actor;
extern VtkCulling culling;
