#include "gpu/tables/span_allocator.hpp"

#include "support/errors.hpp"

namespace sightline::gpu {

Span SpanAllocator::allocate(std::uint64_t count) {
    constexpr std::uint64_t limit = 1U << 31;
    if (count == 0) return {};
    const auto wanted = static_cast<std::uint32_t>(count);
    if (const auto fit = by_size_.lower_bound({wanted, 0});
        count < limit && fit != by_size_.end()) {
        const Span gap{fit->second, fit->first};
        remove_gap(gap);
        if (gap.count > wanted) add_gap({gap.first + wanted, gap.count - wanted});
        return {gap.first, wanted};
    }
    if (end_ + count > limit) {
        throw make_error(
            ErrorCode::limit,
            "the instances have more levels and clusters in all than the limit of %llu",
            static_cast<unsigned long long>(limit));
    }
    return {std::exchange(end_, end_ + wanted), wanted};
}

void SpanAllocator::release(Span& span) {
    Span gap = std::exchange(span, {});
    if (gap.count == 0) return;
    if (const auto next = gaps_.find(gap.first + gap.count); next != gaps_.end()) {
        gap.count += next->second;
        remove_gap({next->first, next->second});
    }
    if (const auto next = gaps_.lower_bound(gap.first); next != gaps_.begin()) {
        if (const auto [first, count] = *std::prev(next); first + count == gap.first) {
            gap = {first, count + gap.count};
            remove_gap({first, count});
        }
    }
    if (gap.first + gap.count == end_) {
        end_ = gap.first;
    } else {
        add_gap(gap);
    }
}

void SpanAllocator::add_gap(Span gap) {
    gaps_.emplace(gap.first, gap.count);
    by_size_.emplace(gap.count, gap.first);
}

void SpanAllocator::remove_gap(Span gap) {
    gaps_.erase(gap.first);
    by_size_.erase({gap.count, gap.first});
}

}  // namespace sightline::gpu
