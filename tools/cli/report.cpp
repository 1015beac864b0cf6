#include "cli/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/advice.hpp"
#include "cli/chart.hpp"
#include "cli/report_style.hpp"
#include "cli/text.hpp"
#include "loader/measure.hpp"

// Each function returns HTML. Text that we did not write enters it through `html_text` alone.

namespace sightline::cli {
namespace {

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view group = bytes.substr(first, 3);
        std::uint32_t bits = 0;
        for (std::size_t at = 0; at < group.size(); ++at) {
            bits |= std::uint32_t{static_cast<unsigned char>(group[at])} << (16 - 8 * at);
        }
        for (std::size_t at = 0; at < 4; ++at) {
            text += at <= group.size() ? digits[bits >> (18 - 6 * at) & 63] : '=';
        }
    }
    return text;
}

std::string memory(std::uint64_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    return kibibytes < 1024 ? fmt::format("{:.0f} KiB", kibibytes)
                            : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

const char* title_of(tools::Api api) {
    return api == tools::Api::vulkan ? "Vulkan" : "OpenGL";
}

std::string section(std::string_view title, std::string_view note, const std::string& cards) {
    return fmt::format("<h2>{}</h2>\n<p class=\"note\">{}</p>\n{}", title, note, cards);
}

std::string card(const std::string& content) {
    return "<div class=\"card\">" + content + "</div>\n";
}

std::string advice_card(const BenchResult& result) {
    std::string html;
    for (const Advice& advice : advise(result)) {
        html += fmt::format(
            R"(<p class="note">The method that suits {}</p><p class="choice">{}</p><p>)",
            describe(advice.host), html_text(advice.choice));
        for (const std::string& reason : advice.reasons) html += html_text(reason) + ' ';
        html += "</p>";
    }
    return card(html.empty()
                    ? "<p>No method that culls by occlusion was run, so none is advised.</p>"
                    : html);
}

std::string methods_table(const BenchResult& result) {
    double slowest = 0;
    for (const Row& row : result.rows) slowest = std::max(slowest, row.mean(&Sample::frame_ms));
    std::string html =
        "<table><tr><th>Method<th>API<th>Frame time, ms<th><th>Speed-up<th>Culling, ms<th>Instances"
        "<th>Triangles<th>Device memory\n";
    for (std::size_t index = 0; index < result.rows.size(); ++index) {
        const Row& row = result.rows[index];
        const auto contest = std::ranges::find_if(result.contests, [&](const Contest& each) {
            return each.row == index || each.exact == index || each.sorted == index;
        });
        const bool is_chief = contest != result.contests.end();
        const double frame_ms = row.mean(&Sample::frame_ms);
        html += fmt::format(
            R"(<tr class="{}"><td>{}<td>{}<td>{:.3f}<td class="bar"><div style="width:{:.1f}%"></div>)"
            "<td>{}<td>{:.3f}<td>{}<td>{}<td>{}\n",
            is_chief ? "chief" : "lesser", html_text(row.name), title_of(row.api), frame_ms,
            slowest > 0 ? 100 * frame_ms / slowest : 0,
            is_chief ? fmt::format("{:.2f}&times;", speed_up(row, result.rows[contest->baseline]))
                     : "",
            row.mean(&Sample::cull_ms), grouped(std::llround(row.mean(&Sample::instances))),
            grouped(std::llround(row.mean(&Sample::triangles))),
            row.culler_bytes > 0 ? memory(row.culler_bytes) : "");
    }
    html += "</table>";
    for (const auto& [method, reason] : result.skipped) {
        html += fmt::format("<p>Skipped {}: {}</p>", name_of(method), html_text(reason));
    }
    return card(html);
}

std::string verification_list(const BenchResult& result) {
    std::string html;
    for (const Contest& contest : result.contests) {
        if (!contest.verification || contest.host != Host::merged_draws) continue;
        const auto& [frames, pixels, first_loss] = *contest.verification;
        html += fmt::format(R"(<dt>{}<dd><span class="{}">{} differing pixels</span> in {} {}. {})",
                            name_of(contest.method), pixels == 0 ? "good" : "bad", grouped(pixels),
                            frames, frames == 1 ? "frame" : "frames", html_text(first_loss));
    }
    return card(html.empty() ? "No method that culls by occlusion was run."
                             : "<dl>" + html + "</dl>");
}

/// The curves of one card: the last is its subject, and is drawn on top.
using Curves = std::vector<Curve>;

std::vector<Curves> choose_curves(const BenchResult& result) {
    const std::vector<Row>& rows = result.rows;
    std::vector<Curves> cards;
    cards.reserve(rows.size());
    for (const Contest& contest : result.contests) {
        cards.push_back({{&rows[contest.ideal], "ideal"},
                         {&rows[contest.baseline], "baseline"},
                         {&rows[contest.row], "method"}});
    }
    for (std::size_t index = 1; result.contests.empty() && index < rows.size(); ++index) {
        cards.push_back({{rows.data(), "ideal"}, {&rows[index], "method"}});
    }
    return cards;
}

/// Over all cards, so that they share their scales. A few slow frames may leave the chart.
double scale_for(const std::vector<Curves>& cards, Figure figure) {
    double greatest = 0;
    for (const Curves& curves : cards) {
        for (const Curve& curve : curves) {
            std::vector<Sample> samples = curve.row->samples;
            const auto outliers = figure == &Sample::frame_ms ? std::ssize(samples) / 50 : 0;
            const auto highest = samples.end() - 1 - outliers;
            std::ranges::nth_element(samples, highest, {}, figure);
            greatest = std::max(greatest, (*highest).*figure);
        }
    }
    return greatest;
}

std::string path_cards(const BenchResult& result) {
    constexpr std::array<std::pair<std::string_view, Figure>, 3> figures{
        {{"Frame time, ms", &Sample::frame_ms},
         {"Instances drawn", &Sample::instances},
         {"Triangles drawn", &Sample::triangles}}};
    const std::vector<Curves> cards = choose_curves(result);
    std::string all;
    for (const Curves& curves : cards) {
        std::string html =
            R"(<div class="heading"><h3>)" + html_text(curves.back().row->name) + "</h3>";
        for (auto curve = curves.rbegin(); curve != curves.rend(); ++curve) {
            html += fmt::format(R"(<span class="key {}">{}</span>)", curve->style,
                                html_text(curve->row->name));
        }
        html += R"(</div><div class="charts">)";
        for (const auto& [title, figure] : figures) {
            html += draw_chart(title, curves, figure, scale_for(cards, figure));
        }
        all += card(html + "</div>");
    }
    return all;
}

std::string heaviest_table(const BenchResult& result, const tools::Model& model) {
    constexpr std::size_t most_rows = 10;
    const auto triangles_of = [&](std::uint32_t id) -> std::uint64_t {
        const tools::Geometry& geometry = model.geometries[model.instances[id].geometry];
        return geometry.topology == tools::Topology::triangles ? geometry.indices.size() / 3 : 0;
    };
    std::vector<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < result.frames_seen.size(); ++id) {
        if (result.frames_seen[id] > 0) ids.push_back(id);
    }
    const auto end = ids.begin() + static_cast<std::ptrdiff_t>(std::min(ids.size(), most_rows));
    std::ranges::partial_sort(ids, end, std::greater(), [&](std::uint32_t id) {
        return std::pair(triangles_of(id) * result.frames_seen[id], ~id);
    });
    ids.erase(end, ids.end());

    std::string html = R"(<table class="names"><tr><th>Node<th>Id<th>Triangles<th>Frames seen)";
    for (const std::uint32_t id : ids) {
        const std::string& name = node_name(id, model);
        html += fmt::format("\n<tr><td>{}<td>{}<td>{}<td>{}",
                            name.empty() ? "<i>no name</i>" : html_text(shortened(name)), id,
                            grouped(triangles_of(id)), grouped(result.frames_seen[id]));
    }
    return card(ids.empty() ? "Nothing is visible on this path." : html + "</table>");
}

std::string describe_camera(const tools::Lens& lens) {
    return fmt::format("{} by {} pixels, {}, from {:.4g} to {:.4g}", lens.width, lens.height,
                       lens.ortho_height
                           ? fmt::format("orthographic, {:g} high", *lens.ortho_height)
                           : fmt::format("{:g} degrees", lens.fov_degrees),
                       lens.near_distance, lens.far_distance);
}

std::string describe_options(const Options& options) {
    std::string text = fmt::format("CPU threads: {}", options.threads);
    if (options.tiles != Options().tiles) {
        const auto [x, y, z] = options.tiles;
        text += fmt::format("; tiled {}x{}x{}", x, y, z);
    }
    if (!options.sections.empty()) text += fmt::format("; sections: {}", options.sections.size());
    if (!options.hidden_ids.empty()) text += fmt::format("; hidden: {}", options.hidden_ids.size());
    if (options.moving_share > 0) text += fmt::format("; moving: {:g}", options.moving_share);
    if (options.buckets > 1) text += fmt::format("; buckets: at most {}", options.buckets);
    if (options.draw_ns) text += fmt::format("; a draw costs {:g} ns", *options.draw_ns);
    text += fmt::format("; depth bits: {}; samples: {}", bits_of(options.depth_format),
                        options.samples);
    if (options.ties == tools::Ties::first_drawn) text += "; depth test: less";
    if (options.unstated) text += "; facts unstated";
    if (options.lights) text += "; lights";
    if (options.shadows) text += "; shadows";
    if (options.reproject) text += "; lossy reprojection";
    if (options.min_pixels > 0)
        text += fmt::format("; lossy below {:g} pixels", options.min_pixels);
    if (options.validate) text += "; validation, which slows the run";
    return text;
}

std::string run_list(const BenchResult& result, Workload& workload) {
    const Options& options = workload.options();
    std::string html;
    const auto add = [&](std::string_view term, const std::string& text) {
        html += fmt::format("<dt>{}<dd>{}\n", term, html_text(text));
    };
    add("Host memory", memory(workload.stage().scene().bytes()) +
                           " for the library's scene, with its triangles and hierarchy");
    add("Path", options.path ? options.path->filename().string() : "a generated tour");
    add("Camera", describe_camera(workload.lens()));
    add("Options", describe_options(options));
    for (const BenchDevice& device : result.devices) {
        add(title_of(device.api), device.name + (device.is_software ? ", in software" : ""));
    }
    return card("<dl>" + html + "</dl>");
}

}  // namespace

std::string write_report(const BenchResult& result, Workload& workload) {
    const Options& options = workload.options();
    const tools::Model& model = workload.stage().model();
    std::string page = fmt::format(
        R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0} - Sightline report</title>
<style>{1}</style></head><body>
<p class="note">Sightline report</p>
<h1>{0}</h1>
<p class="note">Instances: {2} &middot; Triangles: {3} &middot; Frames: {4}</p>
<div class="top"><img alt="The path's first frame" src="data:image/png;base64,{5}">
{6}</div>
)",
        html_text(options.scene ? options.scene->filename().string() : "The generated city"),
        report_style, grouped(model.instances.size()), grouped(tools::triangle_count(model)),
        grouped(workload.frame_count()), base64(result.picture_png), advice_card(result));
    page += section(
        "Times, draws and memory",
        "Means over the path. A speed-up is over the next frustum row, which is the same back "
        "end with occlusion off. A sorted row draws the early list from near to far. An exact row "
        "draws depth first, and then colour from one "
        "ordered list. A row with \"each\" in its name issues one draw for each instance. An ideal "
        "row draws only what is visible, and culls "
        "for free.",
        methods_table(result));
    page += section("Verification",
                    "Frames spread along the path, each compared with the unculled picture.",
                    verification_list(result));
    page +=
        section("Along the path", "By frame. All methods share their scales.", path_cards(result));
    page += section("What culling cannot save",
                    "The visible instances that cost most triangles over the path. Coarser levels "
                    "of detail would help these.",
                    heaviest_table(result, model));
    page += section("The run", "What the figures depend on.", run_list(result, workload));
    return page + "</body></html>\n";
}

}  // namespace sightline::cli
