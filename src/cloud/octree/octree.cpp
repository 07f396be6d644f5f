// The tree's public face, and how the caller's points reach it.
#include "cloud/octree/body.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus {
namespace {

using Origin = std::array<double, 3>;
using detail::require;

void check_count(std::size_t count) {
    detail::require_between("octree", "the number of points", static_cast<double>(count), 0,
                            kMaxPoints);
}

void check(const HostPoints& points) {
    check_count(points.size);
    require(points.data != nullptr || points.size == 0, "octree", "the points are null");
    require(points.stride >= 3 * (points.doubles ? sizeof(double) : sizeof(float)), "octree",
            "stride is less than the size of x, y and z");
}

template <class Real> std::array<Real, 3> point_at(const HostPoints& points, std::size_t index) {
    std::array<Real, 3> point{};
    std::memcpy(point.data(), static_cast<const char*>(points.data) + index * points.stride,
                sizeof(point));
    return point;
}

// The median of a sample. Each of its evenly spread picks is the first finite point from there on.
Origin choose_origin(const HostPoints& points) {
    constexpr std::size_t kSampleSize = 1024;
    if (!points.doubles) {
        return {};
    }
    const std::size_t step = std::max<std::size_t>(points.size / kSampleSize, 1);
    std::vector<Origin> sample;
    for (std::size_t i = 0; i < points.size;) {
        const auto [x, y, z] = point_at<double>(points, i);
        const bool finite = std::isfinite(x) && std::isfinite(y) && std::isfinite(z);
        if (finite) {
            sample.push_back({x, y, z});
        }
        i += finite ? step : 1;
    }
    Origin origin{};
    for (std::size_t axis = 0; axis < origin.size() && !sample.empty(); ++axis) {
        const auto middle = sample.begin() + static_cast<std::ptrdiff_t>((sample.size() - 1) / 2);
        std::nth_element(sample.begin(), middle, sample.end(),
                         [axis](const Origin& a, const Origin& b) { return a[axis] < b[axis]; });
        origin[axis] = (*middle)[axis];
    }
    return origin;
}

template <class Real>
Buffer<Float3> upload_shifted(Queue& queue, const HostPoints& points, const Origin& origin) {
    static_assert(std::numeric_limits<float>::is_iec559, "too large a double must become infinite");
    constexpr std::size_t kChunk = std::size_t{1} << 18; // bounds the host's copy
    auto uploaded = queue.buffer<Float3>(points.size);
    std::vector<Float3> chunk;
    for (std::size_t first = 0; first < points.size; first += kChunk) {
        chunk.resize(std::min(kChunk, points.size - first));
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            const auto [x, y, z] = point_at<Real>(points, first + i);
            chunk[i] = {static_cast<float>(x - origin[0]), static_cast<float>(y - origin[1]),
                        static_cast<float>(z - origin[2])};
        }
        queue.upload(chunk.data(), uploaded.slice(first, chunk.size()));
    }
    return uploaded;
}

Buffer<Float3> upload_points(Queue& queue, const HostPoints& points, const Origin& origin) {
    if (points.doubles) {
        return upload_shifted<double>(queue, points, origin);
    }
    if (points.stride == sizeof(Float3) && origin == Origin{}) {
        return queue.upload(static_cast<const Float3*>(points.data), points.size);
    }
    return upload_shifted<float>(queue, points, origin);
}

} // namespace

PointsView::PointsView(const detail::DeviceRows& rows, std::size_t stride)
    : rows_(rows), stride_(stride) {
    detail::require_between("PointsView", "stride", static_cast<double>(stride), sizeof(Float3),
                            kMaxPoints);
    require(stride % sizeof(float) == 0, "PointsView", "stride is not a multiple of 4");
    // The last record needs only its x, y and z.
    width_ = (rows.row_bytes + stride - sizeof(Float3)) / stride;
    size_ = width_ * rows.rows;
    check_count(size_);
}

PointsView::PointsView(const BufferView<float>& records, std::size_t stride)
    : PointsView(records.bytes(), stride) {}

PointsView PointsView::slice(std::size_t first, std::size_t count) const {
    detail::check_slice(first, count, size_);
    PointsView part = *this;
    part.first_ += first;
    part.size_ = count;
    return part;
}

PointsView PointsView::select(const BufferView<std::int32_t>& indices) const {
    require(selection_.empty() && size_ == width_ * rows_.rows, "PointsView::select",
            "the view is already a slice or a selection");
    check_count(indices.size());
    PointsView chosen = *this;
    chosen.selection_ = indices;
    chosen.size_ = indices.size();
    return chosen;
}

Octree::Octree(Queue& queue, const PointsView& points)
    : body_(std::make_shared<detail::OctreeBody>(detail::build_octree(queue, points))) {}

Octree::Octree(Queue& queue, const HostPoints& points) {
    check(points);
    const Origin origin = choose_origin(points);
    detail::OctreeBody body = detail::build_octree(queue, upload_points(queue, points, origin));
    body.origin = origin;
    body_ = std::make_shared<detail::OctreeBody>(std::move(body));
}

std::size_t Octree::size() const {
    return body_->size;
}

std::size_t Octree::finite_size() const {
    return body_->finite_size;
}

std::size_t Octree::memory_bytes() const {
    return body_->planes.bytes().row_bytes + body_->nodes.bytes().row_bytes +
           body_->bounds.bytes().row_bytes;
}

Origin Octree::origin() const {
    return body_->origin;
}

Buffer<Float3> Octree::upload(Queue& queue, const HostPoints& queries) const {
    check(queries);
    return upload_points(queue, queries, body_->origin);
}

namespace detail {

PointSource::PointSource(const PointsView& view)
    : rows(view.rows_),
      selection(view.selection_), layout{static_cast<unsigned>(view.stride_ / sizeof(float)),
                                         static_cast<unsigned>(view.width_),
                                         static_cast<unsigned>(view.width_ * view.rows_.rows),
                                         static_cast<unsigned>(view.first_),
                                         static_cast<unsigned>(view.size_)} {}

void require_same_context(std::string_view operation, const Queue& queue, const Octree& tree) {
    require(tree.body().context.handle() == queue.context().handle(), operation,
            "the tree was built in another context than the queue's");
}

} // namespace detail
} // namespace ocellus
