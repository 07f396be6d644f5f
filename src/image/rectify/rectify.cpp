#include "image/rectify/rectify.hpp"

#include "geometry/page_shape.hpp"
#include "image/rectangles/types.h"
#include "primitives/pictures.hpp"
#include "runtime/option_table.hpp"

#include <cmath>

namespace ocellus {

namespace detail {

namespace {

using quads::Homography;
using quads::kLensMeshCells;

constexpr std::string_view kOperation = "rectify";
// The tangent of 65 degrees. A pinhole picture of a wider view is mostly its stretched rim.
constexpr double kWidestRay = 2.14;
// An undistorted picture's sides are at most this much longer than the original's.
constexpr double kMostGrowth = 1.25;
// Each way, for one pixel of a result that is smaller than its source.
constexpr double kMostSamples = 16;
constexpr int kLongestSide = 1 << 15;
constexpr std::size_t kSamplesPerLaunch = 1 << 25;

/// A box of rays, as x / z and y / z.
struct Field {
    Point low = {kWidestRay, kWidestRay};
    Point high = {-kWidestRay, -kWidestRay};

    void include(const Point& ray) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], ray[axis]);
            high[axis] = std::max(high[axis], ray[axis]);
        }
    }
    double width() const { return high[0] - low[0]; }
    double height() const { return high[1] - low[1]; }
};

/// The rays of a grid over the picture, where the lens has them.
Field field_of_view(const Intrinsics& camera, Size size) {
    constexpr int kCells = 16;
    Field field;
    for (int row = 0; row <= kCells; ++row) {
        for (int column = 0; column <= kCells; ++column) {
            const auto [x, y] = pixel_ray(camera, 1.0 * size.width * column / kCells - 0.5,
                                          1.0 * size.height * row / kCells - 0.5);
            if (!std::isnan(x)) {
                field.include({std::clamp(x, -kWidestRay, kWidestRay),
                               std::clamp(y, -kWidestRay, kWidestRay)});
            }
        }
    }
    require(field.width() > 0 && field.height() > 0, "rectangles",
            "the camera's lens model has no rays within the picture");
    return field;
}

/// The pixels at which the rays of a grid over `field` appear.
std::vector<Float2> lens_mesh(const Intrinsics& camera, const Field& field) {
    std::vector<Float2> mesh;
    for (int row = 0; row <= kLensMeshCells; ++row) {
        for (int column = 0; column <= kLensMeshCells; ++column) {
            const auto [u, v] =
                project(camera, field.low[0] + field.width() * column / kLensMeshCells,
                        field.low[1] + field.height() * row / kLensMeshCells, 1);
            mesh.push_back({static_cast<float>(u), static_cast<float>(v)});
        }
    }
    return mesh;
}

/// From the pixels of an image of `size` to the quadrilateral that its outer corners lie on.
Homography homography_to(const FourPoints& corners, Size size) {
    const std::array<double, 9> entries = homography_from_image(size, corners);
    Homography homography{};
    std::transform(entries.begin(), entries.end(), homography.m,
                   [](double entry) { return static_cast<float>(entry); });
    return homography;
}

/// What a result shows: all between `corners`, which are points of `mesh` unless that is empty.
struct Source {
    FourPoints corners;
    std::vector<Float2> mesh;
};

/// `corners` are pixels, or rays if there is a `lens`.
Source flat_source(FourPoints corners, const std::optional<Intrinsics>& lens) {
    if (!lens) {
        return {corners, {}};
    }
    Field field = {corners[0], corners[0]};
    for (const Point& corner : corners) {
        field.include(corner);
    }
    for (auto& [x, y] : corners) {
        x = (x - field.low[0]) / field.width() * kLensMeshCells;
        y = (y - field.low[1]) / field.height() * kLensMeshCells;
    }
    return {corners, lens_mesh(*lens, field)};
}

Source bent_source(const PageShape& shape) {
    constexpr double kEnd = kLensMeshCells;
    return {{{{0, 0}, {kEnd, 0}, {kEnd, kEnd}, {0, kEnd}}}, shape.mesh(kLensMeshCells)};
}

void resample(Queue& queue, const PictureView& picture, const Source& source, Size samples,
              const Picture& result) {
    const Buffer<Float2> mesh = source.mesh.empty() ? Buffer<Float2>() : queue.upload(source.mesh);
    const Program program(queue, "image/rectify/rectify.cl", picture_defines(picture.format()));
    const Homography homography = homography_to(source.corners, result.size());
    const std::size_t rows_per_launch = kSamplesPerLaunch / (samples.area() * result.width());
    in_parts(result.height(), rows_per_launch, [&](int top, std::size_t rows) {
        program.launch("resample", items(result.width(), rows), top, picture, picture.size(),
                       homography, mesh, samples, result,
                       Size{result.width(), top + static_cast<int>(rows)});
    });
}

/// The longer of side `first` and its opposite, in pixels.
double longer_side(const Corners& corners, std::size_t first) {
    const auto length = [&](std::size_t side) {
        const Float2 from = corners[side];
        const Float2 to = corners[(side + 1) % 4];
        return std::hypot(double{to.x} - from.x, double{to.y} - from.y);
    };
    return std::max(length(first), length(first + 2));
}

int whole_pixels(double length) {
    return static_cast<int>(std::clamp(std::round(length), 1.0, 1.0 * kLongestSide));
}

Size natural_size(const Corners& corners, double aspect_ratio) {
    require_positive(kOperation, "the quad's aspect_ratio", aspect_ratio);
    const double width = std::max(longer_side(corners, 0), longer_side(corners, 1) * aspect_ratio);
    const double height = width / aspect_ratio;
    require(std::max(width, height) <= kLongestSide, kOperation,
            "the result would be over 32768 pixels long; give its size");
    return {whole_pixels(width), whole_pixels(height)};
}

/// Linear interpolation alone copes with shrinking by a quarter.
int samples_for(double source_length, int length) {
    return static_cast<int>(
        std::clamp(std::ceil(source_length / length - 0.25), 1.0, kMostSamples));
}

} // namespace

PinholePicture undistort_picture(Queue& queue, const PictureView& picture,
                                 const Intrinsics& camera) {
    const Field field = field_of_view(camera, picture.size());
    const double scale = std::min({1.0, kMostGrowth * picture.width() / (camera.fx * field.width()),
                                   kMostGrowth * picture.height() / (camera.fy * field.height())});
    const Size size = {whole_pixels(scale * camera.fx * field.width()),
                       whole_pixels(scale * camera.fy * field.height())};
    PinholePicture ideal = {queue.picture(picture.format(), size), {}};
    ideal.camera.fx = size.width / field.width();
    ideal.camera.fy = size.height / field.height();
    ideal.camera.cx = -field.low[0] * ideal.camera.fx - 0.5;
    ideal.camera.cy = -field.low[1] * ideal.camera.fy - 0.5;
    const auto& [low, high] = field;
    const int samples = samples_for(1 / scale, 1);
    resample(queue, picture, flat_source({low, {high[0], low[1]}, high, {low[0], high[1]}}, camera),
             {samples, samples}, ideal.picture);
    return ideal;
}

} // namespace detail

OptionTable option_table(RectifyOptions& options) {
    return {
        OptionInfo("size", &options.size, "Size of the crops; else each keeps its own shape")
            .range(1, detail::kLongestSide),
    };
}

Picture rectify(Queue& queue, const PictureView& picture, const Quad& quad,
                const RectifyOptions& options, Picture reuse) {
    using namespace detail;
    require(!picture.empty(), kOperation, "the picture is empty");
    require(options.size == Size{} || !options.size.empty(), kOperation,
            "size must be positive both ways, or 0x0");
    check_options(kOperation, options);
    if (options.camera) {
        validate(*options.camera);
    }
    const auto lens =
        options.camera && is_distorted(*options.camera) ? options.camera : std::nullopt;
    checked_rays(kOperation, quad.corners, lens);
    const PageShape shape(quad, picture.size(), options.camera);
    const Corners& corners = shape.corners();
    const Size size =
        options.size.empty() ? natural_size(corners, quad.aspect_ratio) : options.size;
    reuse_or_allocate(queue, reuse, picture.format(), size);
    const Size samples = {samples_for(longer_side(corners, 0), size.width),
                          samples_for(longer_side(corners, 1), size.height)};
    resample(queue, picture,
             shape.is_bent() ? bent_source(shape) : flat_source(corner_rays(corners, lens), lens),
             samples, reuse);
    return reuse;
}

} // namespace ocellus
