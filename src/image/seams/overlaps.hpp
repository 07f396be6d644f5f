#pragma once

#include "image/seams/feather.hpp"
#include "image/seams/layer_set.hpp"

namespace ocellus::detail {

/// For each cell of the canvas, the layers whose boxes meet it.
struct CellLists {
    /// As cell_at in cl/image/seams/coverage.h reads it.
    std::vector<int> members;
    int longest = 0;
};

/// Where the layers overlap, and the steps that share those pixels out.
class Overlaps {
public:
    Overlaps(Queue& queue, std::string_view operation, const LayerSet& layers);

    const Buffer<LayerBox>& boxes() const { return boxes_; }

    /// Each layer's distance from the pixels that only others cover, where it has company.
    Buffer<float> depths_within_coverage(DistanceMethod method) const;

    /// Depths that are `reach` where a layer owns, and fall with the distance from there.
    Buffer<float> depths_around_owned(const ImageView<std::uint16_t>& owners, float reach) const;

    /// Writes each pixel's owner, and all the layers' weights into one buffer.
    void share_out(const Buffer<float>& depths, const Transition& transition, int total,
                   const Buffer<std::uint16_t>& weights,
                   const ImageView<std::uint16_t>& owners) const;

private:
    /// The part of the canvas in which one layer's distances are found, and its planes of bits.
    struct Field {
        Rect place; ///< It starts at a strip's first column.
        Surface surface;
        Buffer<std::uint32_t> sites;
        Buffer<std::uint32_t> wanted;
    };

    std::optional<Rect> part_around(const LayerBox& box, int margin) const;
    std::vector<std::optional<Rect>> parts_with_nearest_sites() const;
    Field field_in(const std::optional<Rect>& part) const;
    void measure(DistanceMethod method, const Field& field, const LayerBox& box,
                 const Buffer<float>& depths) const;

    Queue& queue_;
    std::string_view operation_;
    const LayerSet& layers_;
    const Surface& surface_;
    CellLists cells_;
    Program program_;
    Buffer<int> members_;
    Buffer<LayerBox> boxes_;
    Buffer<std::uint32_t> areas_;
    Buffer<std::uint32_t> covered_;
    Buffer<std::uint32_t> shared_;
};

} // namespace ocellus::detail
