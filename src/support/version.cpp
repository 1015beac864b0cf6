#include "sightline/version.hpp"

const char* sightline::version() noexcept {
    return SIGHTLINE_VERSION;
}
