#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>

#include "runner.hpp"
#include "support/full_run.hpp"

// No test names a pass. Each takes the places to spoil from the plans that it is given.
namespace sightline::tests {
namespace {

using steps::Barrier, steps::Dispatch;
using testing::Contains, testing::HasSubstr;

constexpr PlanHost least{};
constexpr PlanHost with_transfers{.features = {true, true, true}, .copies = true, .clears = true};

struct EditablePlan {
    std::vector<Upload> uploads;
    std::vector<Step> steps;
    std::vector<ReadBack> read_backs;
    std::vector<ConformanceDepth> depths;
    std::vector<PlanProgram> programs;
    int session = 0;  ///< The stand-ins have the first, and the real shaders those that follow.

    [[nodiscard]] std::vector<Dispatch*> dispatches() {
        std::vector<Dispatch*> all;
        for (Step& step : steps) {
            if (auto* dispatch = std::get_if<Dispatch>(&step)) all.push_back(dispatch);
        }
        return all;
    }
    [[nodiscard]] std::string name_of(const Dispatch* dispatch) const {
        return programs[dispatch->program].name;
    }
};

/// The example's runner, with copies and clears, and a chance to spoil each plan.
class Spoilt : public ConformanceRunner {
public:
    using Spoil = std::function<void(EditablePlan&)>;

    explicit Spoilt(Spoil spoil) : spoil_(std::move(spoil)) {}

    // Tests start so often that it pays to keep each list's compiled programs.
    Result<void> start(std::span<const PlanProgram> programs) override {
        ++session_;
        programs_.assign(programs.begin(), programs.end());
        numbers_.clear();
        for (const PlanProgram& program : programs) {
            const auto same = std::ranges::find_if(known(), [&](const PlanProgram& other) {
                return other.shader == program.shader &&
                       other.specialisation == program.specialisation;
            });
            numbers_.push_back(static_cast<std::uint32_t>(same - known().begin()));
            if (same == known().end()) known()[numbers_.back() = known_count()++] = program;
        }
        return {};
    }

    Result<void> run(const Plan& plan, std::span<const ConformanceDepth> depths) override {
        EditablePlan own{{plan.uploads.begin(), plan.uploads.end()},
                         {plan.steps.begin(), plan.steps.end()},
                         {plan.read_backs.begin(), plan.read_backs.end()},
                         {depths.begin(), depths.end()},
                         programs_,
                         session_};
        spoil_(own);
        for (Dispatch* dispatch : own.dispatches()) dispatch->program = numbers_[dispatch->program];
        *shared().run({plan.retired, plan.created, own.uploads}, {});
        for (const Step& step : own.steps) {
            if (const auto* copy = std::get_if<steps::Copy>(&step)) {
                glCopyNamedBufferSubData(shared().runner.buffer(copy->source),
                                         shared().runner.buffer(copy->target), 0,
                                         GLintptr(copy->target_offset), GLsizeiptr(copy->bytes));
            } else if (const auto* clear = std::get_if<steps::Clear>(&step)) {
                glClearNamedBufferData(shared().runner.buffer(clear->buffer), GL_R32UI,
                                       GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
            } else {
                const auto* dispatch = std::get_if<Dispatch>(&step);
                const bool samples = dispatch != nullptr && dispatch->depth_view != steps::no_depth;
                *shared().run({.steps = {&step, 1}},
                              std::span(own.depths).first(samples ? own.depths.size() : 0));
            }
        }
        return shared().run({.read_backs = own.read_backs}, {});
    }

    static RunnerUnderTest& shared() {
        static const Host context;
        static RunnerUnderTest runner;
        [[maybe_unused]] static const Result<void> started = runner.start(known());
        return runner;
    }

private:
    static std::array<PlanProgram, 512>& known() {
        static std::array<PlanProgram, 512> programs;
        return programs;
    }
    static std::uint32_t& known_count() {
        static std::uint32_t count = 0;
        return count;
    }

    Spoil spoil_;
    int session_ = 0;
    std::vector<PlanProgram> programs_;
    std::vector<std::uint32_t> numbers_;  // Of each among those that are known.
};

ConformanceReport check(const PlanHost& host, const Spoilt::Spoil& spoil) {
    Spoilt runner(spoil);
    return *check_conformance(host, runner);
}

/// One way to spoil a plan, and the passes that it may be blamed on.
struct Mistake {
    std::function<void()> make;
    std::vector<std::string> passes;
    std::string kind;  ///< Only the first of each kind is tried in a quick run.
};
using Mistakes = std::function<std::vector<Mistake>(EditablePlan&)>;

/// Makes each mistake that a plan with stand-ins allows, one in each run. Returns their number.
int expect_each_caught(const PlanHost& host, const Mistakes& mistakes_in, const char* words) {
    std::vector<Mistake> all;
    const auto list = [&](EditablePlan& plan) {
        if (plan.session == 1) std::ranges::copy(mistakes_in(plan), std::back_inserter(all));
    };
    EXPECT_TRUE(check(host, list).passed);

    std::set<std::string> kinds;
    int tried = 0;
    for (std::size_t chosen = 0; chosen < all.size(); ++chosen) {
        if (!kinds.insert(all[chosen].kind).second && !full_run()) continue;
        std::size_t next = 0;
        const ConformanceReport report = check(host, [&](EditablePlan& plan) {
            for (const Mistake& mistake : mistakes_in(plan)) {
                if (next++ == chosen) mistake.make();
            }
        });
        SCOPED_TRACE(all[chosen].kind + ": " + report.message);
        EXPECT_FALSE(report.passed);
        if (!all[chosen].passes.empty()) {
            EXPECT_THAT(all[chosen].passes, Contains(report.pass));
        }
        EXPECT_THAT(report.message, testing::ContainsRegex(words));
        ++tried;
    }
    std::printf("Tried %d of %zu places.\n", tried, all.size());
    return tried;
}

void leave_alone(EditablePlan& /*plan*/) {}

TEST(Conformance, ARightBackEndPassesWithEveryKindOfHost) {
    const PlanHost packed{.limits = {.max_workgroups = 3, .max_draws = 7},
                          .features = {.multi_draw = true, .first_instance = true},
                          .packed_commands = true,
                          .copies = true,
                          .flipped_y = true};
    const PlanHost packed_singly{.packed_commands = true, .clears = true};
    const PlanHost packed_and_counted{.features = {true, true, true}, .packed_commands = true};
    for (const PlanHost& host :
         {least, with_transfers, packed, packed_singly, packed_and_counted}) {
        const ConformanceReport report = check(host, leave_alone);
        EXPECT_TRUE(report.passed) << report.message;
    }
}

TEST(Conformance, AHostWithMappedMemoryGetsNoTransfersAndPasses) {
    struct Mapped {
        BufferMemory memory;
        std::vector<std::byte> bytes;
    };
    using Buffers = std::map<BufferId, Mapped>;
    Buffers buffers;
    PlanHost host;
    host.allocator = {[](void* user, const BufferDesc& desc) -> Result<std::byte*> {
                          *Spoilt::shared().run({.created = {&desc, 1}}, {});
                          Mapped& own = (*static_cast<Buffers*>(user))[desc.id] = {desc.memory, {}};
                          if (desc.memory != BufferMemory::device) own.bytes.resize(desc.bytes);
                          return own.bytes.data();
                      },
                      [](void* user, BufferId id) {
                          *Spoilt::shared().run({.retired = {&id, 1}}, {});
                          static_cast<Buffers*>(user)->erase(id);
                      },
                      &buffers};
    const ConformanceReport report = check(host, [&](EditablePlan& plan) {
        EXPECT_TRUE(plan.uploads.empty() && plan.read_backs.empty());
        for (auto& [id, own] : buffers) {
            if (own.memory == BufferMemory::readback) {
                plan.read_backs.push_back({id, own.bytes});
            } else if (own.memory != BufferMemory::device) {
                plan.uploads.push_back({id, own.bytes});
            }
        }
    });
    EXPECT_TRUE(report.passed) << report.message;
    EXPECT_TRUE(buffers.empty());
}

TEST(Conformance, TwoDispatchesOutOfOrderAreCaughtAtEveryPlace) {
    const auto swaps = [](EditablePlan& plan) {
        std::vector<Mistake> mistakes;
        for (auto first = plan.steps.begin(); first != plan.steps.end(); ++first) {
            bool ordered = false;  // With no barrier between them, either order is right.
            for (auto second = first + 1; second != plan.steps.end(); ++second) {
                ordered = ordered || std::holds_alternative<Barrier>(*second);
                auto* a = std::get_if<Dispatch>(&*first);
                auto* b = std::get_if<Dispatch>(&*second);
                if (a == nullptr || b == nullptr || !ordered) continue;
                mistakes.push_back({[=] { std::swap(*a, *b); },
                                    {plan.name_of(a), plan.name_of(b)},
                                    plan.name_of(a) + " and " + plan.name_of(b)});
            }
        }
        return mistakes;
    };
    EXPECT_GE(expect_each_caught(least, swaps, "out of order"), 10);
}

TEST(Conformance, TwoSwappedBindingsAreCaughtInEveryPassAndEveryPair) {
    const auto swaps = [](EditablePlan& plan) {
        std::vector<Mistake> mistakes;
        for (Dispatch* dispatch : plan.dispatches()) {
            const std::string name = plan.name_of(dispatch);
            // Every pair in a plan's last dispatch, and in the others one that follows the name.
            const bool is_last = dispatch == plan.dispatches().back() && !plan.depths.empty();
            const std::uint32_t count = plan.programs[dispatch->program].binding_count();
            for (std::uint32_t b = 1; b < count; ++b) {
                for (std::uint32_t a = 0; a < b; ++a) {
                    if (!is_last && (b != 1 + name.size() % (count - 1) || a != name[1] % b))
                        continue;
                    mistakes.push_back(
                        {[=] { std::swap(dispatch->buffers[a], dispatch->buffers[b]); },
                         {name},
                         name + " " + std::to_string(a) + " " + std::to_string(b)});
                }
            }
        }
        return mistakes;
    };
    EXPECT_GE(expect_each_caught(least, swaps, "binding"), 35);
}

std::vector<Mistake> skipped_uploads(EditablePlan& plan) {
    std::vector<Mistake> mistakes;
    const std::vector<Dispatch*> dispatches = plan.dispatches();
    for (std::size_t i = 0; i < plan.uploads.size(); ++i) {
        const auto reader = std::ranges::find_if(dispatches, [&](const Dispatch* dispatch) {
            return std::ranges::count(dispatch->buffers, plan.uploads[i].buffer) != 0;
        });
        Mistake mistake{
            [&plan, i] { plan.uploads.erase(plan.uploads.begin() + std::ptrdiff_t(i)); }};
        if (reader != dispatches.end()) mistake.passes = {plan.name_of(*reader)};
        mistake.kind =
            std::to_string(i) + (mistake.passes.empty() ? "" : " for " + mistake.passes[0]);
        mistakes.push_back(mistake);
    }
    return mistakes;
}

TEST(Conformance, ASkippedUploadIsCaughtAtEveryPlace) {
    EXPECT_GE(expect_each_caught(least, skipped_uploads, "upload"), 10);
    EXPECT_GE(expect_each_caught(with_transfers, skipped_uploads, "upload"), 10);
}

TEST(Conformance, ASkippedStepIsCaught) {
    const auto skips = [](EditablePlan& plan) {
        std::vector<Mistake> mistakes;
        for (Step& step : plan.steps) {
            const auto* dispatch = std::get_if<Dispatch>(&step);
            if (std::holds_alternative<Barrier>(step)) continue;
            // Not the fills that spoil a buffer before its clear.
            if (dispatch != nullptr && plan.programs[dispatch->program].read_only_count == 0)
                continue;
            Mistake mistake{[&step] { step = Barrier::dispatches; }};
            if (dispatch != nullptr) mistake.passes = {plan.name_of(dispatch)};
            mistake.kind =
                dispatch != nullptr ? plan.name_of(dispatch) : std::to_string(step.index());
            mistakes.push_back(mistake);
        }
        return mistakes;
    };
    EXPECT_GE(expect_each_caught(with_transfers, skips, "did not run|a copy|a clear"), 10);
}

TEST(Conformance, EachOtherSlipIsNamed) {
    const auto expect = [](const char* words,
                           const std::function<void(EditablePlan&, Dispatch&)>& slip) {
        const ConformanceReport report = check(least, [&](EditablePlan& plan) {
            for (Dispatch* dispatch : plan.dispatches()) slip(plan, *dispatch);
        });
        EXPECT_FALSE(report.passed) << words;
        EXPECT_THAT(report.message, testing::AllOf(HasSubstr(words), HasSubstr(report.pass)));
        EXPECT_NE(report.pass, "");
    };
    expect("from byte 124", [](auto&, Dispatch& step) { step.constants[125] ^= std::byte{1}; });
    expect("too few workgroups", [](auto&, Dispatch& step) { step.workgroups[2] = 1; });
    expect("too many workgroups", [](auto&, Dispatch& step) {
        ++step.workgroups[1];
        step.constants[132] = std::byte{9};
    });
    expect("depth of view 1", [](auto&, Dispatch& step) {
        if (step.depth_view == 1) step.depth_view = 0;
    });
    expect("read back", [](EditablePlan& plan, auto&) { plan.read_backs.clear(); });
    expect("upload 0", [](EditablePlan& plan, auto&) {
        if (plan.uploads.empty()) return;
        plan.uploads[0].bytes = plan.uploads[0].bytes.first(4);
    });
}

// As when a compiler drops a shader's stores, which the stand-ins cannot show.
TEST(Conformance, ARealShaderThatDoesNothingIsNamed) {
    std::vector<std::string> names;
    check(with_transfers, [&](EditablePlan& plan) {
        for (const Dispatch* dispatch : plan.dispatches()) {
            const std::string name = plan.name_of(dispatch);
            const bool is_cullers = dispatch->program + 2 < plan.programs.size();
            if (is_cullers && std::ranges::count(names, name) == 0) names.push_back(name);
        }
    });
    for (std::size_t i = 0; i < names.size(); i += full_run() ? 1 : 4) {
        const ConformanceReport report = check(with_transfers, [&](EditablePlan& plan) {
            for (Dispatch* dispatch : plan.dispatches()) {
                if (plan.session > 1 && plan.name_of(dispatch) == names[i])
                    dispatch->workgroups = {};
            }
        });
        EXPECT_EQ(report.pass, names[i]) << report.message;
    }
}

TEST(Conformance, MistakesThatOnlyRealShadersMeetAreCaughtToo) {
    const ConformanceReport upload = check(least, [](EditablePlan& plan) {
        if (plan.session > 1 && !plan.depths.empty()) plan.uploads.clear();
    });
    EXPECT_THAT(upload.message, HasSubstr("did not arrive"));
    EXPECT_NE(upload.pass, "");

    const ConformanceReport order = check(least, [](EditablePlan& plan) {
        const std::vector<Dispatch*> all = plan.dispatches();
        if (plan.session > 1 && !plan.depths.empty() && all.size() > 1)
            std::swap(*all[all.size() - 2], *all.back());
    });
    EXPECT_THAT(order.message, HasSubstr("the order and the barriers"));
}

TEST(Conformance, TheErrorsOfTheRunnerAndOfTheHostAreReturned) {
    struct Broken : ConformanceRunner {
        Result<void> start(std::span<const PlanProgram> /*programs*/) override { return {}; }
        Result<void> run(const Plan& /*plan*/,
                         std::span<const ConformanceDepth> /*depths*/) override {
            return Error(ErrorCode::device, "the device was lost");
        }
    } runner;
    EXPECT_STREQ(check_conformance(least, runner).error().message(), "the device was lost");
    EXPECT_THAT(check_conformance({.limits = {.max_width = 64}}, runner).error().message(),
                HasSubstr("max_width"));
}

}  // namespace
}  // namespace sightline::tests
