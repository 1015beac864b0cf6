#pragma once

#include "gpu/view_groups.hpp"
#include "gpu/view_state.hpp"

namespace sightline::gpu {

struct CullDispatch {
    Program program{};
    Task task{};  ///< It has no workgroups if there is no such dispatch.
    std::uint32_t first_task = no_place;
};

/// Gathers one frame's contents of `bind_view_tables`.
class ViewTables {
public:
    void begin(std::span<const ListPlace> places, std::span<const std::uint32_t> leaves);

    /// Shares a dispatch among the views that have its phase, each by how much it has to test.
    CullDispatch deal(const CullShape& shape, std::span<const TestedGroups> groups,
                      std::span<const ViewState> views, bool late);

    void upload(BufferSet& buffers) const;

private:
    void append(std::span<const std::byte> bytes);

    std::vector<uvec4> rows_;
    std::uint32_t first_leaf_ = 0;  // In words.
};

}  // namespace sightline::gpu
