#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "loader/formats/model_builder.hpp"
#include "loader/formats/mtl.hpp"
#include "loader/formats/readers.hpp"
#include "loader/formats/text_reader.hpp"
#include "loader/primitives.hpp"
#include "loader/read_file.hpp"
#include "loader/refuse.hpp"
#include "loader/space.hpp"

namespace sightline::tools::formats {
namespace {

/// Those of the specification and of common extensions that add no geometry.
constexpr std::array<std::string_view, 32> passive_keywords{
    "vt",     "vn",     "s",     "vp",    "vc",         "vw",        "t",        "mg",
    "cstype", "deg",    "bmat",  "step",  "curv2",      "parm",      "trim",     "hole",
    "scrv",   "sp",     "end",   "con",   "bevel",      "c_interp",  "d_interp", "lod",
    "maplib", "usemap", "ctech", "stech", "shadow_obj", "trace_obj", "csh",      "e"};

/// Statements in a row that share an object, a group and a material.
struct Run {
    std::string_view object;
    std::string_view group;
    std::string_view material;
    Primitives primitives;
};

/// People write "v 1.5, 2, 3;".
std::string_view without_separator(std::string_view word) {
    return word.substr(0, word.find_last_not_of(",;") + 1);
}

/// Columns of a fixed width part a corner after its slashes, as in "f  1//  7  2//  7  3//  7".
/// Leaves each corner's first word, but only if all then have one form: writers also leave out an
/// index, as in "f 1// 2// 3//" and "f 1/ 2/2 3/3 4/4".
void drop_detached_indices(std::vector<std::string_view>& words) {
    const auto is_open = [](std::string_view word) { return word.ends_with('/'); };
    if (std::ranges::none_of(words, is_open) || is_open(words.back())) return;
    std::vector<std::string_view> firsts;
    std::vector<std::ptrdiff_t> slashes;
    bool is_detached = false;
    for (const std::string_view word : words) {
        if (!std::exchange(is_detached, is_open(word))) {
            firsts.push_back(word);
            slashes.push_back(0);
        }
        slashes.back() += std::ranges::count(word, '/');
    }
    const auto [fewest, most] = std::ranges::minmax(slashes);
    if (firsts.size() >= 3 && fewest == most && most <= 2) words = std::move(firsts);
}

class ObjReader {
public:
    explicit ObjReader(std::string_view text) : text_(text) {}

    void read(const Progress& progress) {
        while (text_.next_line()) {
            if (text_.line_number() % 65536 == 0) progress(text_.share_read());
            // Files that were joined keep their marks.
            const std::string_view keyword = without_byte_order_mark(text_.word());
            if (!keyword.empty() && !keyword.starts_with('#')) read_statement(keyword);
        }
        if (greatest_index_ > positions_.size()) {
            refuse("line {}: vertex {} is out of range: there are {}", line_of_greatest_,
                   greatest_index_, positions_.size());
        }
    }

    Model build(const std::filesystem::path& file, const Affine& world, const Progress& progress) {
        const MaterialNames materials = read_material_libraries(file, libraries_, builder_);
        if (unknown_lines_ > 0) {
            builder_.note(
                fmt::format("Left out {} of the file's lines, which are not OBJ. The first is {}.",
                            unknown_lines_, first_unknown_));
        }
        if (runs_.empty() && !has_free_form_ && !positions_.empty()) {
            builder_.note("The file has no faces, so its vertices are shown as points.");
            primitives().points = ascending_indices(positions_.size());
        }
        std::string_view last_name;
        std::uint32_t name = 0;
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            const Run& run = runs_[i];
            const std::string_view run_name = run.group.empty() ? run.object : run.group;
            if (run_name.data() != last_name.data()) name = builder_.add_name(last_name = run_name);
            builder_.place(builder_.add_mesh(positions_, run.primitives), world,
                           material_named(materials, run.material), name);
            runs_[i].primitives = {};
            progress(static_cast<double>(i) / static_cast<double>(runs_.size()));
        }
        return builder_.finish();
    }

private:
    void read_statement(std::string_view keyword) {
        const auto is = [&](std::string_view known) { return equal_in_any_case(keyword, known); };
        if (is("v")) {
            for (double& value : positions_.emplace_back()) value = text_.number(argument());
            // A weight or a colour may follow, but not the next statement.
            for (std::string_view word; !(word = argument()).empty();) text_.number(word);
        } else if (is("f") || is("fo")) {
            read_corners();
            if (corners_.size() < 3 && text_.line_is_unfinished()) {
                text_.refuse_line("the file is truncated inside a face");
            }
            primitives().add_polygon(corners_);
        } else if (is("l")) {
            read_corners();
            primitives().add_line_strip(corners_);
        } else if (is("p")) {
            read_corners();
            Indices& points = primitives().points;
            points.insert(points.end(), corners_.begin(), corners_.end());
        } else if (is("o")) {
            starts_run_ = true;
            state_.object = name();
            state_.group = {};
        } else if (is("g")) {
            change(state_.group, name());
        } else if (is("usemtl")) {
            change(state_.material, name());
        } else if (is("mtllib")) {
            libraries_.push_back(name());
        } else if (is("curv") || is("surf")) {
            has_free_form_ = true;
            builder_.leave_out("free-form curves and surfaces: export them as polygons");
        } else if (std::ranges::none_of(passive_keywords, is)) {
            skip_unknown(keyword);
        }
        if (text_.rest_of_line().ends_with('\\')) {
            while (!argument().empty()) continue;
        }
    }

    /// Empty at the end of the statement. A backslash continues it on the next line.
    std::string_view argument() {
        for (;;) {
            std::string_view word = text_.word();
            if (const std::size_t comment = word.find('#');
                comment != std::string_view::npos && !word.substr(0, comment).ends_with("1.")) {
                text_.skip_rest_of_line();
                return without_separator(word.substr(0, comment));
            }
            if (word.empty()) return word;
            if (word.ends_with('\\') && text_.rest_of_line().empty()) {
                continue_on_next_line();
                word.remove_suffix(1);
            }
            word = without_separator(word);
            if (!word.empty()) return word;
        }
    }

    void continue_on_next_line() {
        if (!text_.next_line()) text_.refuse_line("the file is truncated after a backslash");
    }

    /// Names may hold spaces and #. Of one that is continued, the first line is enough.
    std::string_view name() {
        std::string_view first;
        for (;;) {
            std::string_view line = text_.skip_rest_of_line();
            // A backslash that touches a name is likelier to be a folder's.
            const bool goes_on = line == "\\" || line.ends_with(" \\");
            if (goes_on) line = trimmed(line.substr(0, line.size() - 1));
            if (first.empty()) first = line;
            if (!goes_on) return first;
            continue_on_next_line();
        }
    }

    void change(std::string_view& setting, std::string_view value) {
        if (setting == value) return;
        setting = value;
        starts_run_ = true;
    }

    Primitives& primitives() {
        if (std::exchange(starts_run_, false)) {
            check_instance_count(runs_.size() + 1);
            runs_.push_back(state_);
        }
        return runs_.back().primitives;
    }

    /// Indices count from 1, or back from the latest vertex. They may name one that is to come.
    void read_corners() {
        words_.clear();
        for (std::string_view word; !(word = argument()).empty();) words_.push_back(word);
        drop_detached_indices(words_);
        corners_.clear();
        for (const std::string_view word : words_) {
            const std::optional<std::int64_t> written = to_integer(word.substr(0, word.find('/')));
            if (!written) text_.refuse_line(quoted_word(word) + " is not the index of a vertex");
            const std::int64_t index =
                *written < 0 ? *written + std::ssize(positions_) + 1 : *written;
            if (index < 1 || index > std::numeric_limits<std::uint32_t>::max()) {
                text_.refuse_line(
                    fmt::format("vertex {} is out of range: they count from 1 to {} here", *written,
                                positions_.size()));
            }
            if (static_cast<std::uint64_t>(index) > greatest_index_) {
                greatest_index_ = static_cast<std::uint64_t>(index);
                line_of_greatest_ = text_.line_number();
            }
            corners_.push_back(static_cast<std::uint32_t>(index - 1));
        }
    }

    /// A vertex that went unseen would shift every index after it.
    void skip_unknown(std::string_view keyword) {
        if (keyword.find('\0') != std::string_view::npos) {
            text_.refuse_line("the file is damaged or not text: it holds a byte of 0");
        }
        const auto is_letter = [](char c) { return c > 0 && std::isalpha(c) != 0; };
        std::string letters(keyword);
        std::erase_if(letters, std::not_fn(is_letter));
        if (equal_in_any_case(letters, "v") || equal_in_any_case(letters, "f")) {
            text_.refuse_line(
                quoted_word(keyword) +
                " is not a statement: part v and f from their values with plain spaces");
        }
        if (unknown_lines_++ == 0) {
            first_unknown_ = fmt::format("line {}, {}", text_.line_number(), quoted_word(keyword));
        }
    }

    TextReader text_;
    ModelBuilder builder_;
    std::vector<DVec3> positions_;
    std::vector<Run> runs_;
    std::vector<std::string_view> libraries_;
    Run state_;
    std::vector<std::string_view> words_;
    Indices corners_;
    bool starts_run_ = true;
    bool has_free_form_ = false;
    std::uint64_t greatest_index_ = 0;
    std::size_t line_of_greatest_ = 0;
    std::size_t unknown_lines_ = 0;
    std::string first_unknown_;
};

}  // namespace

Model read_obj(const std::filesystem::path& file, const SpaceOverrides& overrides,
               const Progress& progress) {
    const std::string bytes = read_file(file);
    ObjReader reader(as_text(bytes));
    reader.read(part_of(progress, 0, 0.7));
    return reader.build(file, to_world({}, overrides), part_of(progress, 0.7, 1));
}

}  // namespace sightline::tools::formats
