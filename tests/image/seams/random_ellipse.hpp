#pragma once

#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"

namespace ocellus::test {

/// A layer of at most 1 / `shrink` of the canvas's sides. With `closed`, it may run over the right
/// edge.
inline scenes::HostLayer random_ellipse(scenes::Random& random, Size canvas, bool closed,
                                        int shrink = 1) {
    const int width = random.integer(1, canvas.width / shrink);
    const int height = random.integer(1, canvas.height / shrink);
    return scenes::ellipse_layer({random.integer(0, canvas.width - (closed ? 1 : width)),
                                  random.integer(0, canvas.height - height), width, height});
}

} // namespace ocellus::test
