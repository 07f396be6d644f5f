#include "bench/inputs.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/scene.hpp"
#include "scenes/superpixel_checks.hpp"

#include <ocellus/batch.hpp>

#include <algorithm>
#include <array>

#ifdef OCELLUS_HAS_XIMGPROC
#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/slic.hpp>
#endif

namespace ocellus::bench {
namespace {

constexpr int kColorSize = 32;
/// The cells of the pictures whose quality is scored are about this large.
constexpr int kScoredSize = 16;
constexpr int kRgbdSize = 16;

SuperpixelOptions of_size(int size, bool refine = false) {
    SuperpixelOptions options;
    options.size = size;
    options.refine = refine;
    return options;
}

/// The mean squared difference between a pixel's green and the mean of its label's.
template <class LabelAt>
double spread(const HostImage<Bgr8>& picture, std::size_t count, const LabelAt& label_at) {
    std::vector<std::pair<double, double>> sums(count);
    double squares = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            auto& [pixels, total] = sums[label_at(x, y)];
            pixels += 1;
            total += picture(x, y).g;
            squares += picture(x, y).g * picture(x, y).g;
        }
    }
    for (const auto& [pixels, total] : sums) {
        squares -= total * total / std::max(pixels, 1.0);
    }
    return squares / static_cast<double>(picture.size().area());
}

void check_labels(Row& row, const HostImage<Bgr8>& picture, const scenes::Labels& labels, int count,
                  int size) {
    const int columns = picture.width() / size + 1;
    const int squares = columns * (picture.height() / size + 1);
    row.check(*std::min_element(labels.begin(), labels.end()) == 0 &&
                  scenes::label_fault(labels, count).empty(),
              "every pixel has a label, and every label is one region");
    row.check(count > 0.8 * squares && count <= squares + 1, "the count suits the size");
    row.check(spread(picture, count, labels) <
                  0.8 * spread(picture, squares,
                               [&](int x, int y) { return y / size * columns + x / size; }),
              "superpixels are more uniform than squares");
    row.note(std::to_string(count) + " superpixels");
}

/// With the conversion to Lab and connectivity, as ours.
void time_slic([[maybe_unused]] Row& row, [[maybe_unused]] const HostImage<Bgr8>& picture,
               [[maybe_unused]] const SuperpixelOptions& options) {
#ifdef OCELLUS_HAS_XIMGPROC
    if (!row.wants_cpu_peers()) {
        return;
    }
    const cv::Mat color(picture.height(), picture.width(), CV_8UC3, picture.data());
    cv::Mat lab;
    cv::Mat labels;
    row.peer("OpenCV SLIC", [&] {
        cv::cvtColor(color, lab, cv::COLOR_BGR2Lab);
        const auto slic = cv::ximgproc::createSuperpixelSLIC(lab, cv::ximgproc::SLIC, options.size);
        slic->iterate(options.iterations);
        slic->enforceLabelConnectivity();
        slic->getLabels(labels);
    });
#endif
}

void time_color(Row& row, const HostImage<Bgr8>& picture, const SuperpixelOptions& options) {
    Queue& queue = row.queue();
    const auto on_device = queue.upload(picture);
    Superpixels result;
    row.moves(picture.size().area() * (sizeof(Bgr8) + sizeof(std::int32_t)));
    row.resident([&] { result = superpixels(queue, on_device, options, std::move(result)); });
    const scenes::Labels labels = queue.download(result.labels);
    check_labels(row, picture, labels, result.count(), options.size);
    row.host([&] {
        result = superpixels(queue, queue.upload(picture), options, std::move(result));
        queue.download(result.labels, labels);
        queue.download(result.regions);
    });
}

/// A video loop: while one frame is computed, the next comes up and the last goes down.
void time_stream(Row& row) {
    constexpr int kFrames = 24;
    struct Slot {
        PinnedImage<Bgr8> frame;
        Image<Bgr8> picture;
        Superpixels result;
        PinnedImage<std::int32_t> labels;
        PinnedImage<Superpixel> regions;
        Event uploaded, downloaded;
    };
    Queue& queue = row.queue();
    Queue uploads(queue.context());
    Queue downloads(queue.context());
    const HostImage<Bgr8> picture = photograph(row);
    const SuperpixelOptions options = of_size(kColorSize);
    const Size most_regions{kFullHd.width / kColorSize + 1, kFullHd.height / kColorSize + 1};
    std::array<Slot, 3> slots;
    for (Slot& slot : slots) {
        slot.frame = queue.pinned<Bgr8>(kFullHd);
        slot.picture = queue.image<Bgr8>(kFullHd);
        slot.labels = queue.pinned<std::int32_t>(kFullHd);
        slot.regions = queue.pinned<Superpixel>(most_regions);
        std::copy(picture.begin(), picture.end(), slot.frame.begin());
    }
    const auto upload = [&](int frame) {
        Slot& slot = slots[frame % slots.size()];
        slot.uploaded = uploads.upload_async(slot.frame, slot.picture);
    };
    row.moves(kFullHd.area() * (sizeof(Bgr8) + sizeof(std::int32_t)));
    row.host(
        [&] {
            upload(0);
            for (int frame = 0; frame < kFrames; ++frame) {
                if (frame + 1 < kFrames) {
                    upload(frame + 1);
                }
                Slot& slot = slots[frame % slots.size()];
                slot.downloaded.wait();
                queue.wait(slot.uploaded);
                slot.result = superpixels(queue, slot.picture, options, std::move(slot.result));
                downloads.wait(queue.mark());
                downloads.download_async(slot.result.labels, slot.labels);
                slot.downloaded = downloads.download_async(slot.result.regions, slot.regions);
            }
            downloads.finish();
        },
        kFrames);
    for (const Slot& slot : slots) {
        check_labels(row, picture, slot.labels, slot.result.count(), options.size);
    }
}

/// Times are for each picture.
void time_batch(Row& row) {
    constexpr int kPictures = 64;
    const HostImage<Bgr8> stack = small_photographs(row, kPictures);
    const Size size{stack.width(), stack.height() / kPictures};
    SuperpixelOptions options;
    options.count = 600;
    Queue& queue = row.queue();
    const auto on_device = queue.upload(stack);
    std::vector<PictureView> pictures(kPictures);
    for (int i = 0; i < kPictures; ++i) {
        pictures[i] = on_device.region({0, i * size.height, size.width, size.height});
    }
    SuperpixelBatch result;
    const auto compute = [&] {
        result = batch_superpixels(queue, pictures, options, {}, std::move(result));
    };
    row.moves(size.area() * (sizeof(Bgr8) + sizeof(std::int32_t)));
    row.resident(compute, kPictures);
    Superpixels single;
    for (int i = 0; i < kPictures; ++i) {
        single = superpixels(queue, pictures[i], options, std::move(single));
        row.check(scenes::same_bits(queue.download(result.labels.slice(i)),
                                    queue.download(single.labels)),
                  "each picture's labels are those of a single call");
    }
    const scenes::Labels labels(stack.size());
    row.host(
        [&] {
            queue.upload(stack, on_device);
            compute();
            queue.download(result.labels.rows(), labels);
            queue.download(result.regions);
        },
        kPictures);
    row.peer(
        "our single calls",
        [&] {
            for (const PictureView& picture : pictures) {
                single = superpixels(queue, picture, options, std::move(single));
            }
        },
        kPictures);
}

struct RgbdFrame {
    HostImage<Bgr8> color;
    HostImage<std::uint16_t> depth;
    DepthEncoding encoding;
    Intrinsics camera;
};

/// A desk from the TUM data set, or a generated room.
RgbdFrame rgbd_frame(Row& row) {
    constexpr double kScale = 5000;
    const auto color = row.data_file("rgbd/color/tum_desk.png");
    const auto depth = row.data_file("rgbd/depth/tum_desk.png");
    if (color && depth) {
        return {read_color(*color),
                read_values(*depth),
                DepthEncoding::depth(kScale),
                {525, 525, 319.5, 239.5}};
    }
    const scenes::Viewpoint view = scenes::room_viewpoint();
    const scenes::Rendering room = scenes::render(scenes::room_scene(), view);
    return {to_bgr(room.color),
            scenes::to_16_bit(scenes::add_noise(room.depth, scenes::kinect_noise(), 1), kScale),
            DepthEncoding::depth(kScale), view.camera};
}

void time_rgbd(Row& row, const SuperpixelOptions& options) {
    const RgbdFrame frame = rgbd_frame(row);
    Queue& queue = row.queue();
    const auto color = queue.upload(frame.color);
    const auto depth = queue.upload(frame.depth);
    Superpixels result;
    const auto compute = [&] {
        result = superpixels(queue, color, DepthView(depth, frame.encoding), frame.camera, options,
                             std::move(result));
    };
    row.moves(color.size().area() * (sizeof(Bgr8) + sizeof(std::uint16_t) + sizeof(std::int32_t)));
    row.resident(compute);
    const scenes::Labels labels = queue.download(result.labels);
    check_labels(row, frame.color, labels, result.count(), options.size);
    row.host([&] {
        queue.upload(frame.color, color);
        queue.upload(frame.depth, depth);
        compute();
        queue.download(result.labels, labels);
        queue.download(result.regions);
        queue.download(result.surfaces);
    });
}

void superpixel_workloads(Bench& bench) {
    const std::string color = "superpixels-1080p";
    bench.row(color, "", [](Row& row) {
        const HostImage<Bgr8> picture = photograph(row);
        time_color(row, picture, of_size(kColorSize));
        time_slic(row, picture, of_size(kColorSize));
    });
    bench.row(color, "refine",
              [](Row& row) { time_color(row, photograph(row), of_size(kColorSize, true)); });
    bench.row(color, "size 16",
              [](Row& row) { time_color(row, photograph(row), of_size(kScoredSize)); });
    bench.row(color, "size 16, refine",
              [](Row& row) { time_color(row, photograph(row), of_size(kScoredSize, true)); });
    bench.row("superpixels-batch", "", time_batch);
    bench.row(color, "stream", time_stream);
    for (const Size size : {Size{640, 480}, Size{3840, 2160}, Size{6000, 4000}}) {
        bench.row(color, std::to_string(size.width) + "x" + std::to_string(size.height),
                  [&](Row& row) { time_color(row, photograph(row, size), of_size(kColorSize)); });
    }
    bench.row("superpixels-rgbd", "", [](Row& row) { time_rgbd(row, of_size(kRgbdSize)); });
    bench.row("superpixels-rgbd", "nasp", [](Row& row) {
        SuperpixelOptions options = of_size(kRgbdSize);
        options.metric = SuperpixelMetric::Nasp;
        options.update = SuperpixelUpdate::Bilateral;
        options.sigmas = {100, 50, 100, 200};
        time_rgbd(row, options);
    });
}

const Registration kRegistered(superpixel_workloads);

} // namespace
} // namespace ocellus::bench
