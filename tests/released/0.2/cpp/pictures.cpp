// Ranges, batches, drawings, pages, stereo, and what 0.2 added to the runtime.

#include <ocellus/batch.hpp>
#include <ocellus/diagnostics.hpp>
#include <ocellus/error.hpp>
#include <ocellus/interruption.hpp>
#include <ocellus/option_table.hpp>
#include <ocellus/planes.hpp>
#include <ocellus/polylines.hpp>
#include <ocellus/range.hpp>
#include <ocellus/rectangles.hpp>
#include <ocellus/stereo.hpp>

#include "../../cpp/check.hpp"
#include "../../cpp/scenes.hpp"

#include <stdexcept>

namespace released {
using namespace ocellus;

void runtime(Queue& queue) {
    CHECK(diagnostics(queue.context()).find(": ") != std::string::npos);
    CHECK(Device().known_fault.empty());
    CHECK(DeviceError("lost", -5).status() == -5 && DeviceError("lost").status() == 0);
    const auto mask = queue.upload(one_site());
    set_interruption_check(queue, [] { throw std::range_error("stop"); });
    CHECK(throws<std::range_error>([&] { distance_transform(queue, mask); }));
    set_interruption_check(queue, {});
    DistanceOptions cut;
    cut.max_distance = 3;
    CHECK(queue.download(distance_transform(queue, mask, cut).distance)(4, 6) == 3);
}

void described_options() {
    StereoOptions options;
    const OptionTable table = option_table(options);
    const auto found = std::find_if(table.begin(), table.end(), [](const OptionInfo& info) {
        return info.name == std::string("max_disparity");
    });
    CHECK(found->type() == OptionInfo::Type::Int && found->size() == 1 && found->get() == 128);
    CHECK(found->least < 128 && found->most > 128 && found->unit == std::string("pixels"));
    CHECK(found->help[0] != '\0' && found->choices().empty() && !found->may_be_infinite);
    found->set(0, 64);
    CHECK(options.max_disparity == 64);

    double low = 0;
    double high = 1;
    const OptionInfo own = OptionInfo("ends", {{"low", &low}, {"high", &high}}, "Both ends")
                               .in("metres")
                               .range(1, 9)
                               .or_zero()
                               .or_infinity();
    CHECK(own.field_name(1) == std::string("high") && own.get(1) == 1 && own.may_be_zero);
    CHECK(own.type() == OptionInfo::Type::Double);
    DistanceMethod method = DistanceMethod::JumpFlooding;
    CHECK(OptionInfo("method", &method, "exact|flood", "How").choices().size() == 2);
}

void ranges(Queue& queue) {
    const auto twelve_bits = painted({2, 1}, [](int x, int) -> std::uint16_t { return 4095 * x; });
    const auto picture = queue.upload(twelve_bits);
    const ValueRange range = value_range(PictureView(picture).format(), twelve_bits.data(), {2, 1});
    CHECK(range.black == 0 && range.white == 4095 && ValueRange().white == 1);
    std::array<float, 2> fitted{};
    queue.download(fit_range(queue, picture), fitted.data());
    CHECK(fitted[0] == 0 && about(fitted[1], 1));
    queue.download(fit_range(queue, picture, ValueRange{0, 8190}, {}), fitted.data());
    CHECK(about(fitted[1], 0.5));
}

void batches(Queue& queue) {
    const auto picture = queue.upload(page());
    const SuperpixelBatch batch = batch_superpixels(queue, {picture, picture}, {}, {}, {});
    CHECK(batch.counts[1] == superpixels(queue, picture).count());
    CHECK(batch.labels.size() == Size3{160, 120, 2} && batch.regions.height() == 2);
    CHECK(batch.picture(queue, 1).count() == batch.counts[1]);
    const auto mask = queue.upload(one_site());
    const DistanceBatch found = batch_distance_transform(queue, {mask, mask}, {}, {});
    CHECK(queue.download(found.distance.slice(1))(4, 6) == 5);
    CHECK(found.nearest.empty() && found.squared.empty());
}

void pages_and_ink(Queue& queue) {
    const auto picture = queue.upload(page());
    const Quad quad = rectangles(queue, picture).at(0);
    CHECK(quad.outline.size() == 4 && quad.is_open == std::array<bool, 4>{});
    const auto line =
        queue.upload(painted(kSize, [](int, int y) -> std::uint8_t { return y == 60 ? 20 : 200; }));
    for (const InkThreshold threshold :
         {InkThreshold(InkThreshold::Auto), InkThreshold(InkThreshold::Adaptive),
          InkThreshold(100.0)}) {
        const auto ink = queue.download(binarize_drawing(queue, line, threshold));
        CHECK(ink(80, 60) == 255 && ink(80, 30) == 0);
    }
    CHECK(InkThreshold(100.0).rule == InkThreshold::Fixed && InkThreshold(100.0).level == 100);
    CHECK(queue.download(binarize_drawing(queue, line))(80, 60) == 255);
    const auto depth = queue.upload(room_depth());
    CHECK(planes(queue, DepthView(depth), kCamera).planes.size() == 2);
}

HostImage<std::uint8_t> grain(int shift) {
    return painted(kSize, [&](int x, int y) -> std::uint8_t {
        const std::uint32_t mixed = (x + shift + 997U * y) * 2654435761U;
        return (mixed ^ mixed >> 15) * 2246822519U >> 24;
    });
}

void pairs(Queue& queue) {
    for (const auto& o : DefaultAnd<StereoOptions>({0, 128, 4, 20, 110, 0.05F, 1, 40, 1})) {
        CHECK(o.min_disparity == 0 && o.max_disparity == 128 && o.paths == 4);
        CHECK(o.small_penalty == 20 && o.large_penalty == 110 && o.uniqueness == 0.05F);
        CHECK(o.left_right_tolerance == 1 && o.speckle_size == 40 && o.speckle_range == 1);
    }
    CHECK(throws<InvalidArgument>([] { validate(StereoOptions{0, 128, 5}); }));
    const auto left = queue.upload(grain(0));
    const auto right = queue.upload(grain(6));
    CHECK(check_pair(queue, left, right).empty());
    CHECK(about(queue.download(stereo(queue, left, right))(80, 60), 6, 0.3));

    const StereoRig rig{kCamera, kCamera, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {-0.1, 0, 0}};
    CHECK(rig.left.fx == rig.right.fx && rig.rotation[0] == 1 && rig.translation[0] == -0.1);
    const Rectification turned = rectification_of(rig, kSize);
    const Rectification::Side& side = turned.left;
    CHECK(side.raw.fx == 130 && about(turned.right.rotation[0], 1) && turned.size == kSize);
    const RectifiedPair pair = rectify_pair(queue, left, right, turned, {});
    CHECK(pair.left.size() == pair.right.size() && pair.raw_size == kSize);
    CHECK(about(pair.rectification.camera.baseline, 0.1));
    CHECK(about(queue.download(stereo(queue, pair, {}, {}))(80, 60), 6, 0.5));
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::runtime(queue);
    released::described_options();
    released::ranges(queue);
    released::batches(queue);
    released::pages_and_ink(queue);
    released::pairs(queue);
    return released::exit_status();
}
