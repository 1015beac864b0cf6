#pragma once

#include <vtkActor.h>
#include <vtkMatrix4x4.h>

#include "common/draw_filter.hpp"

namespace sightline::adapter {

Matrix elements_of(const vtkMatrix4x4& matrix) noexcept;

/// How an actor draws its mapper's data, whatever that is.
class ActorDraw {
public:
    /// The actor has a mapper.
    ActorDraw(vtkActor& actor, const vtkMatrix4x4& world, bool is_vouched_for, bool is_multisampled,
              DrawFilter& filter);

    /// Of one data set.
    [[nodiscard]] Draw of(Shape& shape) const;

private:
    void follow_opacity();
    void follow_planes(DrawFilter& filter);

    vtkActor& actor_;
    bool is_multisampled_;
    Draw draw_;
};

}  // namespace sightline::adapter
