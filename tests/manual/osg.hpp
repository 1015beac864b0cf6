// What docs/osg.md takes for granted.
#pragma once

#include <sightline/osg.hpp>

extern osg::Program* program;
extern OsgCulling culling;
