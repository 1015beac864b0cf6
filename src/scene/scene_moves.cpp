#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "scene/editing.hpp"
#include "scene/mover_update.hpp"
#include "sightline/scene.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

/// How many of the handles name the movers from `first` on, within its block.
std::uint32_t match_movers(const Movers& movers, std::uint32_t first,
                           std::span<const InstanceHandle> handles) noexcept {
    if (first >= movers.count) return 0;
    const std::uint32_t block = first / leaf_size;
    const std::uint32_t lane = first % leaf_size;
    const auto present =
        static_cast<std::size_t>(std::countr_zero(movers.states[block].removed >> lane));
    const auto most = static_cast<std::uint32_t>(
        std::min<std::size_t>({movers.count_in(block) - lane, present, handles.size()}));
    const InstanceHandle* known = &movers.handles[first];
    if (known[0] != handles[0]) return 0;
    if (std::memcmp(known, handles.data(), most * sizeof(InstanceHandle)) == 0) return most;
    return static_cast<std::uint32_t>(std::mismatch(known, known + most, handles.begin()).first -
                                      known);
}

/// Checks a batch and makes room for it. Where it follows the movers' order, it reads no records.
std::span<const MoverRun> find_runs(SceneData& scene, std::span<const InstanceHandle> handles) {
    const Movers& movers = scene.movers;
    std::vector<MoverRun>& runs = scene.scratch.runs;
    runs.clear();
    std::size_t still = 0;
    std::uint32_t next = no_index;
    for (std::size_t at = 0; at < handles.size();) {
        std::uint32_t count = match_movers(movers, next, handles.subspan(at));
        if (count == 0) {
            look_ahead(scene, handles, at);
            if (!is_live(scene, handles[at])) refuse_instance(handles, at);
            const InstanceRecord& instance = scene.instances[handles[at].slot];
            if (!instance.moving) {
                ++still;
                ++at;
                continue;
            }
            next = instance.place.mover.index;
            count = 1;
        }
        if (!runs.empty() && next % leaf_size != 0 &&
            runs.back().first_mover + runs.back().count == next &&
            runs.back().first_in_batch + runs.back().count == at) {
            runs.back().count += count;
        } else {
            runs.push_back({at, next, count});
        }
        at += count;
        next += count;
    }
    make_room(scene.edited_instances, still);
    return runs;
}

/// `read(first, count, transforms)` writes some of the batch's transforms, from `read.bytes`.
/// `read.whole_block(first)` points to enough of them for a block.
template <typename Read>
void move_batch(SceneData& scene, std::span<const InstanceHandle> handles, Read&& read) {
    Movers& movers = scene.movers;
    const auto transform_of = [&](std::uint32_t mover) {
        return &movers.blocks[mover / leaf_size].transforms[mover % leaf_size];
    };
    std::size_t at = 0;
    const auto move_still_up_to = [&](std::size_t end) {
        for (Transform transform; at < end; ++at) {
            look_ahead(scene, handles, at);
            read(at, 1, &transform);
            move_instance(scene, handles[at].slot, transform);
        }
    };
    constexpr std::size_t lookahead = 8;
    const std::span<const MoverRun> runs = find_runs(scene, handles);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const auto [first_in_batch, first, count] = runs[index];
        move_still_up_to(first_in_batch);
        at += count;
        movers.note_moves(first, count);
        if (count == leaf_size && !scene.hierarchy_broken) {
            const std::span<const std::byte> rest =
                read.bytes.subspan(std::min(at * read.stride, read.bytes.size()));
            replace_mover_block(scene, first / leaf_size, read.whole_block(first_in_batch),
                                rest.first(std::min(leaf_size * read.stride, rest.size())));
        } else {
            if (index + lookahead < runs.size())
                prefetch(*transform_of(runs[index + lookahead].first_mover));
            read(first_in_batch, count, transform_of(first));
        }
    }
    hwy::FlushStream();
    move_still_up_to(handles.size());
}

struct TransformReader {
    void operator()(std::size_t first, std::size_t count, Transform* transforms) const noexcept {
        // A copy of one, whose size is known, needs no call.
        if (count == 1) {
            std::memcpy(transforms, &bytes[first * stride], stride);
        } else {
            std::memcpy(transforms, &bytes[first * stride], count * stride);
        }
    }

    [[nodiscard]] const Transform* whole_block(std::size_t first) const noexcept {
        return reinterpret_cast<const Transform*>(&bytes[first * stride]);
    }

    static constexpr std::size_t stride = sizeof(Transform);
    std::span<const std::byte> bytes;
};

constexpr bool is_by_rows(MatrixFormat format) noexcept {
    return format == MatrixFormat::rows_4x4 || format == MatrixFormat::rows_3x4;
}

constexpr std::size_t numbers_in(MatrixFormat format) noexcept {
    return format <= MatrixFormat::rows_4x4 ? 16 : 12;
}

template <typename Scalar, MatrixFormat format>
class MatrixReader {
public:
    /// Throws unless the array holds this many matrices, and they look right.
    MatrixReader(const MatrixArray& matrices, std::size_t count)
        : bytes(matrices.bytes),
          stride(matrices.stride_bytes != 0 ? matrices.stride_bytes : sizeof(Matrix)),
          origin_(matrices.origin) {
        if (stride < sizeof(Matrix)) {
            throw bad_argument("a stride of %zu bytes has no room for a matrix of %zu", stride,
                               sizeof(Matrix));
        }
        const std::size_t size = matrices.bytes.size();
        const std::size_t held = size < sizeof(Matrix) ? 0 : (size - sizeof(Matrix)) / stride + 1;
        if (held != count) {
            throw bad_argument(
                "%zu instances have %zu matrices, of %zu bytes at a stride of %zu; "
                "check the format, `doubles` and the stride",
                count, held, sizeof(Matrix), stride);
        }
        if constexpr (numbers_in(format) == 16) {
            constexpr std::size_t samples = 8;
            for (std::size_t index = 0; index < count; index += count / samples + 1) check(index);
        }
    }

    void operator()(std::size_t first, std::size_t count, Transform* transforms) const noexcept {
        const DVec3 origin = origin_;
        const std::size_t step = stride;
        const std::byte* matrix = &bytes[first * step];
        for (Transform& transform : std::span(transforms, count)) {
            const auto at = [&](std::size_t row, std::size_t column) {
                const std::size_t element =
                    is_by_rows(format) ? 4 * row + column : numbers_in(format) / 4 * column + row;
                Scalar number;
                std::memcpy(&number, matrix + element * sizeof(Scalar), sizeof(Scalar));
                return number;
            };
            const DVec3 position{origin[0] + at(0, 3), origin[1] + at(1, 3), origin[2] + at(2, 3)};
            if constexpr (std::is_same_v<Scalar, float> && !is_by_rows(format)) {
                // Four floats are one move. The fourth lands where a later write or padding does.
                const auto copy_column = [&](std::size_t column) {
                    std::memcpy(
                        reinterpret_cast<std::byte*>(&transform) + 3 * column * sizeof(float),
                        matrix + column * sizeof(Matrix) / 4, 4 * sizeof(float));
                };
                copy_column(0);
                copy_column(1);
                copy_column(2);
            } else {
                const auto basis = [&](std::size_t row, std::size_t column) {
                    return static_cast<float>(at(row, column));
                };
                transform.basis = {basis(0, 0), basis(1, 0), basis(2, 0), basis(0, 1), basis(1, 1),
                                   basis(2, 1), basis(0, 2), basis(1, 2), basis(2, 2)};
            }
            transform.position = position;
            matrix += step;
        }
    }

    const Transform* whole_block(std::size_t first) noexcept {
        (*this)(first, leaf_size, block_.data());
        return block_.data();
    }

    std::span<const std::byte> bytes;
    std::size_t stride;

private:
    using Matrix = std::array<Scalar, numbers_in(format)>;

    void check(std::size_t index) const {
        Matrix matrix;
        std::memcpy(matrix.data(), &bytes[index * stride], sizeof matrix);
        constexpr bool by_rows = is_by_rows(format);
        if (Transform::from_matrix(matrix.data(),
                                   by_rows ? MatrixLayout::rows : MatrixLayout::columns))
            return;
        throw bad_argument(
            "the last row of matrix %zu is not 0 0 0 1; if the matrices are transposed, pass "
            "MatrixFormat::%s_4x4",
            index, by_rows ? "columns" : "rows");
    }

    DVec3 origin_;
    alignas(64) std::array<Transform, leaf_size> block_;
};

template <typename Scalar>
void move_from(SceneData& scene, std::span<const InstanceHandle> handles,
               const MatrixArray& matrices) {
    using enum MatrixFormat;
    const std::size_t count = handles.size();
    switch (matrices.format) {
        case columns_4x4:
            return move_batch(scene, handles, MatrixReader<Scalar, columns_4x4>(matrices, count));
        case rows_4x4:
            return move_batch(scene, handles, MatrixReader<Scalar, rows_4x4>(matrices, count));
        case columns_3x4:
            return move_batch(scene, handles, MatrixReader<Scalar, columns_3x4>(matrices, count));
        case rows_3x4:
            return move_batch(scene, handles, MatrixReader<Scalar, rows_3x4>(matrices, count));
    }
    throw Error(ErrorCode::invalid_argument, "the matrices' format is not a MatrixFormat");
}

}  // namespace

Result<void> Scene::move(InstanceHandle instance, const Transform& transform) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        find_instance(scene, instance);
        move_instance(scene, instance.slot, transform);
        return {};
    });
}

Result<void> Scene::move(std::span<const InstanceHandle> instances,
                         std::span<const Transform> transforms) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (instances.size() != transforms.size()) {
            return bad_argument("%zu instances have %zu transforms", instances.size(),
                                transforms.size());
        }
        move_batch(scene, instances, TransformReader{std::as_bytes(transforms)});
        return {};
    });
}

Result<void> Scene::move(std::span<const InstanceHandle> instances,
                         const MatrixArray& matrices) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        (matrices.doubles ? move_from<double> : move_from<float>)(scene, instances, matrices);
        return {};
    });
}

}  // namespace sightline
