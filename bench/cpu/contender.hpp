#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "loader/model.hpp"
#include "sightline/view.hpp"

namespace sightline::bench {

/// An occlusion culler under measurement.
class Contender {
public:
    virtual ~Contender() = default;

    /// Follows a change to these instances' transforms in the model. It is not timed.
    virtual void moved(std::span<const std::uint32_t> /*ids*/) {}

    virtual std::span<const std::uint32_t> cull(const View& view) = 0;
};

/// Another project's culler, built outside this one. The model outlives it.
std::unique_ptr<Contender> make_peer(const tools::Model& model);

}  // namespace sightline::bench
