#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "support/device.hpp"
#include "support/pictures.hpp"

#include <ocellus/io/calibration.hpp>

using namespace ocellus;
using namespace ocellus::test;

TEST_CASE("a laser-scanned playground has a ground, the same in both shapes", "[data]") {
    const HostImage<float> disparity = playground_disparity();
    const StereoCamera stereo = io::read_calibration(data_path("formats/pfm/playground/calib.txt"))
                                    .stereo(disparity.size());
    const auto observe_on = [&](Queue& queue) {
        const auto map = queue.upload(disparity);
        return HostFreeSpace(
            queue, free_space(queue, {map, DepthEncoding::disparity(stereo)}, stereo.left));
    };
    const HostFreeSpace seen = observe_on(queue(Tuning::Cpu));
    INFO(describe(seen.ground));
    CHECK(seen.ground.status == GroundStatus::Found);
    CHECK(seen.ground.camera.height == Approx(1.4).margin(0.5)); // the rig was carried by hand
    CHECK(seen.same_as(observe_on(queue(Tuning::Gpu))));
}
