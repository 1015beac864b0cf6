#pragma once

#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "Sightline's C++ headers need C++20. From older C++, include sightline/sightline.h."
// An #error lets the compiler go on to hundreds more. A missing file stops it.
#include "stopping, since this needs C++20"
#endif

namespace sightline {

/// Of the library that is linked, such as "1.2.3".
[[nodiscard]] const char* version() noexcept;

}  // namespace sightline
