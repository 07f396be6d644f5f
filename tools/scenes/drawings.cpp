#include "scenes/drawings.hpp"

#include <array>

namespace ocellus::scenes {

HostImage<std::uint8_t> spiral_drawing(Size size, int pitch) {
    HostImage<std::uint8_t> drawing(size, 0);
    std::array<int, 2> at = {0, 0};
    std::array<int, 2> lengths = {size.width - 1, size.height - 1};
    drawing(0, 0) = 255;
    for (int leg = 0; lengths[leg % 2] >= pitch; ++leg) {
        for (int step = 0; step < lengths[leg % 2]; ++step) {
            at[leg % 2] += leg % 4 < 2 ? 1 : -1;
            drawing(at[0], at[1]) = 255;
        }
        lengths[leg % 2] -= leg == 0 ? 0 : pitch;
    }
    return drawing;
}

} // namespace ocellus::scenes
