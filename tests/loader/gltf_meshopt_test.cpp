#include <meshoptimizer.h>

#include <cstdlib>

#include "gltf_files.hpp"
#include "loader/measure.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

constexpr bool has_codec_1 = MESHOPTIMIZER_VERSION >= 250;

class GltfMeshopt : public Gltf {
protected:
    /// Adds an accessor whose view is only stored compressed, and returns its index.
    std::string compressed(const std::string& bytes, std::size_t stride, int codec,
                           const std::string& accessor_members,
                           const std::string& filter = "NONE") {
        const std::size_t count = bytes.size() / stride;
        std::vector<unsigned char> stream(meshopt_encodeVertexBufferBound(count, stride));
        meshopt_encodeVertexVersion(codec);
        stream.resize(
            meshopt_encodeVertexBuffer(stream.data(), stream.size(), bytes.data(), count, stride));
        EXPECT_EQ(stream.at(0), 0xA0 + codec);
        const std::string count_member = R"(,"count":)" + std::to_string(count);
        append(
            "bufferViews",
            R"({"buffer":1,"byteLength":)" + std::to_string(bytes.size()) +
                R"(,"extensions":{"KHR_meshopt_compression":{"buffer":0,"mode":"ATTRIBUTES","filter":")" +
                filter + R"(","byteOffset":)" + std::to_string(binary.size()) +
                R"(,"byteLength":)" + std::to_string(stream.size()) + R"(,"byteStride":)" +
                std::to_string(stride) + count_member + "}}}");
        binary += bytes_of(stream);
        more_buffers = R"(,{"byteLength":1000000})";
        arrays["extensionsRequired"] = R"("KHR_meshopt_compression")";
        append("accessors", R"({"bufferView":)" + last_index("bufferViews", R"("buffer":0)") +
                                count_member + accessor_members + "}");
        return last_index("accessors", R"("type")");
    }

    /// The triangle's vertices, the last of them many times.
    void compress_positions(int codec, std::size_t repeats = 0) {
        std::string bytes = binary.substr(0, 36);
        for (std::size_t i = 0; i < repeats; ++i) bytes += binary.substr(24, 12);
        edit("meshes", R"("POSITION":0)",
             R"("POSITION":)" +
                 compressed(bytes, 12, codec, R"(,"componentType":5126,"type":"VEC3")"));
    }
};

TEST_F(GltfMeshopt, TheBuildHasTheLibraryThatWasAskedFor) {
    if (std::getenv("SIGHTLINE_CURRENT_MESHOPTIMIZER") == nullptr)
        GTEST_SKIP() << "see tests/meshoptimizer.sh";
    EXPECT_TRUE(has_codec_1);
}

TEST_F(GltfMeshopt, CodecZeroIsDecodedUnderEitherName) {
    compress_positions(0);
    EXPECT_EQ(load().geometries[0].bounds.max, (Vec3{1, 2, 0}));
    edit("bufferViews", "KHR", "EXT");
    EXPECT_EQ(load().geometries[0].bounds.max, (Vec3{1, 2, 0}));
    expect_refused("bufferViews", R"("count":3)", R"("count":2000000000)",
                   "count of 2000000000 cannot come from");
    binary[48] = 0;
    expect_refused("damaged meshopt");
}

TEST_F(GltfMeshopt, CodecOneIsDecodedHoweverFarItCompresses) {
    if constexpr (has_codec_1) {
        compress_positions(1, 60'000);
        ASSERT_LT(binary.size(), 60'000U * 12 / 500);
        EXPECT_EQ(load().geometries[0].bounds.max, (Vec3{1, 2, 0}));
        binary[49] = '\xFF';
        expect_refused("damaged meshopt");
    } else {
        compress_positions(0);
        binary[48] = '\xA1';
        expect_refused("build with meshoptimizer 1.0");
        write("fallback.bin", binary.substr(0, 36));
        more_buffers = R"(,{"byteLength":36,"uri":"fallback.bin"})";
        EXPECT_EQ(load().geometries[0].bounds.max, (Vec3{1, 2, 0}));
    }
}

TEST_F(GltfMeshopt, AlphaIsReadThroughTheColourFilterOrElseAssumed) {
    arrays["materials"] = R"({"alphaMode":"BLEND"})";
    edit("meshes", R"("indices":1)", R"("indices":1,"material":0)");
    const std::string plain = arrays["meshes"];
    const auto opacity = [&](std::uint8_t alpha) {
        arrays["meshes"] = plain;
        add_attribute(
            "COLOR_0",
            compressed(bytes_of<std::uint8_t>({9, 0, 0, alpha, 9, 0, 0, alpha, 9, 0, 0, alpha}), 4,
                       0, R"(,"componentType":5121,"normalized":true,"type":"VEC4")", "COLOR"));
        const Model model = load();
        return model.materials.at(model.instances.at(0).material).opacity;
    };
    // The highest set bit gives the precision, and the bits below it the alpha.
    EXPECT_EQ(opacity(0b0111'1111), has_codec_1 ? Opacity::opaque : Opacity::blended);
    EXPECT_EQ(opacity(0b1100'0000), Opacity::blended);
}

}  // namespace
}  // namespace sightline::tests
