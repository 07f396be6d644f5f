#include "cli/commands/superpixels/volumes.hpp"

#include <cstring>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "cli/files.hpp"
#include "cli/picture_range.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"
#include "cli/text.hpp"
#include "cli/volumes/slices.hpp"
#include "cli/volumes/values.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using io::Element;

/// With its channels in the file's order.
Stack stack_of(const cv::Mat& picture) {
    cv::Mat packed = picture.clone();
    if (picture.channels() >= 3) {
        cv::cvtColor(picture, packed,
                     picture.channels() == 3 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGBA);
    }
    const Element element = packed.depth() == CV_8U    ? Element::UInt8
                            : packed.depth() == CV_16U ? Element::UInt16
                                                       : Element::Float32;
    Stack stack{{{packed.cols, packed.rows, 1}}, packed.channels(), {element, {}, {}}};
    stack.frame.is_picture = true;
    stack.values.bytes.resize(packed.total() * packed.elemSize());
    std::memcpy(stack.values.bytes.data(), packed.data, stack.values.bytes.size());
    return stack;
}

Stack read_values(const Job& job, Axes axes) {
    if (job.frame_number()) {
        return stack_of(job.picture());
    }
    return axes.slices || is_stack_format(job.file()) ? read_stack(job.file(), axes)
                                                      : stack_of(read_stored(job.file()));
}

std::string size_of(const Frame& frame) {
    return size_text(frame.size) + (frame.is_picture ? "" : 'x' + std::to_string(frame.size.depth));
}

io::Array read_included(const fs::path& file, const Job& job, const Frame& frame, bool is_volume) {
    Stack mask = is_volume ? read_stack(file, {true, false}) : stack_of(read_mask(file));
    // nibabel's axes are the reverse of NumPy's, so equal sides would prove nothing.
    if (mask.frame.nifti_header.empty() != frame.nifti_header.empty()) {
        note(file.u8string() + ": a NIfTI file's first axis is taken to be the other file's last");
    }
    if (mask.frame.size != frame.size) {
        fail(job.file(), "is " + size_of(frame) + ", but " + file.u8string() + " is " +
                             size_of(mask.frame) + "; they must have the same size");
    }
    return to_mask(std::move(mask.values));
}

struct Found {
    std::vector<std::int32_t> labels;
    std::size_t count;
};

template <class Value>
Found divide(Queue& queue, const Stack& stack, const io::Array& mask, SupervoxelOptions options) {
    const Size3 size = stack.frame.size;
    const auto values = upload_volume(queue, stack.values.data<Value>(),
                                      {size.width * stack.channels, size.height, size.depth});
    const auto included =
        upload_volume(queue, mask.data<std::uint8_t>(), mask.bytes.empty() ? Size3() : size);
    options.mask = included;
    const Supervoxels found = supervoxels(queue, {values, stack.channels}, options);
    return {download_volume(queue, found.labels), static_cast<std::size_t>(found.count)};
}

Found divide(Job& job, Stack& stack, const io::Array& mask, const SupervoxelOptions& options) {
    auto* work = divide<float>;
    if (stack.values.element == Element::UInt8) {
        work = divide<std::uint8_t>;
    } else if (stack.values.element == Element::UInt16) {
        work = divide<std::uint16_t>;
    } else if (stack.values.element == Element::Int16) {
        work = divide<std::int16_t>;
    } else if (stack.values.element != Element::Float32) {
        stack.values = to_floats(stack.values);
    }
    return job.on_device([&](Queue& queue) { return work(queue, stack, mask, options); });
}

struct Region {
    std::int64_t voxels = 0;
    std::array<std::int64_t, 3> sums{};
    std::array<int, 3> first{INT_MAX, INT_MAX, INT_MAX};
    std::array<int, 3> last{};
};

struct Regions {
    std::vector<Region> places;
    cv::Mat1d means; ///< A row for each label, and a column for each channel.
};

template <class Value>
Regions measure(const Found& found, const Stack& stack, const Value* values) {
    Regions regions{std::vector<Region>(found.count),
                    cv::Mat1d(static_cast<int>(found.count), stack.channels, 0.0)};
    const auto [width, height, depth] = stack.frame.size;
    const std::int32_t* label = found.labels.data();
    for (int row = 0; row < height * depth; ++row) {
        std::array<int, 3> place{0, row % height, row / height};
        for (; place[0] < width; ++place[0], ++label, values += stack.channels) {
            if (*label < 0) {
                continue;
            }
            Region& region = regions.places[*label];
            ++region.voxels;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                region.sums[axis] += place[axis];
                region.first[axis] = std::min(region.first[axis], place[axis]);
                region.last[axis] = std::max(region.last[axis], place[axis]);
            }
            double* sums = regions.means[*label];
            std::transform(sums, sums + stack.channels, values, sums, std::plus<double>());
        }
    }
    for (int row = 0; row < regions.means.rows; ++row) {
        regions.means.row(row) /= static_cast<double>(regions.places[row].voxels);
    }
    return regions;
}

Csv region_table(const Regions& regions, const Stack& stack) {
    const std::size_t axes = stack.frame.is_picture ? 2 : 3;
    std::string header = axes == 2 ? "label,pixels,x,y,left,top,width,height"
                                   : "label,voxels,x,y,z,left,top,front,width,height,depth";
    for (int channel = 1; channel <= stack.channels; ++channel) {
        header += ",mean" + (stack.channels > 1 ? std::to_string(channel) : "");
    }
    Csv table(header);
    for (int label = 0; label < regions.means.rows; ++label) {
        const Region& region = regions.places[label];
        const auto for_each_axis = [&](const auto& cell_of) {
            for (std::size_t axis = 0; axis < axes; ++axis) {
                table.cell(cell_of(axis));
            }
        };
        table.cell(label);
        table.cell(region.voxels);
        for_each_axis(
            [&](auto axis) { return static_cast<float>(1.0 * region.sums[axis] / region.voxels); });
        for_each_axis([&](auto axis) { return region.first[axis]; });
        for_each_axis([&](auto axis) { return region.last[axis] - region.first[axis] + 1; });
        for (const double mean : regions.means.row(label)) {
            table.cell(static_cast<float>(mean));
        }
        table.end_row();
    }
    return table;
}

/// Red, green and blue are the means of the first, second and last third of the channels.
template <class Value> cv::Vec3f false_color(const Value* values, int channels) {
    cv::Vec3f color;
    for (int third = 0; third < 3; ++third) {
        const int first = third * channels / 3;
        const int count = std::max((third + 1) * channels / 3 - first, 1);
        color[2 - third] = static_cast<float>(
            std::accumulate(values + first, values + first + count, 0.0) / count);
    }
    return color;
}

/// The borders over the values, and with them the means.
template <class Value>
cv::Mat draw_preview(const Found& found, const Regions& regions, const Stack& stack,
                     const Value* values, Spacing spacing) {
    const Slices slices(stack.frame.size, spacing);
    const auto ground = cv::Vec3f::all(NAN);
    const cv::Mat means = slices.sample(
        [&](std::size_t voxel) {
            const std::int32_t label = found.labels[voxel];
            return label < 0 ? ground : false_color(regions.means[label], stack.channels);
        },
        ground);
    const cv::Mat colors = slices.sample(
        [&](std::size_t voxel) {
            return false_color(values + voxel * stack.channels, stack.channels);
        },
        ground);
    double low = 0;
    double high = 0;
    const cv::Mat levels = means.reshape(1);
    cv::minMaxLoc(levels, &low, &high, nullptr, nullptr, cv::abs(levels) <= FLT_MAX);
    const auto displayed = [&](const cv::Mat& floats) {
        const double gain = high > low ? 255 / (high - low) : 1;
        cv::Mat canvas;
        floats.convertTo(canvas, CV_8U, gain, -low * gain);
        return canvas;
    };
    cv::Mat outlined = displayed(colors);
    draw_borders(outlined,
                 slices.sample([&](std::size_t voxel) { return found.labels[voxel]; }, -1),
                 {0, 220, 255});
    slices.name(outlined);
    cv::Mat painted = displayed(means);
    const bool is_flat = stack.frame.size.depth == 1;
    draw_caption(painted,
                 std::to_string(found.count) + (is_flat ? " superpixels" : " supervoxels"));
    if (is_flat) {
        return side_by_side({outlined, painted});
    }
    outlined.push_back(painted);
    return outlined;
}

} // namespace

void divide_volume(Job& job, const VolumeOptions& volumes, SupervoxelRequest request) {
    const bool is_volume = volumes.takes(job);
    Stack stack = read_values(job, {is_volume, request.all_channels});
    const Spacing spacing =
        is_volume ? volumes.settle_spacing(job, stack.frame) : volumes.picture_spacing();
    request.options.spacing = spacing;
    // A picture's reader has applied --range already.
    if (const auto& range = given_range().range;
        range && !job.frame_number() && (is_volume || is_stack_format(job.file()))) {
        request.options.low = std::min(range->black, range->white);
        request.options.high = std::max(range->black, range->white);
    }
    const io::Array mask = request.mask.empty()
                               ? io::Array()
                               : read_included(request.mask, job, stack.frame, is_volume);
    Found found = divide(job, stack, mask, request.options);

    if (is_volume) {
        write_stack(job.output("labels.npy"), stack.frame, found.labels.data());
    } else {
        const cv::Mat1i labels(stack.frame.size.height, stack.frame.size.width,
                               found.labels.data());
        write_labels(job, labels, found.count, request.format);
    }
    with_values(stack.values, [&](const auto* values) {
        const Regions regions = measure(found, stack, values);
        region_table(regions, stack).write(job.output("superpixels.csv"));
        job.preview([&] { return draw_preview(found, regions, stack, values, spacing); });
    });
}

} // namespace ocellus::cli
