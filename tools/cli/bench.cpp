#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "cli/advice.hpp"
#include "cli/console.hpp"
#include "cli/device_bench.hpp"
#include "cli/device_run.hpp"
#include "cli/report.hpp"
#include "loader/write_file.hpp"

namespace sightline::cli {
namespace {

using tools::Api;
using tools::Method;

/// Times the methods, one device after the other, and prints each row as it is ready.
class Bench {
public:
    explicit Bench(Workload& workload) : workload_(workload), options_(workload.options()) {}

    ExitStatus run() {
        if (options_.draw_ns) result_.added_draw_ms = *options_.draw_ns / 1e6;
        if (options_.chosen_method) {
            run_methods(*open_device(options_.method(), device_options(options_)),
                        {options_.method()});
        } else {
            run_on_api(Api::vulkan, {Method::vulkan});
            run_on_api(Api::opengl, {Method::opengl, Method::queries});
        }
        if (result_.rows.empty()) std::rethrow_exception(obstacle_);
        if (!options_.json) print_advice();
        if (options_.report) {
            tools::write_file(*options_.report, write_report(result_, workload_));
            print_note("Saved the report to " + options_.report->string());
        }
        return status_;
    }

private:
    void print_advice() const {
        for (const Advice& advice : advise(result_)) {
            print_result(fmt::format("\nFor {}, this scene and path suit {}.",
                                     describe(advice.host), advice.choice));
            for (const std::string& reason : advice.reasons) print_result("  " + reason);
        }
    }

    void skip(Method method, const std::string& reason) {
        print_note(fmt::format("Skipped {}: {}", name_of(method), reason));
        result_.skipped.push_back({method, reason});
    }

    /// Runs `work`. If the device cannot, skips the methods, unless they were asked for by name.
    void attempt(std::span<const Method> methods, const std::function<void()>& work) {
        const auto give_up = [&](const std::exception& error) {
            if (options_.chosen_method) throw;
            for (const Method method : methods) skip(method, error.what());
        };
        try {
            work();
        } catch (const tools::NoDeviceError& error) {
            give_up(error);
            if (!obstacle_) obstacle_ = std::current_exception();
        } catch (const tools::LibraryError& error) {
            if (error.code() != ErrorCode::unsupported && error.code() != ErrorCode::limit) throw;
            give_up(error);
            obstacle_ = std::current_exception();
        }
    }

    void run_on_api(Api api, std::vector<Method> methods) {
        attempt(std::vector(methods), [&] {
            const std::unique_ptr<tools::Device> device =
                open_device(api, device_options(options_));
            // The methods without an API of their own are drawn on the first device.
            if (result_.rows.empty()) methods.insert(methods.end(), {Method::cpu, Method::none});
            run_methods(*device, methods);
        });
    }

    void run_methods(tools::Device& device, const std::vector<Method>& methods) {
        const ExitStatus status = run_on_device(options_, device, [&](const tools::Device&) {
            DeviceBench bench(workload_, device);
            if (visible_.empty()) look_at_scene(bench);
            Row ideal = bench.time_ideal(first_or("ideal", name_of(device.api())), visible_);
            result_.devices.push_back({device.api(), device.name(), device.is_software()});
            ideal_ = result_.rows.size();
            add_row(std::move(ideal));
            const std::size_t earlier_contests = result_.contests.size();
            for (const Method method : methods) {
                attempt({&method, 1}, [&] { run_method(bench, method); });
            }
            if (result_.contests.size() > earlier_contests) run_one_draw_each(bench, device.api());
            return ExitStatus::done;
        });
        status_ = std::max(status_, status);
    }

    /// The CPU culler can be drawn on any device.
    void look_at_scene(DeviceBench& bench) {
        if (options_.report) result_.picture_png = bench.draw_picture_png(Method::cpu);
        visible_ = bench.find_visible(Method::cpu);
        result_.frames_seen.resize(workload_.stage().model().instances.size());
        for (const std::vector<std::uint32_t>& ids : visible_) {
            for (const std::uint32_t id : ids) ++result_.frames_seen[id];
        }
    }

    void run_method(DeviceBench& bench, Method method) {
        if (method == Method::frustum || method == Method::none) {
            if (method == Method::none && options_.chosen_method) {
                add_row(bench.time_method(Method::frustum));
            }
            add_row(bench.time_method(method));
            return;
        }
        const std::size_t first = result_.rows.size();
        Contest contest{.method = method, .row = first, .ideal = ideal_};
        std::vector<Row> rows{bench.time_method(method)};
        const auto add_drawing = [&](Drawing drawing) {
            rows.push_back(bench.time_method(method, drawing));
            return first + rows.size() - 1;
        };
        // The CPU culler's one list is exact already, and reprojection has no second phase.
        const bool has_two_phases = culls_in_shaders(method) && !options_.reproject;
        if (has_two_phases) contest.sorted = add_drawing(Drawing::sorted);
        if (has_two_phases || method == Method::queries)
            contest.exact = add_drawing(Drawing::exact);
        Row baseline = bench.time_baseline(first_or("frustum", name_of(method)), method);
        contest.baseline = first + rows.size();
        if (options_.report) contest.verification = bench.verify(method);
        if (contest.verification && contest.verification->differing_pixels > 0) {
            print_note(fmt::format("{}: {}", name_of(method), contest.verification->first_loss));
            if (!options_.is_lossy()) status_ = ExitStatus::check_failed;
        }
        result_.contests.push_back(contest);
        for (Row& row : rows) add_row(std::move(row), &baseline);
        add_row(std::move(baseline));
        // What the host would do without the method.
        if (options_.chosen_method && options_.buckets > 1 && method != Method::cpu) {
            add_row(bench.time_baseline("frustum-cpu", Method::cpu));
        }
    }

    /// Follows the contests of a device. The methods that cull in shaders leave no list on the host
    /// to draw from, so they get only the baseline.
    void run_one_draw_each(DeviceBench& bench, Api api) {
        const double in_frustum =
            result_.rows[result_.contests.back().baseline].mean(&Sample::instances);
        const auto time = [&](Method method) {
            const std::string name = fmt::format("{}-each", name_of(method));
            return bench.time_one_draw_each(first_or(name, name_of(api)), method, in_frustum);
        };
        Row baseline = time(Method::frustum);
        std::vector<Contest> contests;
        for (const Contest& merged : result_.contests) {
            if (merged.host != Host::merged_draws || culls_in_shaders(merged.method) ||
                api_of(merged.method).value_or(api) != api) {
                continue;
            }
            contests.push_back({.method = merged.method,
                                .row = result_.rows.size(),
                                .ideal = ideal_,
                                .verification = merged.verification,
                                .host = Host::one_draw_each});
            add_row(time(merged.method), &baseline);
        }
        for (Contest& contest : contests) {
            contest.baseline = result_.rows.size();
            result_.contests.push_back(std::move(contest));
        }
        result_.one_draw_baselines[api] = result_.rows.size();
        add_row(std::move(baseline));
    }

    /// The plain name for the first row of its kind, and a qualified one for the others.
    [[nodiscard]] std::string first_or(const std::string& name, std::string_view qualifier) const {
        const bool taken = std::ranges::find(result_.rows, name, &Row::name) != result_.rows.end();
        return taken ? fmt::format("{}-{}", name, qualifier) : name;
    }

    void add_row(Row added, const Row* baseline = nullptr) {
        if (result_.rows.empty() && !options_.json) {
            print_result(
                "Method              API      Frame ms  Speed-up  x ideal   Cull ms   Host ms"
                "   Instances      Triangles");
        }
        const Row& row = result_.rows.emplace_back(std::move(added));
        const double frame_ms = row.mean(&Sample::frame_ms);
        const double times_ideal = speed_up(result_.rows[ideal_], row);
        const double gain = baseline ? speed_up(row, *baseline) : 0;
        if (!options_.json) {
            print_result(fmt::format(
                "{:19} {:6} {:10.3f} {:>9} {:8.2f} {:9.3f} {:9.3f} {:>11} {:>14}", row.name,
                name_of(row.api), frame_ms, baseline ? fmt::format("{:.2f}", gain) : "",
                times_ideal, row.mean(&Sample::cull_ms), row.mean(&Sample::host_ms),
                grouped(std::llround(row.mean(&Sample::instances))),
                grouped(std::llround(row.mean(&Sample::triangles)))));
            return;
        }
        print_result(fmt::format(
            R"({{"method":"{}","api":"{}","frames":{},"frame_ms":{:.6f},"cull_ms":{:.6f},)"
            R"("cull_gpu_ms":{:.6f},"instances":{:.1f},"triangles":{:.1f},"times_ideal":{:.4f},)"
            R"("gpu_ms":{:.6f},"host_ms":{:.6f},"device_bytes":{}{}}})",
            row.name, name_of(row.api), row.samples.size(), frame_ms, row.mean(&Sample::cull_ms),
            row.mean(&Sample::cull_gpu_ms), row.mean(&Sample::instances),
            row.mean(&Sample::triangles), times_ideal, row.mean(&Sample::gpu_ms),
            row.mean(&Sample::host_ms), row.culler_bytes,
            baseline ? fmt::format(R"(,"baseline":"{}","speed_up":{:.4f})", baseline->name, gain)
                     : ""));
    }

    Workload& workload_;
    const Options& options_;
    VisibleSets visible_;
    BenchResult result_;
    std::size_t ideal_ = 0;        ///< The row of the current device.
    std::exception_ptr obstacle_;  ///< Why a method was skipped: a limit says more than no device.
    ExitStatus status_ = ExitStatus::done;
};

}  // namespace

ExitStatus run_bench(const Options& options) {
    Workload workload(options);
    return Bench(workload).run();
}

}  // namespace sightline::cli
