#include "gpu/tables/device_tables.hpp"

#include <algorithm>

namespace sightline::gpu {
namespace {

using Contents = BufferPool::Contents;

constexpr std::size_t most_small_upload_bytes = 2 << 20;
constexpr std::uint32_t edit_width = 128;

}  // namespace

PassUpload::PassUpload(BufferPool& pool, const char* contents)
    : pool_(pool),
      small_(pool.add(Memory::constants, contents)),
      large_(pool.add(Memory::upload, contents)),
      current_(&small_) {}

std::span<uvec4> PassUpload::renew(std::size_t vectors) {
    const std::size_t bytes = vectors * sizeof(uvec4);
    current_ = bytes <= most_small_upload_bytes ? &small_ : &large_;
    return {reinterpret_cast<uvec4*>(pool_.renew(*current_, bytes).data()), vectors};
}

DeviceTables::DeviceTables(PlanBuilder& builder)
    : builder_(builder),
      items_(builder.buffers().add(Memory::device, "instances")),
      leaves_(builder.buffers().add(Memory::device, "instances")),
      rows_(builder.buffers().add(Memory::device, "meshes and clusters")),
      edits_(builder.buffers(), "edits") {}

void DeviceTables::begin(std::size_t leaves, std::size_t expected_leaves, bool afresh) {
    afresh_ = afresh;
    values_.clear();
    addresses_.clear();
    unplanned_edits_ = 0;
    if (afresh) row_space_ = {};
    BufferPool& pool = builder_.buffers();
    constexpr std::size_t leaf_bytes = group_size * sizeof(Item);
    if (items_.id() == 0 || leaves * leaf_bytes > items_.bytes()) {
        leaves = std::max<std::size_t>(
            leaves, std::min<std::uint64_t>(expected_leaves, pool.max_bytes() / leaf_bytes));
    }
    pool.reserve(items_, leaves * leaf_bytes, afresh ? Contents::dropped : Contents::kept);
    // A new leaf that no edit reaches must read as empty.
    pool.reserve(leaves_, leaves * sizeof(Leaf), Contents::kept_then_zeros);
    if (afresh) pool.clear(leaves_);
}

std::span<Item> DeviceTables::all_items(std::size_t count) {
    return builder_.buffers().write_rows<Item>(items_, 0, count);
}

std::span<Leaf> DeviceTables::all_leaves(std::size_t count) {
    return builder_.buffers().write_rows<Leaf>(leaves_, 0, count);
}

void DeviceTables::end() {
    BufferPool& pool = builder_.buffers();
    pool.reserve(rows_, std::uint64_t{row_space_.end()} * sizeof(uvec4),
                 afresh_ ? Contents::dropped : Contents::kept);
    if (afresh_) {
        std::ranges::copy(values_, pool.write_rows<uvec4>(rows_, 0, values_.size()).begin());
        values_ = std::vector<uvec4>();
    } else if (!values_.empty()) {
        const std::span<uvec4> upload = edits_.renew(values_.size() + divide_up(values_.size(), 4));
        std::ranges::copy(values_, upload.begin());
        std::memcpy(static_cast<void*>(&upload[values_.size()]), addresses_.data(),
                    addresses_.size() * sizeof(uint));
        unplanned_edits_ = static_cast<std::uint32_t>(values_.size());
    }
}

std::array<Program, 3> DeviceTables::all_programs() {
    return {
        {{Shader::apply_edits, 0, edit_width}, {Shader::place_movers}, {Shader::place_from_host}}};
}

void DeviceTables::plan_edits() {
    const EditConstants constants{std::exchange(unplanned_edits_, 0)};
    Bindings buffers = bindings();
    buffers[bind_uploads] = edits_.range();
    builder_.dispatch(
        {{Shader::apply_edits, 0, edit_width}, divide_up(constants.count, edit_width)}, constants,
        buffers);
}

Bindings DeviceTables::bindings() const {
    Bindings buffers{};
    buffers[bind_items] = items_.whole();
    buffers[bind_leaves] = leaves_.whole();
    buffers[bind_rows] = rows_.whole();
    return buffers;
}

}  // namespace sightline::gpu
