#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace sightline::tests {

/// The sample scenes, which lie beside the repository. Tests run in the repository's root.
inline std::filesystem::path shared_folder() {
    return std::filesystem::absolute("../shared").lexically_normal();
}

}  // namespace sightline::tests

/// Skips a test that needs the sample scenes when they are absent, but fails it in CI.
#define SIGHTLINE_REQUIRE_SHARED()                                                                \
    do {                                                                                          \
        if (!std::filesystem::exists(::sightline::tests::shared_folder() / "scenes")) {           \
            if (std::getenv("CI") != nullptr) {                                                   \
                FAIL() << "CI needs " << ::sightline::tests::shared_folder();                     \
            }                                                                                     \
            GTEST_SKIP() << "needs the sample scenes in " << ::sightline::tests::shared_folder(); \
        }                                                                                         \
    } while (false)
