#include "loader/gltf/accessors.hpp"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "loader/refuse.hpp"

namespace sightline::tools::gltf {
namespace {

/// An element is an index or an array of floats.
template <typename Element>
constexpr bool is_index = std::is_same_v<Element, std::uint32_t>;

template <typename Element>
constexpr std::size_t components_of = sizeof(Element) / 4;

template <typename Stored, typename Element>
void convert(const char* source, std::size_t view_stride, std::vector<Element>& elements) {
    std::array<Stored, components_of<Element>> stored{};
    const std::size_t stride = view_stride == 0 ? sizeof(stored) : view_stride;
    for (std::size_t i = 0; i < elements.size(); ++i) {
        std::memcpy(stored.data(), source + i * stride, sizeof(stored));
        if constexpr (is_index<Element>) {
            elements[i] = stored[0];
        } else {
            std::transform(stored.begin(), stored.end(), elements[i].begin(),
                           [](Stored value) { return static_cast<float>(value); });
        }
    }
}

template <std::size_t components>
void normalize(ComponentType type, std::vector<std::array<float, components>>& elements) {
    if (size_of(type) != 1 && size_of(type) != 2) return;
    const bool is_signed = type == ComponentType::int8 || type == ComponentType::int16;
    const auto largest = static_cast<float>((1U << (8 * size_of(type) - (is_signed ? 1 : 0))) - 1);
    for (auto& element : elements) {
        for (float& value : element) value = std::max(value / largest, -1.0F);
    }
}

}  // namespace

Accessors::Accessors(const Document& document, Buffers& buffers)
    : document_(document), buffers_(buffers) {}

Accessors::~Accessors() = default;

template <typename Element>
std::vector<Element> Accessors::read_elements(const Elements& elements, std::size_t count) {
    if (count == 0) return {};
    // First, so that a truncated buffer is found before its count is believed.
    const char* const source = buffers_.view(elements.view).data() + elements.offset;
    const std::size_t stride = document_.views[elements.view].range.stride;
    std::vector<Element> result(count);
    if (elements.type == ComponentType::uint8) {
        convert<std::uint8_t>(source, stride, result);
    } else if (elements.type == ComponentType::uint16) {
        convert<std::uint16_t>(source, stride, result);
    } else if (elements.type == ComponentType::uint32) {
        convert<std::uint32_t>(source, stride, result);
    } else if constexpr (is_index<Element>) {
        refuse("the indices in buffer view {} are not unsigned integers", elements.view);
    } else if (elements.type == ComponentType::int8) {
        convert<std::int8_t>(source, stride, result);
    } else if (elements.type == ComponentType::int16) {
        convert<std::int16_t>(source, stride, result);
    } else {
        convert<float>(source, stride, result);
    }
    return result;
}

template <typename Element>
std::vector<Element> Accessors::read(Index index, std::vector<Element> decoded,
                                     std::uint64_t believed) {
    const Accessor& accessor = document_.accessors[index];
    if (accessor.components != components_of<Element>) {
        refuse("accessor {} has {} components, and is used where {} are needed", index,
               accessor.components, components_of<Element>);
    }
    std::vector<Element> elements = std::move(decoded);
    if (!elements.empty()) {
        count_unstored(index, elements.size());
    } else if (accessor.elements.view != none) {
        elements = read_elements<Element>(accessor.elements, accessor.count);
    } else {
        count_unstored(index, std::max(believed, accessor.sparse ? accessor.sparse->count : 0));
        elements.resize(accessor.count);
    }
    if (const auto& sparse = accessor.sparse) {
        const auto targets = read_elements<std::uint32_t>(sparse->indices, sparse->count);
        const auto values = read_elements<Element>(sparse->values, sparse->count);
        for (std::size_t i = 0; i < targets.size(); ++i) {
            if (targets[i] >= elements.size()) {
                refuse("accessor {}: sparse index {} is out of range: there are {}", index,
                       targets[i], elements.size());
            }
            elements[targets[i]] = values[i];
        }
    }
    if constexpr (!is_index<Element>) {
        if (accessor.normalized) normalize(accessor.elements.type, elements);
    }
    return elements;
}

/// An accessor without a buffer view stands for zeros, so no bytes limit its count.
void Accessors::count_unstored(Index accessor, std::uint64_t stored) {
    constexpr std::uint64_t limit = 1U << 24;
    const std::uint64_t count = document_.accessors[accessor].count;
    unstored_elements_ += count - std::min(count, stored);
    if (unstored_elements_ > limit) {
        refuse(
            "accessor {}: a count of {} has no data behind it, and a file's limit for such "
            "elements is {}",
            accessor, count, limit);
    }
}

const draco::PointCloud& Accessors::draco_stream(Index view) {
    if (view == draco_view_) return *draco_stream_;
    const std::string_view source = buffers_.view(view);
    draco::DecoderBuffer stream;
    stream.Init(source.data(), source.size());
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&stream);
    if (!decoded.ok()) {
        refuse("buffer view {} holds damaged Draco data: {}", view,
               decoded.status().error_msg_string());
    }
    draco_stream_ = std::move(decoded).value();
    draco_view_ = view;
    draco_positions_accessor_ = none;
    return *draco_stream_;
}

template <std::size_t components>
Vectors<components> Accessors::draco_values(const Primitive& primitive,
                                            const Attribute& attribute) {
    if (primitive.draco_view == none || attribute.draco_id == none) return {};
    const draco::PointCloud& points = draco_stream(primitive.draco_view);
    const auto* const stored = points.GetAttributeByUniqueId(attribute.draco_id);
    if (stored == nullptr) refuse("Draco attribute index {} is out of range", attribute.draco_id);
    // A copy of the layout, since the accessor alone says whether integers are normalised.
    draco::GeometryAttribute layout = *stored;
    layout.set_normalized(false);
    Vectors<components> values(points.num_points());
    for (std::uint32_t i = 0; i < values.size(); ++i) {
        layout.ConvertValue(stored->mapped_index(draco::PointIndex(i)), components,
                            values[i].data());
    }
    return values;
}

template <std::size_t components>
Vectors<components> Accessors::vectors(Index accessor) {
    return read<std::array<float, components>>(accessor);
}

template Vectors<3> Accessors::vectors<3>(Index);
template Vectors<4> Accessors::vectors<4>(Index);
template Vectors<16> Accessors::vectors<16>(Index);

const std::vector<Vec3>& Accessors::positions(const Primitive& primitive) {
    const Index accessor = primitive.positions.accessor;
    if (primitive.draco_view == none) {
        std::vector<Vec3>& positions = positions_[accessor];
        if (positions.empty()) positions = read<Vec3>(accessor);
        return positions;
    }
    if (primitive.draco_view != draco_view_ || accessor != draco_positions_accessor_) {
        draco_stream(primitive.draco_view);
        draco_positions_ = read(accessor, draco_values<3>(primitive, primitive.positions));
        draco_positions_accessor_ = accessor;
    }
    return draco_positions_;
}

template <std::size_t components>
Vectors<components> Accessors::per_vertex(const Primitive& primitive, const Attribute& attribute) {
    const std::size_t count = positions(primitive).size();
    auto values = read(attribute.accessor, draco_values<components>(primitive, attribute), count);
    if (values.size() != count) {
        refuse("accessor {} has {} elements for {} vertices", attribute.accessor, values.size(),
               count);
    }
    return values;
}

template Vectors<3> Accessors::per_vertex<3>(const Primitive&, const Attribute&);
template Vectors<4> Accessors::per_vertex<4>(const Primitive&, const Attribute&);

Accessors::Indices Accessors::indices(const Primitive& primitive) {
    if (primitive.draco_view == none) {
        return {primitive.mode, primitive.indices == none
                                    ? ascending_indices(positions(primitive).size())
                                    : read<std::uint32_t>(primitive.indices)};
    }
    const auto* const mesh = dynamic_cast<const draco::Mesh*>(&draco_stream(primitive.draco_view));
    if (mesh == nullptr)
        return {PrimitiveMode::points, ascending_indices(positions(primitive).size())};
    std::vector<std::uint32_t> corners;
    corners.reserve(std::size_t{3} * mesh->num_faces());
    for (std::uint32_t face = 0; face < mesh->num_faces(); ++face) {
        for (const auto& corner : mesh->face(draco::FaceIndex(face))) {
            corners.push_back(corner.value());
        }
    }
    if (primitive.indices != none) count_unstored(primitive.indices, corners.size());
    return {PrimitiveMode::triangles, std::move(corners)};
}

bool Accessors::can_decode(Index accessor) const {
    const Index view = document_.accessors[accessor].elements.view;
    return view == none || !buffers_.lacks_filter(view);
}

}  // namespace sightline::tools::gltf
