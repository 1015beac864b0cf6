#include "support/huge_pages.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace sightline {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);  // Only a hint: it may fail.
#endif
}

}  // namespace sightline
