#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "queries/frame.hpp"

namespace sightline::queries {

/// One algorithm, for one view.
class Traversal {
public:
    virtual ~Traversal() = default;

    /// Lists all in the hierarchy that may show, and draws as much of it as its queries need.
    virtual void run(Frame& frame) = 0;
};

std::unique_ptr<Traversal> make_classic_traversal();
std::unique_ptr<Traversal> make_improved_traversal();

/// A priority queue that keeps its memory. Of equal distances, the first to come is the first to
/// leave, so that the order does not depend on the standard library.
template <typename Value>
class NearestFirst {
public:
    void clear() noexcept {
        heap_.clear();
        arrivals_ = 0;
    }

    [[nodiscard]] bool empty() const noexcept { return heap_.empty(); }
    [[nodiscard]] std::size_t size() const noexcept { return heap_.size(); }

    void push(double distance, const Value& value) {
        heap_.push_back({distance, arrivals_++, value});
        std::push_heap(heap_.begin(), heap_.end(), is_farther);
    }

    Value pop() noexcept {
        std::pop_heap(heap_.begin(), heap_.end(), is_farther);
        const Value value = heap_.back().value;
        heap_.pop_back();
        return value;
    }

private:
    struct Entry {
        double distance;
        std::uint32_t arrival;
        Value value;
    };

    static constexpr auto is_farther = [](const Entry& a, const Entry& b) {
        return a.distance != b.distance ? a.distance > b.distance : a.arrival > b.arrival;
    };

    std::vector<Entry> heap_;
    std::uint32_t arrivals_ = 0;
};

}  // namespace sightline::queries
