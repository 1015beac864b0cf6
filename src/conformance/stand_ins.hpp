#pragma once

#include "conformance/session.hpp"

namespace sightline::conformance {

/// The same list, names and workgroup sizes, with the stand-in's code and bindings.
std::vector<PlanProgram> stand_ins_for(std::span<const PlanProgram> programs);

/// Runs a culler's plans with a stand-in for each dispatch. What a stand-in must find is known
/// exactly, so a fault is pinned to one dispatch, and no mistake can make it hang or stray.
class Rehearsal {
public:
    /// The session has the stand-ins for these programs.
    Rehearsal(Session& session, std::span<const PlanProgram> programs)
        : session_(session), programs_(programs) {}

    /// Throws a `Fault` for the first dispatch that did not get what the plan says.
    void run(OwnPlan& plan, std::span<const ConformanceDepth> depths);

private:
    /// A buffer whose first words are known.
    struct Input {
        BufferId buffer = 0;
        Words words{};
        std::string origin{};          ///< Completes "the bytes of".
        const char* writer = nullptr;  ///< The pass that must have finished, if it is a signal.
    };
    struct StandIn {
        steps::Dispatch dispatch;
        std::vector<Input> inputs;
        Input signal;
        const Words* record;
        const Words* echo;
    };

    void replace_transfers(OwnPlan& plan);
    void note(const steps::Copy& copy);
    [[nodiscard]] std::vector<Input> inputs_for(const steps::Dispatch& real,
                                                std::span<const Input> signals);
    StandIn replace(OwnPlan& plan, const steps::Dispatch& real, std::span<const Input> signals);
    void check(const StandIn& stand_in, std::span<const ConformanceDepth> depths) const;
    void check_inputs(const StandIn& stand_in) const;
    void check_order(const StandIn& stand_in) const;

    Session& session_;
    std::span<const PlanProgram> programs_;
    std::vector<Input> spares_;  // For the inputs that are left over.
    std::size_t next_spare_ = 0;
    std::map<BufferId, Input> contents_;  // Of the culler's buffers, which no stand-in writes.
    std::vector<BufferId> unseen_;        // Those that have changed since a stand-in read them.
};

}  // namespace sightline::conformance
