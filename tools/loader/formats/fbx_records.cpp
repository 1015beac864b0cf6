#include "loader/formats/fbx_records.hpp"

#include <zlib.h>

#include <algorithm>
#include <string>

#include "loader/formats/byte_reader.hpp"
#include "loader/formats/text_reader.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::formats::fbx {
namespace {

constexpr std::string_view binary_magic = "Kaydara FBX Binary";

void check_depth(int depth) {
    constexpr int deepest = 64;
    if (depth > deepest) refuse("the file is damaged: its records nest over {} deep", deepest);
}

/// Splits text into names with their colon, braces, quoted strings and other words.
class Tokens {
public:
    explicit Tokens(std::string_view text) : unread_(text) { advance(); }

    /// Empty at the end.
    [[nodiscard]] std::string_view current() const { return current_; }

    [[nodiscard]] bool at_name() const { return current_.ends_with(':'); }
    [[nodiscard]] bool at_value() const {
        return !current_.empty() && !at_name() && current_ != "{" && current_ != "}";
    }

    void advance() {
        skip_separators();
        std::size_t size = std::min<std::size_t>(1, unread_.size());
        if (unread_.starts_with('"')) {
            size = unread_.find('"', 1) + 1;
            if (size == 0) refuse("the file is truncated or damaged: a string does not end");
        } else if (size > 0 && !ends_word(unread_[0])) {
            while (size < unread_.size() && !ends_word(unread_[size])) ++size;
            const std::size_t next = unread_.find_first_not_of(" \t", size);
            if (next != std::string_view::npos && unread_[next] == ':') size = next + 1;
        }
        current_ = unread_.substr(0, size);
        unread_.remove_prefix(size);
    }

private:
    static bool ends_word(char c) {
        return is_space(c) || c == ',' || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
    }

    void skip_separators() {
        bool in_comment = false;
        for (; !unread_.empty(); unread_.remove_prefix(1)) {
            const char c = unread_.front();
            in_comment = c == ';' || (in_comment && c != '\n' && c != '\r');
            if (!in_comment && !is_space(c) && c != ',') return;
        }
    }

    std::string_view unread_;
    std::string_view current_;
};

void read_text_children(Tokens& tokens, Record& parent, int depth) {
    check_depth(depth);
    while (tokens.at_name()) {
        const std::string_view name = tokens.current();
        Record& record = parent.children.emplace_back();
        record.name = trimmed(name.substr(0, name.size() - 1));
        for (tokens.advance(); tokens.at_value();) tokens.advance();
        record.encoded = {name.data() + name.size(), tokens.current().data()};
        if (tokens.current() == "{") {
            tokens.advance();
            read_text_children(tokens, record, depth + 1);
            tokens.advance();
        }
    }
    if (tokens.current() == (depth == 0 ? "" : "}")) return;
    if (tokens.current().empty())
        refuse("the file is truncated inside {}", quoted_word(parent.name));
    refuse("the file is truncated, damaged or not FBX: {} stands where a record should start",
           quoted_word(tokens.current()));
}

Value text_value(std::string_view word) {
    if (word.starts_with('"')) return word.substr(1, word.size() - 2);
    if (const auto integer = to_integer(word)) return *integer;
    if (const auto number = to_number(word)) return *number;
    return word;
}

struct BinaryLayout {
    const char* file_start;
    std::endian order;
    bool has_wide_sizes;
};

/// A record of zeros ends the list.
void read_binary_children(ByteReader bytes, const BinaryLayout& layout, Record& parent, int depth) {
    check_depth(depth);
    const auto read_size = [&]() -> std::uint64_t {
        return layout.has_wide_sizes ? bytes.read<std::uint64_t>() : bytes.read<std::uint32_t>();
    };
    while (!bytes.unread().empty()) {
        const std::uint64_t end = read_size();
        if (end == 0) return;
        read_size();  // The count of values, which their size makes needless.
        const std::uint64_t values_size = read_size();
        Record& record = parent.children.emplace_back();
        record.name = bytes.take(bytes.read<std::uint8_t>());
        record.encoded = bytes.take(values_size);
        const auto here = static_cast<std::uint64_t>(bytes.unread().data() - layout.file_start);
        if (end < here)
            refuse("the file is damaged: {} ends before it starts", quoted_word(record.name));
        read_binary_children(ByteReader(bytes.take(end - here), layout.order), layout, record,
                             depth + 1);
    }
}

/// An array's type is the lower case of its elements'.
constexpr bool is_array(char type) {
    return type >= 'a' && type <= 'z';
}

Value read_binary_value(ByteReader& bytes, char type) {
    switch (type) {
        case 'B':
        case 'C':
        case 'Z':
            return std::int64_t{bytes.read<std::uint8_t>()};
        case 'Y':
            return std::int64_t{bytes.read<std::int16_t>()};
        case 'I':
            return std::int64_t{bytes.read<std::int32_t>()};
        case 'L':
            return bytes.read<std::int64_t>();
        case 'F':
            return double{bytes.read<float>()};
        case 'D':
            return bytes.read<double>();
        case 'R':
        case 'S':
            return bytes.take(bytes.read<std::uint32_t>());
        default:
            refuse("the file is damaged: {} is not a type of FBX", quoted_word({&type, 1}));
    }
}

struct Array {
    std::uint64_t count;
    bool is_deflated;
    std::string_view stored;
};

Array read_array(ByteReader& bytes) {
    return {bytes.read<std::uint32_t>(), bytes.read<std::uint32_t>() != 0,
            bytes.take(bytes.read<std::uint32_t>())};
}

std::string inflated(std::string_view stored, std::uint64_t size) {
    std::string bytes(static_cast<std::size_t>(size), '\0');
    auto written = static_cast<uLongf>(size);
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &written,
                                  reinterpret_cast<const Bytef*>(stored.data()),
                                  static_cast<uLong>(stored.size()));
    if (status != Z_OK || written != size) {
        refuse("the file is damaged: a compressed array does not unpack");
    }
    return bytes;
}

double number_in(const Record& record, const Value& value) {
    const std::optional<double> number = as_number(value);
    if (!number) {
        refuse("{} in {} is not a number", quoted_word(std::get<std::string_view>(value)),
               quoted_word(record.name));
    }
    return *number;
}

/// From version 7 an array is written as `*COUNT { a: VALUES }`.
std::vector<double> text_numbers(const Record& record) {
    const std::string_view head = Tokens(record.encoded).current();
    const bool is_counted = head.starts_with('*');
    std::vector<double> numbers;
    for (Tokens tokens((is_counted ? record["a"] : record).encoded); tokens.at_value();
         tokens.advance()) {
        numbers.push_back(number_in(record, text_value(tokens.current())));
    }
    if (is_counted && to_integer(head.substr(1)) != std::ssize(numbers)) {
        refuse("the file is damaged: {} counts {} values and holds {}", quoted_word(record.name),
               quoted_word(head), numbers.size());
    }
    return numbers;
}

}  // namespace

const Record& Record::operator[](std::string_view child_name) const {
    static const Record none;
    const auto child = std::ranges::find(children, child_name, &Record::name);
    return child == children.end() ? none : *child;
}

// Deflate can expand a thousandfold. Real meshes, taken together, stay far below this bound.
Records::Records(std::string_view bytes)
    : inflatable_bytes_(64 * std::uint64_t{bytes.size()} + (16U << 20)) {
    if (!bytes.starts_with(binary_magic)) {
        Tokens tokens(as_text(bytes));
        read_text_children(tokens, root_, 0);
        return;
    }
    constexpr std::size_t magic_size = 23;
    const bool is_big_endian = ByteReader(bytes).take(magic_size).back() != 0;
    const std::endian order = is_big_endian ? std::endian::big : std::endian::little;
    byte_order_ = order;
    ByteReader reader(bytes.substr(magic_size), order);
    const auto version = reader.read<std::uint32_t>();
    if (version < 6000) refuse("FBX version {} is too old: save it as FBX 6 or later", version);
    read_binary_children(reader, {bytes.data(), order, version >= 7500}, root_, 0);
}

std::vector<Value> Records::values(const Record& record) const {
    std::vector<Value> values;
    if (!byte_order_) {
        for (Tokens tokens(record.encoded); tokens.at_value(); tokens.advance()) {
            values.push_back(text_value(tokens.current()));
        }
        return values;
    }
    for (ByteReader bytes(record.encoded, *byte_order_); !bytes.unread().empty();) {
        const char type = bytes.read<char>();
        if (is_array(type)) {
            read_array(bytes);
        } else {
            values.push_back(read_binary_value(bytes, type));
        }
    }
    return values;
}

std::string_view Records::text(const Record& record) const {
    return text_at(values(record), 0);
}

std::vector<double> Records::numbers(const Record& record) {
    if (!byte_order_) return text_numbers(record);
    std::vector<double> numbers;
    for (ByteReader bytes(record.encoded, *byte_order_); !bytes.unread().empty();) {
        const char type = bytes.read<char>();
        if (!is_array(type)) {
            numbers.push_back(number_in(record, read_binary_value(bytes, type)));
            continue;
        }
        const Array array = read_array(bytes);
        const std::uint64_t size = array.count * (type == 'd' || type == 'l' ? 8 : 4);
        if (std::string_view("dlfi").find(type) == std::string_view::npos) {
            refuse("the file is damaged: {} is not an array of numbers", quoted_word(record.name));
        }
        std::string unpacked;
        if (array.is_deflated && size > 0) {
            if (size > inflatable_bytes_)
                refuse("the file is damaged: its arrays would expand over 64 times");
            inflatable_bytes_ -= size;
            unpacked = inflated(array.stored, size);
        }
        ByteReader elements(array.is_deflated ? unpacked : array.stored, *byte_order_);
        for (std::uint64_t i = 0; i < array.count; ++i) {
            numbers.push_back(number_in(
                record, read_binary_value(elements, static_cast<char>(type - 'a' + 'A'))));
        }
    }
    return numbers;
}

std::string_view text_at(const std::vector<Value>& values, std::size_t place) {
    const auto* text =
        place < values.size() ? std::get_if<std::string_view>(&values[place]) : nullptr;
    return text != nullptr ? *text : std::string_view();
}

std::optional<double> as_number(const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        return static_cast<double>(*integer);
    if (const auto* number = std::get_if<double>(&value)) return *number;
    return std::nullopt;
}

}  // namespace sightline::tools::formats::fbx
