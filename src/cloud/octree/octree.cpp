// The tree's public face, and the views of points that it takes.
#include "cloud/octree/body.hpp"
#include "cloud/octree/host_points.hpp"

namespace ocellus {

using detail::require;

PointsView::PointsView(const detail::DeviceRows& rows, std::size_t stride)
    : rows_(rows), stride_(stride) {
    detail::require_between("PointsView", "stride", static_cast<double>(stride), sizeof(Float3),
                            kMaxPoints);
    require(stride % sizeof(float) == 0, "PointsView", "stride is not a multiple of 4");
    // The last record needs only its x, y and z.
    width_ = (rows.row_bytes + stride - sizeof(Float3)) / stride;
    size_ = width_ * rows.rows;
    detail::check_point_count("octree", size_);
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
    detail::check_point_count("octree", indices.size());
    PointsView chosen = *this;
    chosen.selection_ = indices;
    chosen.size_ = indices.size();
    return chosen;
}

Octree::Octree(Queue& queue, const PointsView& points)
    : body_(std::make_shared<detail::OctreeBody>(detail::build_octree(queue, points))) {}

Octree::Octree(Queue& queue, const HostPoints& points) {
    detail::check_points("octree", points);
    const detail::Coordinates origin = detail::choose_origin(points);
    auto body = detail::build_octree(queue, detail::upload_points(queue, points, origin));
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

std::array<double, 3> Octree::origin() const {
    return body_->origin;
}

Buffer<Float3> Octree::upload(Queue& queue, const HostPoints& queries) const {
    detail::check_points("octree", queries);
    return detail::upload_points(queue, queries, body_->origin);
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
