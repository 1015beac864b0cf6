#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "loader/input_error.hpp"
#include "loader/load_model.hpp"

namespace sightline::tests {

/// Gives each test an empty folder of its own.
class ScratchFiles : public testing::Test {
protected:
    ScratchFiles() { std::filesystem::create_directories(folder); }
    ~ScratchFiles() override { std::filesystem::remove_all(folder); }

    std::filesystem::path write(const std::string& name, std::string_view contents) {
        std::ofstream(folder / name, std::ios::binary) << contents;
        return folder / name;
    }

    /// Expects a quick error that names the file and the cause.
    template <typename Read>
    static void expect_refusal(const Read& read, const std::filesystem::path& file,
                               const std::string& cause) {
        using testing::HasSubstr;
        const auto start = std::chrono::steady_clock::now();
        EXPECT_THAT([&] { read(file); }, testing::ThrowsMessage<tools::InputError>(testing::AllOf(
                                             HasSubstr(file.string()), HasSubstr(cause))));
        EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(1)) << cause;
    }

    static void expect_bad_model(const std::filesystem::path& file, const std::string& cause) {
        expect_refusal([](const auto& path) { tools::load_model(path); }, file, cause);
    }

    const std::filesystem::path folder =
        testing::TempDir() + "sightline-" + std::to_string(std::random_device()());
};

}  // namespace sightline::tests
