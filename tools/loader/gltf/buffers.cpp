#include "loader/gltf/buffers.hpp"

#include <meshoptimizer.h>

#include <array>
#include <utility>

#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/strings.hpp"

namespace sightline::tools::gltf {
namespace {

/// This release added the colour filter, and already had version 1 of the vertex codec.
#define SIGHTLINE_MESHOPT_IS_CURRENT (MESHOPTIMIZER_VERSION >= 250)

constexpr std::uint8_t not_base64 = 0xFF;

constexpr auto base64_values = [] {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(not_base64);
    for (std::size_t i = 0; i < digits.size(); ++i)
        values[digits[i]] = static_cast<std::uint8_t>(i);
    return values;
}();

std::string decode_data_uri(std::string_view uri) {
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) refuse("a buffer's data URI is not base64");
    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const unsigned char digit : uri.substr(start + marker.size())) {
        if (digit == '=' || digit == '\r' || digit == '\n') continue;
        if (base64_values[digit] == not_base64) refuse("a buffer's data URI is not valid base64");
        bits = bits << 6 | base64_values[digit];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.push_back(static_cast<char>(bits >> bit_count));
        }
    }
    return bytes;
}

std::string load_buffer(const Buffer& buffer, const std::filesystem::path& folder) {
    if (buffer.uri.starts_with("data:")) return decode_data_uri(buffer.uri);
    if (buffer.uri.find("://") != std::string::npos) {
        refuse("the buffer {} is a URL: save it beside the scene, and name it by path", buffer.uri);
    }
    const std::string name = without_percent_escapes(buffer.uri);
    const std::filesystem::path file = folder / std::u8string(name.begin(), name.end());
    return naming_file(file, [&] { return read_file(file, buffer.length); });
}

/// Strides are checked here because meshoptimizer only asserts them.
bool decompress(const MeshoptStream& stream, std::string_view source, std::string& bytes) {
    const auto* const data = reinterpret_cast<const unsigned char*>(source.data());
    const std::size_t count = stream.count;
    const std::size_t stride = stream.source.stride;
    using Decoder = int(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const auto decode = [&](Decoder* decoder) {
        return decoder(bytes.data(), count, stride, data, source.size()) == 0;
    };
    if (stream.mode == "ATTRIBUTES") {
        return stride != 0 && stride % 4 == 0 && decode(meshopt_decodeVertexBuffer);
    }
    if (stride != 2 && stride != 4) return false;
    if (stream.mode == "TRIANGLES") return count % 3 == 0 && decode(meshopt_decodeIndexBuffer);
    return stream.mode == "INDICES" && decode(meshopt_decodeIndexSequence);
}

bool undo_filter(const MeshoptStream& stream, std::string& bytes) {
    const std::size_t stride = stream.source.stride;
    if (stream.filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), stream.count, stride);
    } else if (stream.filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), stream.count, stride);
    } else if (stream.filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), stream.count, stride);
#if SIGHTLINE_MESHOPT_IS_CURRENT
    } else if (stream.filter == "COLOR" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterColor(bytes.data(), stream.count, stride);
#endif
    } else {
        return stream.filter == "NONE";
    }
    return true;
}

bool lacks_codec(std::string_view source) {
    constexpr char vertex_codec_1 = '\xA1';
    return !SIGHTLINE_MESHOPT_IS_CURRENT && source.starts_with(vertex_codec_1);
}

std::string decode_meshopt(Index view, const MeshoptStream& stream, std::string_view source) {
    std::string bytes(stream.count * stream.source.stride, '\0');
    if (decompress(stream, source, bytes) && undo_filter(stream, bytes)) return bytes;
    if (lacks_codec(source)) {
        refuse(
            "buffer view {} uses version 1 of the meshopt vertex codec, which this build's "
            "meshoptimizer cannot read: build with meshoptimizer 1.0, or export the file with "
            "EXT_meshopt_compression",
            view);
    }
    refuse("buffer view {} holds damaged meshopt data", view);
}

}  // namespace

Buffers::Buffers(const Document& document, std::filesystem::path folder,
                 std::string_view binary_chunk)
    : document_(document), folder_(std::move(folder)), binary_chunk_(binary_chunk) {}

std::string_view Buffers::view(Index index) {
    const BufferView& view = document_.views[index];
    if (!view.meshopt) return bytes(view.range);
    const std::string_view source = bytes(view.meshopt->source);
    const bool has_fallback = !document_.buffers[view.range.buffer].uri.empty();
    if (has_fallback && lacks_codec(source)) return bytes(view.range);
    std::string& decoded = decoded_views_[index];
    if (decoded.empty()) decoded = decode_meshopt(index, *view.meshopt, source);
    return decoded;
}

bool Buffers::lacks_filter(Index index) const {
    const auto& stream = document_.views[index].meshopt;
    return !SIGHTLINE_MESHOPT_IS_CURRENT && stream && stream->filter == "COLOR";
}

std::string_view Buffers::bytes(const ByteRange& range) {
    const Buffer& buffer = document_.buffers[range.buffer];
    std::string_view contents = range.buffer == 0 ? binary_chunk_ : std::string_view{};
    if (!buffer.uri.empty()) {
        std::string& loaded = loaded_buffers_[range.buffer];
        if (loaded.empty()) loaded = load_buffer(buffer, folder_);
        contents = loaded;
    }
    if (contents.size() < buffer.length) {
        const bool is_file = !buffer.uri.empty() && !buffer.uri.starts_with("data:");
        refuse("buffer {} is truncated: it has {} of its {} bytes",
               is_file ? buffer.uri : std::to_string(range.buffer), contents.size(), buffer.length);
    }
    return contents.substr(range.offset, range.length);
}

}  // namespace sightline::tools::gltf
