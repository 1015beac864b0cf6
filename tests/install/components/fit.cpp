#include <array>
#include <cmath>

#include <sightline/fitting.hpp>

int main() {
    constexpr std::array<float, 12> corners{0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2};
    const sightline::Result<sightline::OrientedBox> box = sightline::fit_oriented_box({corners});
    return box && std::abs(box->centre[0] - 0.5F) < 1 ? 0 : 1;
}
