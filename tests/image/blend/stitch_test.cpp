#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "image/seams/random_ellipse.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <ocellus/blender.hpp>
#include <ocellus/stitch.hpp>

using namespace ocellus;
using namespace ocellus::test;

namespace {

Stitched stitch_photos(const std::vector<Photo>& photos, Size canvas, const StitchOptions& options,
                       Queue& on = queue()) {
    std::vector<Rect> boxes(photos.size());
    std::transform(photos.begin(), photos.end(), boxes.begin(), std::mem_fn(&Photo::box));
    const auto load = [&](std::size_t i) { return Picture(upload_padded(on, photos[i].pixels)); };
    return stitch(on, boxes, load, canvas, options);
}

template <class Pixel> HostImage<Pixel> pixels_in(const Picture& picture, Queue& on = queue()) {
    return on.download(picture.as<Pixel>().value_or(ImageView<Pixel>()));
}

/// Seams midway through the overlaps. Content seams have their own tests, and are slow to compile.
StitchOptions midway() {
    StitchOptions options;
    options.method = DistanceMethod::Exact;
    return options;
}

void expose(const Photo& photo, Rgb32f factor) {
    const auto times = [](std::uint8_t value, float by) {
        return static_cast<std::uint8_t>(
            std::min(std::lround(static_cast<float>(value) * by), 255L));
    };
    for (Rgba8& pixel : photo.pixels) {
        pixel = {times(pixel.r, factor.r), times(pixel.g, factor.g), times(pixel.b, factor.b),
                 pixel.a};
    }
}

/// The greatest difference of a channel from the landscape, or from zero where no layer covers.
int error_of(const Stitched& stitched) {
    const auto panorama = pixels_in<Rgba8>(stitched.panorama);
    const auto owners = queue().download(stitched.owners);
    int worst = 0;
    for_each_pixel(owners.size(), [&](int x, int y) {
        const Rgba8 a = panorama(x, y);
        const Rgba8 b = owners(x, y) == kNoOwner ? Rgba8{} : landscape(x, y);
        worst = std::max({worst, std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b),
                          std::abs(a.a - b.a)});
    });
    return worst;
}

} // namespace

TEST_CASE("a tiny panorama is stitched from halved copies", "[small]") {
    // The least that has two levels.
    const Size canvas{17, 16};
    const std::vector<Photo> photos{{HostImage<Rgba8>({16, 16}, {40, 80, 90, 255}), 0, 0},
                                    {HostImage<Rgba8>({16, 16}, {160, 80, 90, 255}), 1, 0}};
    StitchOptions options = midway();
    options.gain = true;
    options.seam_pixels = 1;
    const auto panorama = pixels_in<Rgba8>(stitch_photos(photos, canvas, options).panorama);
    CHECK(same_bits(panorama, HostImage<Rgba8>(canvas, {80, 80, 90, 255})));
}

TEST_CASE("however small the copies, each pixel is stitched from a layer that covers it") {
    Random random(11);
    for (int trial = 0; trial < 12; ++trial) {
        const Size canvas{random.integer(1, 150), random.integer(1, 80)};
        StitchOptions options = midway();
        options.geometry = geometry_of(static_cast<DistanceMetric>(trial % 3));
        const bool closed = options.geometry.metric != DistanceMetric::Flat;
        options.seam_pixels = trial < 3 ? 1 << 20 : 1;
        std::vector<Photo> photos{{}};
        for (int i = 0; i < 2 + 3 * trial; ++i) {
            photos.push_back(photo_of(random_ellipse(random, canvas, closed), canvas));
            for (Rgba8& pixel : photos.back().pixels) {
                pixel = pixel.a != 0 ? Rgba8{9, 200, 77, 255} : Rgba8{255, 0, 0, 0};
            }
        }
        const Stitched stitched = stitch_photos(photos, canvas, options);
        const auto owners = queue().download(stitched.owners);
        const auto panorama = pixels_in<Rgba8>(stitched.panorama);
        CHECK(owners_cover(photos, owners));
        CHECK(std::equal(
            panorama.begin(), panorama.end(), owners.begin(), [](Rgba8 pixel, int owner) {
                return owner == kNoOwner ? pixel.r + pixel.a == 0 : pixel.r == 9 && pixel.a == 255;
            }));
    }
}

TEST_CASE("no layers, and no canvas, are stitched to nothing") {
    CHECK(error_of(stitch_photos({{}}, {5, 3}, midway())) == 0);
    CHECK(stitch_photos({}, {}, midway()).panorama.empty());
}

TEST_CASE("the bands of a layer are stitched to it again, alike in both shapes") {
    const Size canvas{301, 150};
    const Photo oval = photo_of(ellipse_layer({200, 3, 180, 141}), canvas);
    StitchOptions options = midway();
    options.geometry = geometry_of(DistanceMetric::Wrap);
    options.levels = GENERATE(0, 1, -2);
    CHECK(error_of(stitch_photos({oval}, canvas, options)) == 0);

    const auto in_shape = [&](Tuning shape) {
        const Stitched stitched =
            stitch_photos(hand_held_photos(canvas), canvas, options, queue(shape));
        return pixels_in<Rgba8>(stitched.panorama, queue(shape));
    };
    CHECK(same_bits(in_shape(Tuning::Cpu), in_shape(Tuning::Gpu)));
}

TEST_CASE("stitching spreads a step of exposure, and the fewer the levels the less far") {
    const Size canvas{512, 256};
    const std::vector<Photo> photos{{HostImage<Rgba8>({400, 256}, {80, 80, 80, 255}), 0, 0},
                                    {HostImage<Rgba8>({400, 256}, {180, 180, 180, 255}), 112, 0}};
    const auto width_of_step = [&](int levels) {
        StitchOptions options = midway();
        options.levels = levels;
        const auto panorama = pixels_in<Rgba8>(stitch_photos(photos, canvas, options).panorama);
        std::vector<int> row;
        std::transform(panorama.row(64), panorama.row(65), std::back_inserter(row),
                       std::mem_fn(&Rgba8::g));
        CHECK(std::is_sorted(row.begin(), row.end()));
        return std::count_if(row.begin(), row.end(), [](int g) { return g > 82 && g < 178; });
    };
    CHECK(width_of_step(0) > 128);
    CHECK(width_of_step(12) == width_of_step(0));
    CHECK(width_of_step(-2) == width_of_step(4));
    CHECK(width_of_step(4) < width_of_step(0) / 3);
}

TEST_CASE("gains undo exposure and white balance, whatever is clipped or has moved") {
    // A ring of four, and one by itself. Each channel's factors multiply to 1.
    const Size canvas{400, 160};
    const std::vector<Rgb32f> factors{
        {0.8F, 1, 1.5F}, {1.25F, 0.7F, 1}, {1.1F, 1 / 0.7F, 1 / 1.5F}, {1 / 1.1F, 1, 1}, {1, 1, 1}};
    std::vector<Photo> photos;
    for (int i = 0; i < 5; ++i) {
        const Size size = i < 4 ? Size{160, 120} : Size{50, 30};
        photos.push_back(photo_of({Mask(size, 255), i % 4 * 100, i / 4 * 125}, canvas));
        expose(photos.back(), factors[i]);
    }
    for_each_pixel({30, 60}, [&](int x, int y) { photos[1].pixels(x, y) = {20, 20, 20, 255}; });

    StitchOptions options = midway();
    options.geometry = geometry_of(DistanceMetric::Wrap);
    options.gain = true;
    options.seam_pixels = GENERATE(1 << 20, 1);
    const std::vector<Rgb32f> gains = stitch_photos(photos, canvas, options).gains;
    for (std::size_t i = 0; i < photos.size(); ++i) {
        CHECK(std::abs(gains[i].r * factors[i].r - 1) < 0.005);
        CHECK(std::abs(gains[i].g * factors[i].g - 1) < 0.005);
        CHECK(std::abs(gains[i].b * factors[i].b - 1) < 0.005);
    }
}

TEST_CASE("a blender applies its gains to each frame, in the frame's order of channels") {
    const Size canvas{96, 32};
    const auto first = queue().upload(HostImage<Rgba8>({64, 32}, {50, 100, 200, 255}));
    const auto second = queue().upload(HostImage<Rgba8>({64, 32}, {200, 100, 50, 255}));
    BlendOptions options;
    options.blend = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    options.gain = true;
    const Blender blender(queue(), {{first, 0, 0}, {second, 32, 0}}, canvas, options);
    CHECK(std::abs(blender.gains()[0].r - 2) < 1e-3);
    CHECK(same_bits(pixels_in<Rgba8>(blender.blend(queue(), {first, second})),
                    HostImage<Rgba8>(canvas, {100, 100, 100, 255})));

    const auto darker_first = queue().upload(HostImage<Bgra8>({64, 32}, {80, 30, 10, 255}));
    const auto darker_second = queue().upload(HostImage<Bgra8>({64, 32}, {20, 30, 40, 255}));
    CHECK(same_bits(pixels_in<Bgra8>(blender.blend(queue(), {darker_first, darker_second})),
                    HostImage<Bgra8>(canvas, {40, 30, 20, 255})));
}

TEST_CASE("floats keep their range, and one that is no number does not spread") {
    const Size canvas{96, 32};
    const Rgba32f color{50.5F, 0.25F, -3, 1};
    const HostImage<Rgba32f> pixels({64, 32}, color);
    const auto second = queue().upload(pixels);
    pixels(0, 0) = {NAN, INFINITY, 0, 0};
    pixels(1, 0).g = NAN;
    const auto first = queue().upload(pixels);
    BlendOptions options;
    options.blend = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    options.seams.feather = GENERATE(0, 60);
    const auto panorama =
        pixels_in<Rgba32f>(Blender(queue(), {{first, 0, 0}, {second, 32, 0}}, canvas, options)
                               .blend(queue(), {first, second}));
    CHECK(panorama(0, 0).a == 0);
    CHECK(std::all_of(panorama.begin() + 2, panorama.end(), [&](Rgba32f pixel) {
        return std::abs(pixel.r - color.r) < 5e-4 && std::abs(pixel.g - color.g) < 1e-4 &&
               std::abs(pixel.b - color.b) < 3e-5 && pixel.a == 1;
    }));
}

TEST_CASE("stitching ten times the layers takes no more memory") {
    const Size canvas{512, 256};
    const Photo photo = photo_of({Mask({256, 128}, 255), 0, 0}, canvas);
    StitchOptions options = midway();
    options.seam_pixels = 1;
    const auto peak_of = [&](int count) {
        std::vector<Photo> photos(count, photo);
        for (int i = 0; i < count; ++i) {
            photos[i].x = i * 37 % 257;
            photos[i].y = i * 53 % 129;
        }
        queue().reset_peak_memory();
        const Stitched stitched = stitch_photos(photos, canvas, options);
        CHECK(owners_cover(photos, queue().download(stitched.owners)));
        return queue().memory_use().peak;
    };
    const std::size_t few = peak_of(6);
    CHECK(peak_of(60) < few + few / 10);
}

TEST_CASE("pictures that do not match their boxes are not stitched") {
    const auto stitch_with = [](Rect box, const Picture& second) {
        const Picture first = queue().upload(HostImage<Rgba8>({4, 4}, Rgba8{}));
        stitch(
            queue(), {{0, 0, 4, 4}, box}, [&](std::size_t i) { return i == 0 ? first : second; },
            {8, 4}, midway());
    };
    const Rect box{4, 0, 4, 4};
    CHECK_THROWS_WITH(stitch_with({5, 0, 4, 4}, {}), mentions("layer 1"));
    CHECK_THROWS_WITH(stitch_with(box, queue().image<Rgba8>({3, 4})), mentions("picture 1"));
    CHECK_THROWS_WITH(stitch_with(box, queue().image<Rgb8>({4, 4})), mentions("RGBA"));
    CHECK_THROWS_WITH(stitch_with(box, queue().image<Rgba16>({4, 4})), mentions("depth"));
}
