#include "explain/covers.hpp"
#include "explain/judge.hpp"
#include "explain/scene_access.hpp"
#include "sightline/explain.hpp"

namespace sightline {

Explainer::Explainer(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer& Explainer::operator=(Explainer&&) noexcept = default;
Explainer::~Explainer() = default;

Result<Explainer> Explainer::create(const Scene& scene) noexcept {
    return guarded([&]() -> Result<Explainer> {
        return Explainer(std::make_unique<State>(State{Judge(data_or_throw(scene))}));
    });
}

Result<void> Explainer::set_view(const View& view, const Listed& listed) noexcept {
    return set_view({&view, 1}, 0, listed);
}

Result<void> Explainer::set_view(std::span<const View> views, std::uint32_t index,
                                 const Listed& listed) noexcept {
    return guarded([&]() -> Result<void> {
        state_or_throw(state_).judge.set_view(views, index, listed);
        return {};
    });
}

Result<Explanation> Explainer::explain(InstanceHandle instance) const noexcept {
    Explanation explanation;
    if (const Result<void> done = explain({&instance, 1}, {&explanation, 1}); !done) {
        return done.error();
    }
    return explanation;
}

Result<void> Explainer::explain(std::span<const InstanceHandle> instances,
                                std::span<Explanation> explanations) const noexcept {
    return guarded([&]() -> Result<void> {
        const Judge& judge = state_or_throw(state_).judge;
        judge.check_ready();
        if (explanations.size() != instances.size()) {
            return make_error(ErrorCode::invalid_argument,
                              "%zu instances need as many explanations, not %zu", instances.size(),
                              explanations.size());
        }
        for (std::size_t index = 0; index < instances.size(); ++index) {
            instance_or_throw(judge.scene(), instances[index]);
            explanations[index] = judge.explain(instances[index].slot);
        }
        return {};
    });
}

Result<Covering> Explainer::find_covers(InstanceHandle instance) noexcept {
    return guarded([&]() -> Result<Covering> {
        auto& [judge, covers] = state_or_throw(state_);
        judge.check_ready();
        return cast_rays_to_eye(judge, instance_or_throw(judge.scene(), instance), covers);
    });
}

}  // namespace sightline
