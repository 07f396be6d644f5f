#pragma once

// The steps of a distance transform of a volume. cl/volume/edt/lines.h describes the method.

#include "volume/volume.hpp"

#include <ocellus/volume_distance.hpp>

namespace ocellus::detail::edt {

#include "volume/edt/lines.h"

/// Refuses what neither a volume on the device nor one on the host may ask for.
void check_request(const char* operation, Size3 size, const VolumeDistanceOptions& options,
                   bool has_labels);

/// The spacings as costs, in a unit that is at most the least of them.
struct Metric {
    explicit Metric(const VolumeDistanceOptions& options);

    float weight_x;
    float weight_y;
    float weight_z;
    /// Costs are cut to this, which is past the greatest distance wanted. It bounds every search.
    float ceiling;
    Scale scale{};
};

/// Lines, with their costs.
struct Strips {
    Lines lines{};
    Buffer<float> costs;
};

/// Where a sweep's results go: to one of the first two, and to `sites` if they are wanted.
struct Target {
    int writes;
    Strips next;
    VolumeView<float> values;
    VolumeView<std::int32_t> sites;
};

/// `Voxel` is std::uint8_t for a mask, and std::int32_t for labels.
template <class Voxel> class Transform {
public:
    Transform(Queue& queue, const VolumeDistanceOptions& options);

    /// The whole of it.
    void run(const VolumeView<Voxel>& voxels, const VolumeDistances& result) const;

    /// Along x and y. The slices are those from `first_slice` on of the target's lines.
    void sweep_slices(const VolumeView<Voxel>& voxels, const Target& target,
                      int first_slice = 0) const;

    /// Along z, for the rows from `first_row` on of a volume of `height`. The result holds what
    /// sweep_slices gave with kWritesCosts. `voxels` may be empty unless needs_borders().
    void sweep_stack(const VolumeView<Voxel>& voxels, int first_row, int height,
                     const VolumeDistances& result) const;

    /// Whether the sweeps need the voxels, to tell one kind from another.
    bool needs_borders() const { return kHasLabels || options_.signed_distance; }

private:
    static constexpr bool kHasLabels = sizeof(Voxel) > 1;

    struct Words {
        Buffer<std::int32_t> marks;
        Buffer<float> before;
        Buffer<float> after;
    };
    /// Some rows of the lines along z.
    struct Band {
        Lines lines;
        BufferView<float> costs;
        int first_row;
        int volume_height;
    };

    Lines lines_of(Size3 size, bool along_z) const;
    Strips allocate(const Lines& lines) const;
    Range items_for(const Lines& lines, int parts) const;
    Words link(Buffer<std::int32_t> marks, int lanes, int words) const;
    Words words_along(const Lines& lines, const VolumeView<Voxel>& voxels) const;
    Strips measure_rows(const VolumeView<Voxel>& voxels,
                        const VolumeView<std::int32_t>& columns) const;
    void sweep_band(const Band& band, const VolumeView<Voxel>& voxels, const Target& target) const;
    void sweep(Sweep sweep, const BufferView<float>& costs, const VolumeView<Voxel>& voxels,
               const VolumeView<std::int32_t>& earlier, const Target& target) const;

    Queue& queue_;
    VolumeDistanceOptions options_;
    Metric metric_;
    int strip_lanes_;
    int item_lanes_;
    Program prepare_;
};

} // namespace ocellus::detail::edt
