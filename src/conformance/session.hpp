#pragma once

#include <deque>
#include <map>
#include <sstream>
#include <vector>

#include "sightline/conformance.hpp"

namespace sightline::conformance {

using Words = std::vector<std::uint32_t>;

/// Thrown at the first thing that is wrong.
struct Fault {
    std::string pass;  ///< Empty if it is not known.
    std::string message;
};

template <typename... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream joined;
    (joined << ... << parts);
    return joined.str();
}

Words words_of(std::span<const std::byte> bytes);

/// A plan that can be edited.
struct OwnPlan {
    OwnPlan() = default;
    explicit OwnPlan(const Plan& plan);

    std::vector<BufferId> retired;
    std::vector<BufferDesc> created;
    std::vector<Upload> uploads;
    std::vector<Step> steps;
    std::vector<ReadBack> read_backs;
    std::deque<Words> bytes;  ///< For those of its spans that the kit made.

    /// Each returns the words, which live as long as the plan.
    const Words& upload(BufferId buffer, Words words);
    const Words& read_back(BufferId buffer, std::size_t words);
};

/// The life of one culler on the runner. It lends the kit buffers and passes of its own, and
/// serves a host's allocator. Its functions throw `Error`, `Fault` and `std::bad_alloc`.
class Session {
public:
    Session(const PlanHost& host, ConformanceRunner& runner, std::vector<PlanProgram> programs);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    /// Retires every buffer.
    ~Session();

    [[nodiscard]] const PlanProgram& program(std::uint32_t index) const { return programs_[index]; }
    [[nodiscard]] const BufferDesc& buffer(BufferId id) const { return buffers_.at(id).desc; }

    /// Creates a buffer in the plan. Unless it is `kept`, the next plan retires it.
    BufferId add_buffer(OwnPlan& plan, std::size_t words, BufferMemory memory, bool kept = false);

    /// A value that no buffer is likely to hold, even from an earlier run.
    std::uint32_t next_stamp();

    void run(OwnPlan& plan, std::span<const ConformanceDepth> depths = {});

    /// Moves the plan's retiring and creating into a plan of their own, which fills these buffers.
    void fill_first(OwnPlan& plan, const std::map<BufferId, std::uint32_t>& values);

    /// All of each buffer.
    std::vector<Words> read(std::span<const BufferId> buffers);

private:
    struct Live {
        BufferDesc desc;
        std::byte* mapped = nullptr;
    };

    void note_buffers(const OwnPlan& plan);

    PlanAllocator allocator_;
    ConformanceRunner& runner_;
    std::vector<PlanProgram> programs_;  // The culler's, and then a fill and a copy.
    std::map<BufferId, Live> buffers_;
    std::vector<BufferId> lent_;  // In the plan that is being written.
    std::vector<BufferId> spent_;
    BufferId last_own_ = BufferId{1} << 62;
    std::uint32_t stamp_;
};

}  // namespace sightline::conformance
