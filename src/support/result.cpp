#include "sightline/result.hpp"

#include <cstdio>

namespace sightline {

Error::Error(ErrorCode code, const char* message) noexcept : code_(code) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
}

}  // namespace sightline
