#include "cli/commands/distance/volumes.hpp"

#include <cstring>

#include <opencv2/core.hpp>

#include "cli/commands/distance/preview.hpp"
#include "cli/files.hpp"
#include "cli/picture_range.hpp"
#include "cli/pictures.hpp"
#include "cli/volumes/slices.hpp"
#include "cli/volumes/values.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// Each value or colour is a label, and what would be a mask's site is 0.
Stack read_colored_labels(const fs::path& file) {
    const cv::Mat stored = read_stored(file);
    cv::Mat wide;
    stored.convertTo(wide, CV_64F);
    if (stored.channels() > 1) {
        constexpr double kLevels = 65536;
        const cv::Mat weights = cv::Mat(cv::Matx14d(1, kLevels, kLevels * kLevels, 0));
        cv::transform(wide, wide, weights.colRange(0, stored.channels()));
    }
    wide.setTo(-1, wide == 0);
    wide.setTo(0, read_mask(file) == 0);
    Stack stack{{{wide.cols, wide.rows, 1}}, 1, {io::Element::Float64, {}, {}}};
    stack.frame.is_picture = true;
    stack.values.bytes.resize(wide.total() * sizeof(double));
    std::memcpy(stack.values.bytes.data(), wide.data, stack.values.bytes.size());
    return stack;
}

/// A picture's reader would round integers of 32 bits and more.
Stack read_label_picture(const fs::path& file) {
    check_is_picture(file, "--volume");
    if (is_stack_format(file)) {
        Stack stack = read_stack(file, {false, file.extension() == ".npy"});
        if (stack.channels == 1) {
            return stack;
        }
    }
    return read_colored_labels(file);
}

/// With --range, black and all that lies beyond it count as zero.
io::Array mask_of(io::Array values) {
    const std::optional<ValueRange> range = given_range().range;
    if (!range) {
        return to_mask(std::move(values));
    }
    io::Array mask{io::Element::UInt8, {}, std::vector<std::byte>(values.count())};
    with_values(values, [&](const auto* from) {
        std::transform(from, from + values.count(), mask.bytes.begin(), [&](double value) {
            return std::byte{(value - range->black) * (range->white - range->black) > 0};
        });
    });
    return mask;
}

/// Tells each tenth that is done.
std::function<void(double)> progress_of(const Job& job) {
    return [&job, told = -1](double share) mutable {
        const auto percent = static_cast<int>(share * 100);
        if (std::exchange(told, percent / 10) != percent / 10) {
            note(job.label() + " goes through the device in slabs: " + std::to_string(percent) +
                 "% done");
        }
    };
}

/// In voxels, from the nearest sites.
std::vector<std::int64_t> squares_to(const std::vector<std::int32_t>& nearest, Size3 size) {
    const auto place = [&](std::int64_t voxel) {
        const std::int64_t row = voxel / size.width;
        return cv::Vec3d(voxel % size.width, row % size.height, std::int64_t{row / size.height});
    };
    std::vector<std::int64_t> squares(nearest.size(), -1);
    for (std::size_t voxel = 0; voxel < nearest.size(); ++voxel) {
        if (nearest[voxel] >= 0) {
            const cv::Vec3d way = place(nearest[voxel]) - place(static_cast<std::int64_t>(voxel));
            squares[voxel] = static_cast<std::int64_t>(way.dot(way));
        }
    }
    return squares;
}

} // namespace

void measure_volume(Job& job, const VolumeOptions& volumes, VolumeDistanceRequest request) {
    if (request.labels && given_range().range) {
        fail(job.file(), "holds labels, which have no --range");
    }
    const bool is_volume = volumes.takes(job);
    Stack stack =
        is_volume ? read_stack(job.file(), {true, false}) : read_label_picture(job.file());
    const Frame& frame = stack.frame;
    VolumeDistanceOptions options = request.options;
    options.spacing =
        is_volume ? volumes.settle_spacing(job, stack.frame) : volumes.picture_spacing();
    options.nearest = options.nearest || request.squared;
    const Spacing& spacing = options.spacing;
    if (request.squared && (spacing.x != spacing.y || spacing.x != spacing.z)) {
        fail(job.file(), "has unequal spacings, and --squared needs equal spacings");
    }

    const io::Array voxels = request.labels ? to_labels(job.file(), std::exchange(stack.values, {}))
                                            : mask_of(std::move(stack.values));
    std::vector<float> distance(frame.size.voxels());
    std::vector<std::int32_t> nearest(options.nearest ? distance.size() : 0);
    const HostVolumeDistances result{distance.data(), nearest.data(), request.memory_limit,
                                     progress_of(job)};
    job.on_device([&](Queue& queue) {
        request.labels
            ? label_distances(queue, voxels.data<std::int32_t>(), frame.size, options, result)
            : volume_distances(queue, voxels.data<std::uint8_t>(), frame.size, options, result);
    });

    if (std::isinf(distance[0])) {
        note(job.label() + " has no voxel to measure to, so its distances are infinite");
    }
    write_stack(job.output(request.distance_file), frame, distance.data());
    if (request.squared) {
        write_stack(job.output("squared.npy"), frame, squares_to(nearest, frame.size).data());
    }
    if (request.options.nearest) {
        for (std::int32_t& site : nearest) {
            site = site < 0 ? site : static_cast<std::int32_t>(index_in_npy(frame, site));
        }
        write_stack(job.output("nearest.npy"), frame, nearest.data());
    }
    job.preview([&] {
        const Slices slices(frame.size, spacing);
        cv::Mat canvas =
            draw_distances(slices.sample([&](std::size_t voxel) { return distance[voxel]; }, NAN));
        slices.name(canvas);
        return canvas;
    });
}

} // namespace ocellus::cli
