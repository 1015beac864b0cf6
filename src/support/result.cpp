#include "sightline/result.hpp"

#include <cstdio>
#include <cstdlib>

namespace sightline {

Error::Error(ErrorCode code, const char* message) noexcept : code_(code) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
}

void detail::abort_on_wrong_half(const Error* error) noexcept {
    if (error != nullptr) {
        std::fprintf(stderr, "Sightline: the value of a failed call was taken: %s\n",
                     error->message());
    } else {
        std::fputs("Sightline: the error of a call that succeeded was taken\n", stderr);
    }
    std::abort();
}

}  // namespace sightline
