#include "conformance/stand_ins.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/plan/program_list.hpp"
#include "gpu/plan/shaders/stand_in_layout.h"

namespace sightline::conformance {
namespace {

using namespace gpu;

constexpr std::size_t most_signals = 3;
constexpr std::size_t echo_words = 4 + limits::push_constant_bytes / 4;
constexpr std::array<std::uint32_t, 2> texel{3, 1};

std::uint32_t summed_count(const Words& words) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(words.size(), most_summed_words));
}

std::uint32_t sum_of(const Words& words) {
    std::uint32_t sum = 0;
    for (std::uint32_t i = 0; i < summed_count(words); ++i) sum += summand(words[i], i);
    return sum;
}

Words stamps(Session& session, std::size_t count) {
    Words words(count);
    for (std::uint32_t& word : words) word = session.next_stamp();
    return words;
}

/// Images in which no two texels are alike, so that a flip or another view's image shows.
struct MarkedDepths {
    explicit MarkedDepths(std::span<const ConformanceDepth> real)
        : images(real.begin(), real.end()) {
        float next = 0;
        for (ConformanceDepth& image : images) {
            std::vector<float>& own = texels.emplace_back(image.texels.size());
            for (float& depth : own) depth = next += 0x1p-18F;
            image.texels = own;
        }
    }

    std::vector<ConformanceDepth> images;
    std::deque<std::vector<float>> texels;
};

}  // namespace

std::vector<PlanProgram> stand_ins_for(std::span<const PlanProgram> programs) {
    std::vector<PlanProgram> stand_ins;
    for (const PlanProgram& real : programs) {
        const Shader shader =
            real.depth == SampledDepth::none ? Shader::stand_in : Shader::stand_in_with_depth;
        stand_ins.push_back(describe({.shader = shader, .width = real.workgroup_size[0]}));
        stand_ins.back().name = real.name;
    }
    return stand_ins;
}

// With fresh bytes, a transfer that is skipped shows even where the real one would change nothing.
void Rehearsal::replace_transfers(OwnPlan& plan) {
    for (const BufferId id : plan.retired) contents_.erase(id);
    for (std::size_t i = 0; i < plan.uploads.size(); ++i) {
        Upload& upload = plan.uploads[i];
        const Words& words = plan.bytes.emplace_back(stamps(session_, upload.bytes.size() / 4));
        upload.bytes = std::as_bytes(std::span(words));
        contents_[upload.buffer] = {upload.buffer, words, text("upload ", i, " of its plan")};
        unseen_.push_back(upload.buffer);
    }
    while (spares_.size() < stand_in_inputs) {
        const BufferId id = session_.add_buffer(plan, 1, BufferMemory::constants, true);
        spares_.push_back(
            {id, stamps(session_, 1), text("upload ", plan.uploads.size(), " of the first plan")});
        plan.upload(id, spares_.back().words);
    }

    // A clear needs something to remove, and a copy of what only passes wrote something to carry.
    std::map<BufferId, std::uint32_t> to_fill;
    for (const Step& step : plan.steps) {
        if (const auto* clear = std::get_if<steps::Clear>(&step)) {
            to_fill[clear->buffer] = session_.next_stamp();
        }
        const auto* copy = std::get_if<steps::Copy>(&step);
        if (copy == nullptr || std::ranges::count(plan.uploads, copy->source, &Upload::buffer) != 0)
            continue;
        const auto words = static_cast<std::size_t>(copy->bytes / 4);
        const std::uint32_t stamp = to_fill[copy->source] = session_.next_stamp();
        contents_[copy->source] = {copy->source, Words(words, stamp), "the buffer that it outgrew"};
    }
    if (!to_fill.empty()) session_.fill_first(plan, to_fill);
}

void Rehearsal::note(const steps::Copy& copy) {
    const auto first = static_cast<std::size_t>(copy.target_offset / 4);
    const auto count = static_cast<std::size_t>(copy.bytes / 4);
    const Input& source = contents_[copy.source];
    Input& target = contents_[copy.target];
    if (first > target.words.size()) return;
    const std::size_t known = std::min(count, source.words.size());
    target.words.resize(known < count ? first + known
                                      : std::max(target.words.size(), first + known));
    std::copy_n(source.words.begin(), known, target.words.begin() + std::ptrdiff_t(first));
    target.buffer = copy.target;
    target.origin = "a copy of " + source.origin;
    unseen_.push_back(copy.target);
}

// Each starts with another word, so that no two can be swapped unseen.
std::vector<Rehearsal::Input> Rehearsal::inputs_for(const steps::Dispatch& real,
                                                    std::span<const Input> signals) {
    std::vector<Input> inputs;
    const std::size_t signal_count = std::min(signals.size(), most_signals);
    for (const BufferId id :
         std::span(real.buffers).first(programs_[real.program].binding_count())) {
        const auto known = contents_.find(id);
        if (known == contents_.end() || known->second.words.empty()) continue;
        const auto starts_alike = [&](const Input& other) {
            return other.words[0] == known->second.words[0];
        };
        if (inputs.size() + signal_count < stand_in_inputs &&
            std::ranges::none_of(inputs, starts_alike) && std::erase(unseen_, id) != 0) {
            inputs.push_back(known->second);
        }
    }
    std::ranges::copy(signals.last(signal_count), std::back_inserter(inputs));
    while (inputs.size() < stand_in_inputs)
        inputs.push_back(spares_[next_spare_++ % spares_.size()]);
    return inputs;
}

Rehearsal::StandIn Rehearsal::replace(OwnPlan& plan, const steps::Dispatch& real,
                                      std::span<const Input> signals) {
    const std::uint32_t stamp = session_.next_stamp();
    const char* name = programs_[real.program].name;
    StandIn own{real,
                inputs_for(real, signals),
                {session_.add_buffer(plan, 1, BufferMemory::device), {stamp}, name, name}};
    std::array<BufferId, limits::bindings>& buffers = own.dispatch.buffers;
    buffers[bind_signal] = own.signal.buffer;
    buffers[bind_record] = session_.add_buffer(plan, record_words, BufferMemory::readback);
    buffers[bind_echo] = session_.add_buffer(plan, echo_words, BufferMemory::readback);
    own.record = &plan.read_back(buffers[bind_record], record_words);
    own.echo = &plan.read_back(buffers[bind_echo], echo_words);

    const auto [x, y, z] = real.workgroups;
    StandInConstants constants{.last_workgroup = {x - 1, y - 1, z - 1, stamp},
                               .rest = {0, 0, texel[0], texel[1]}};
    for (int i = 0; i < int{stand_in_inputs}; ++i) {
        const Input& input = own.inputs[i];
        buffers[i] = input.buffer;
        (i < 4 ? constants.firsts[i] : constants.rest.x) = input.words[0];
        (i < 4 ? constants.counts[i] : constants.rest.y) = summed_count(input.words);
    }
    for (uvec4* filler :
         {&constants.filler0, &constants.filler1, &constants.filler2, &constants.filler3}) {
        for (int i = 0; i < 4; ++i) (*filler)[i] = session_.next_stamp();
    }
    set_constants(own.dispatch, std::as_bytes(std::span(&constants, 1)));
    return own;
}

void Rehearsal::check_inputs(const StandIn& stand_in) const {
    const char* name = programs_[stand_in.dispatch.program].name;
    const Words& record = *stand_in.record;
    const auto input_with = [&](std::uint32_t first) {
        return std::ranges::find(stand_in.inputs, first,
                                 [](const Input& own) { return own.words[0]; }) -
               stand_in.inputs.begin();
    };
    const auto wrong_buffer = [&](std::ptrdiff_t binding, std::ptrdiff_t other) {
        return Fault{name,
                     text("binding ", binding, " of ", name, " got the buffer of binding ", other)};
    };
    for (std::ptrdiff_t i = 0; i < stand_in_inputs; ++i) {
        const Input& input = stand_in.inputs[i];
        const std::uint32_t first = record[record_firsts + i];
        if (first == input.words[0] && record[record_sums + i] == sum_of(input.words)) continue;
        // A buffer that nothing has written often holds zeros, so those prove nothing.
        const std::ptrdiff_t other = first != 0 ? input_with(first) : i;
        if (other != i && other != stand_in_inputs) throw wrong_buffer(i, other);
        if (first != input.words[0] && record[record_old_signal] == input.words[0] &&
            input.words[0] != 0) {
            throw wrong_buffer(bind_signal, i);
        }
        if (input.writer != nullptr) continue;
        throw Fault{name, text("binding ", i, " of ", name, " lacks the bytes of ", input.origin,
                               ", for the buffer \"", session_.buffer(input.buffer).name, "\"")};
    }
}

void Rehearsal::check_order(const StandIn& stand_in) const {
    const char* name = programs_[stand_in.dispatch.program].name;
    for (std::size_t i = 0; i < stand_in_inputs; ++i) {
        const Input& input = stand_in.inputs[i];
        if (input.writer == nullptr || (*stand_in.record)[record_firsts + i] == input.words[0])
            continue;
        throw Fault{name, text(name, " started before ", input.writer,
                               " had finished: they ran out of order, or with no barrier")};
    }
}

void Rehearsal::check(const StandIn& stand_in, std::span<const ConformanceDepth> depths) const {
    const steps::Dispatch& dispatch = stand_in.dispatch;
    const PlanProgram& program = programs_[dispatch.program];
    const auto require = [&](bool holds, const auto&... what) {
        if (!holds) throw Fault{program.name, text(program.name, what...)};
    };
    const std::uint32_t stamp = stand_in.signal.words[0];
    const Words& record = *stand_in.record;
    const Words& echo = *stand_in.echo;
    const bool has_record = record[record_stamp] == stamp + 1;
    const bool has_echo = echo[0] == ~stamp;
    require(record[record_stamp] != ~stamp, " got the buffer of binding ", bind_record,
            " at binding ", bind_echo);
    require(has_record || has_echo,
            " did not run, or got another's constants or writable buffers, ",
            "or nothing was read back");
    require(has_record && has_echo, " wrote nothing to the buffer of binding ",
            has_record ? bind_echo : bind_record, ": it is bound elsewhere, or was not read back");

    const Words constants = words_of(dispatch.constants);
    const auto given = std::span(echo).subspan(4);
    const auto wrong = std::ranges::mismatch(given, constants).in1;
    require(wrong == given.end(), " got the wrong constants, from byte ",
            (wrong - given.begin()) * 4);
    require(record[record_last_stamp] == stamp, " ran in too few workgroups");
    require(std::ranges::equal(std::span(echo).subspan(1, 3), dispatch.workgroups),
            " ran in too many workgroups, or lacks the last 16 bytes of its constants");
    require(record[record_threads] == program.workgroup_size[0], " ran with ",
            record[record_threads], " threads in a workgroup, not ", program.workgroup_size[0]);
    check_inputs(stand_in);
    if (dispatch.depth_view == steps::no_depth) return;
    const ConformanceDepth& depth = depths[dispatch.depth_view];
    require(std::bit_cast<float>(record[record_depth]) ==
                depth.texels[texel[1] * depth.width + texel[0]],
            " did not sample the depth of view ", dispatch.depth_view, ", with its row 0 first");
}

void Rehearsal::run(OwnPlan& plan, std::span<const ConformanceDepth> depths) {
    replace_transfers(plan);
    // The culler must not take what the stand-ins leave for a report.
    for (const ReadBack& real : std::exchange(plan.read_backs, {})) {
        plan.read_back(real.buffer, real.bytes.size() / 4);
    }

    std::vector<StandIn> stand_ins;
    std::vector<Input> finished;  // The signals of the last dispatches before a barrier.
    std::vector<Input> running;
    for (Step& step : plan.steps) {
        if (auto* dispatch = std::get_if<steps::Dispatch>(&step)) {
            *dispatch = stand_ins.emplace_back(replace(plan, *dispatch, finished)).dispatch;
            running.push_back(stand_ins.back().signal);
        } else if (const auto* copy = std::get_if<steps::Copy>(&step)) {
            note(*copy);
        } else if (const auto* clear = std::get_if<steps::Clear>(&step)) {
            const auto words = static_cast<std::size_t>(session_.buffer(clear->buffer).bytes / 4);
            contents_[clear->buffer] = {clear->buffer, Words(words), "a clear"};
            unseen_.push_back(clear->buffer);
        } else if (!running.empty() && std::get<Barrier>(step) != Barrier::transfers) {
            finished = std::exchange(running, {});
        }
    }
    if (!stand_ins.empty()) plan.steps.back() = Barrier::before_read_back;

    const MarkedDepths marked(depths);
    session_.run(plan, marked.images);
    for (const StandIn& stand_in : stand_ins) check(stand_in, marked.images);
    // From the end, since those between two that changed places also miss what should precede them.
    for (auto own = stand_ins.rbegin(); own != stand_ins.rend(); ++own) check_order(*own);
}

}  // namespace sightline::conformance
