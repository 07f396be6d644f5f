#pragma once

// Neighbour search in point clouds.
//
// "Exact" means equal to brute force on the tree's float coordinates, with the squared distance
// (dx * dx + dy * dy) + dz * dz. Neighbours are ordered by that, then by index. Indices refer to
// the caller's order. A non-finite point is nobody's neighbour, and a non-finite query has none.
// On a GPU every search waits, to learn which queries need further launches.

#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

namespace ocellus {

namespace detail {
struct OctreeBody;
struct PointSource;
} // namespace detail

/// The most points in a tree, queries in a call, and neighbours of a query.
constexpr std::size_t kMaxPoints = std::size_t{1} << 30;

/// Points in the caller's host memory: x, y and z in a row, and `stride` bytes to the next point.
/// An array of pcl::PointXYZRGB is `{&cloud[0].x, cloud.size(), sizeof(cloud[0])}`.
struct HostPoints {
    HostPoints(const float* first_x, std::size_t count, std::size_t step = 3 * sizeof(float))
        : data(first_x), size(count), stride(step) {}
    HostPoints(const double* first_x, std::size_t count, std::size_t step = 3 * sizeof(double))
        : data(first_x), size(count), stride(step), doubles(true) {}
    HostPoints(const std::vector<Float3>& points) : data(points.data()), size(points.size()) {}
    HostPoints(const std::vector<std::array<double, 3>>& points)
        : data(points.data()), size(points.size()), stride(3 * sizeof(double)), doubles(true) {}

    const void* data;
    std::size_t size;
    std::size_t stride = 3 * sizeof(float);
    bool doubles = false;
};

/// Float points on the device that someone else owns. An image, such as depth_to_points returns,
/// is numbered y * width + x.
class OCELLUS_API PointsView {
public:
    PointsView() = default;
    PointsView(const BufferView<Float3>& points) : PointsView(points.bytes(), sizeof(Float3)) {}
    PointsView(const BufferView<Float4>& points) : PointsView(points.bytes(), sizeof(Float4)) {}
    PointsView(const ImageView<Float3>& points) : PointsView(points.bytes(), sizeof(Float3)) {}
    PointsView(const ImageView<Float4>& points) : PointsView(points.bytes(), sizeof(Float4)) {}
    /// Records of `stride` bytes, a multiple of 4, that each start with x, y and z.
    PointsView(const BufferView<float>& records, std::size_t stride);

    std::size_t size() const { return size_; }

    /// `count` of the points, from `first` on.
    PointsView slice(std::size_t first, std::size_t count) const;
    /// The points at `indices`, in that order. An index out of range gives a non-finite point.
    /// A view selects only once, and before it is sliced.
    PointsView select(const BufferView<std::int32_t>& indices) const;

private:
    friend struct detail::PointSource;
    PointsView(const detail::DeviceRows& rows, std::size_t stride);

    detail::DeviceRows rows_;
    std::size_t stride_ = sizeof(Float3);
    std::size_t width_ = 0;
    std::size_t first_ = 0;
    std::size_t size_ = 0;
    BufferView<std::int32_t> selection_;
};

/// A cloud, ordered for search. It holds its own copy of the points and never changes, so copies
/// share it and any queue of its context may search it, on any thread.
class OCELLUS_API Octree {
public:
    /// Waits for the build. The cloud may be empty.
    Octree(Queue& queue, const PointsView& points);
    /// Doubles become floats after origin() is subtracted, so survey coordinates keep their
    /// millimetres up to about 8 km from the middle of the cloud.
    Octree(Queue& queue, const HostPoints& points);

    /// How many points were given, and how many of those are finite.
    std::size_t size() const;
    std::size_t finite_size() const;
    /// The device memory that the tree keeps.
    std::size_t memory_bytes() const;

    /// For doubles, a coordinate near the median of each axis; otherwise zero. All points on the
    /// device, queries included, are relative to it.
    std::array<double, 3> origin() const;
    /// Brings queries to the device, relative to origin().
    Buffer<Float3> upload(Queue& queue, const HostPoints& queries) const;
    /// The cloud in the caller's order, relative to origin(), with NaN for non-finite points.
    Buffer<Float3> points(Queue& queue) const;

    const detail::OctreeBody& body() const { return *body_; }

private:
    std::shared_ptr<const detail::OctreeBody> body_;
};

struct NearestOptions {
    int k = 1;
    /// Only neighbours at this distance or less are returned.
    float max_distance = std::numeric_limits<float>::infinity();
    /// Above 0, the i-th neighbour returned is at most (1 + epsilon) times as far as the true i-th.
    float epsilon = 0;
    /// Descend once, into the query's own cell or else the nearest child, and stop as soon as k
    /// points are found. The fastest search, but its error has no bound.
    bool approximate = false;
    /// `distances` holds their squares instead.
    bool squared = false;
};
OCELLUS_API OptionTable option_table(NearestOptions& options);

/// Row q, the k entries from q * k on, belongs to query q. It is padded with -1 and infinity.
struct Neighbors {
    Buffer<std::int32_t> indices;
    Buffer<float> distances;
};

/// The k nearest points to each query. A query that is a point of the cloud finds itself.
OCELLUS_API Neighbors k_nearest(Queue& queue, const Octree& tree, const PointsView& queries,
                                const NearestOptions& options = {}, Neighbors reuse = {});

struct RadiusOptions {
    /// A point is in range if its distance, rounded to float as it is returned, is at most this.
    float radius = 0;
    /// If not empty, one radius for each query, in place of `radius`. Negative or NaN finds
    /// nothing.
    BufferView<float> radii;
    /// Keep only this many, the nearest, for each query. 0 keeps all.
    int max_neighbors = 0;
    /// `distances` holds their squares instead.
    bool squared = false;
};
OCELLUS_API OptionTable option_table(RadiusOptions& options);

/// The entries from offsets[q] up to offsets[q + 1] belong to query q.
struct RadiusNeighbors {
    Buffer<std::int64_t> offsets;
    Buffer<std::int32_t> indices;
    Buffer<float> distances;
    /// How many points are in range of each query, whatever `max_neighbors` kept.
    Buffer<std::int32_t> counts;
};

/// How many points are in range of each query. `max_neighbors` does not apply.
OCELLUS_API Buffer<std::int32_t> radius_count(Queue& queue, const Octree& tree,
                                              const PointsView& queries,
                                              const RadiusOptions& options,
                                              Buffer<std::int32_t> reuse = {});

/// All points in range of each query, nearest first. Waits to learn how many there are, and throws
/// OutOfMemory if they do not fit on the device.
OCELLUS_API RadiusNeighbors radius_search(Queue& queue, const Octree& tree,
                                          const PointsView& queries, const RadiusOptions& options,
                                          RadiusNeighbors reuse = {});

/// Receives the results for consecutive queries from `first_query` on; its offsets start at 0.
using RadiusBatchHandler = std::function<void(std::size_t first_query, const RadiusNeighbors&)>;

/// radius_search for results of any size. Calls `handle` in order with batches of at most
/// `batch_size` neighbours, at 8 bytes each; a single query with more is a batch by itself.
OCELLUS_API void radius_search_in_batches(Queue& queue, const Octree& tree,
                                          const PointsView& queries, const RadiusOptions& options,
                                          const RadiusBatchHandler& handle,
                                          std::size_t batch_size = std::size_t{1} << 24);

/// Which of its two sides a normal points to.
enum class Orient {
    /// Toward the viewpoint; but up if that is left at zero and the cloud lies at map coordinates,
    /// more than 10,000 units and 20 times its own size from there.
    Auto,
    Viewpoint,
    Up, ///< Along z.
    /// As its neighbours do. On each connected surface the highest point's normal points up, which
    /// on a closed one is outward. For at most 2^28 points.
    Consistent,
};

struct CloudNormalOptions {
    /// The neighbourhood is the k (3 or more) nearest points within `radius`, itself included.
    /// With k = 0 it is all points within `radius`, which must then be finite. Only the nearest
    /// 2^18 of a larger neighbourhood count.
    int k = 16;
    float radius = std::numeric_limits<float>::infinity();
    /// Normals point toward it. In the caller's coordinates, not relative to the tree's origin.
    std::array<double, 3> viewpoint{};
    Orient orient = Orient::Auto;
};
OCELLUS_API OptionTable option_table(CloudNormalOptions& options);

/// One entry for each point, in the caller's order. Both are NaN for a non-finite point, and for a
/// neighbourhood of fewer than three points or of ones on a line.
struct CloudNormals {
    Buffer<Float3> normals;
    /// The share of the neighbourhood's variance that lies along the normal: 0 to 1/3.
    Buffer<float> curvature;
};

/// The unit normal of the least-squares plane through each point's neighbourhood. Works in batches
/// of bounded memory, and waits.
OCELLUS_API CloudNormals cloud_normals(Queue& queue, const Octree& tree,
                                       const CloudNormalOptions& options = {},
                                       CloudNormals reuse = {});

} // namespace ocellus
