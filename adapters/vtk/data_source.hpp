#pragma once

#include <vtkDataSet.h>
#include <vtkWeakPointer.h>

#include "common/surface.hpp"

namespace sightline::adapter {

/// Only polygonal data occludes. Of any other, the mapper draws a surface that it keeps to itself.
class DataSource final : public Source {
public:
    explicit DataSource(vtkDataSet& data) : data_(&data) {}

    [[nodiscard]] bool is_gone() const override { return data_ == nullptr; }
    std::uint64_t stamp() override;
    bool read(bool with_triangles, Surface& surface) override;

private:
    vtkWeakPointer<vtkDataSet> data_;
};

}  // namespace sightline::adapter
