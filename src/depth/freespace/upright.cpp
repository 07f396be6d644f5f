#include "depth/freespace/upright.hpp"

#include "runtime/operation.hpp"

#include <cmath>

namespace ocellus::detail::freespace {
namespace {

constexpr std::string_view kProgram = "depth/freespace/turn.cl";
constexpr double kQuarter = 90;

/// The same camera as seen in the turned picture, whose (x, y) is the old (-y, x).
Intrinsics turned_once(const Intrinsics& camera, Size size) {
    const Distortion& old = camera.distortion;
    Distortion lens = old;
    lens.p1 = old.p2;
    lens.p2 = -old.p1;
    lens.s1 = -old.s3;
    lens.s2 = -old.s4;
    lens.s3 = old.s1;
    lens.s4 = old.s2;
    return {camera.fy, camera.fx, size.height - 1 - camera.cy, camera.cx, lens};
}

template <class T>
void turn(Queue& queue, const ImageView<T>& pixels, const ImageView<std::uint8_t>& mask, int turns,
          const ImageView<T>& turned) {
    Program(queue, kProgram)
        .launch("turn_pixels", items(turned.size()), pixels, mask, int{sizeof(T)}, turns,
                turned.size(), turned);
}

} // namespace

double remaining_roll(double roll) {
    return std::abs(roll) <= kQuarter / 2 ? roll : std::remainder(roll, kQuarter);
}

int quarter_turns(double roll) {
    return static_cast<int>(std::lround((roll - remaining_roll(roll)) / kQuarter) + 4) % 4;
}

UprightDepth::UprightDepth(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                           int turns, const ImageView<std::uint8_t>& mask)
    : depth_(depth), camera_(camera) {
    if (turns == 0 && mask.empty()) {
        return;
    }
    validate(camera);
    Size size = depth.size();
    for (int i = 0; i < turns; ++i) {
        camera_ = turned_once(camera_, size);
        size = {size.height, size.width};
    }
    DepthEncoding encoding = depth.encoding();
    encoding.baseline *= camera.fx / camera_.fx;
    std::visit(
        [&](const auto& pixels) {
            const auto turned = queue.image<typename std::decay_t<decltype(pixels)>::Element>(size);
            turn(queue, pixels, mask, turns, turned.view());
            owner_ = turned.owner();
            depth_ = DepthView(turned.view(), encoding);
        },
        depth.pixels());
}

void turn_back(Queue& queue, const ImageView<std::uint8_t>& upright, int turns,
               const ImageView<std::uint8_t>& own) {
    turn(queue, upright, {}, 4 - turns, own);
}

void turn_back(Queue& queue, const Buffer<Ground>& ground, int turns) {
    Program(queue, kProgram).launch("turn_ground_back", tasks(1), turns, ground);
}

} // namespace ocellus::detail::freespace
