// Outliers, from what the searches found. A work-item takes one point, and a group adds up a share
// of the spacings.

#include "cloud/octree/points.h"
#include "cloud/octree/share.h"
#include "cloud/outliers/spacing.h"
#include "common/arithmetic.h"

// Row n holds the distances of the point at `first` + n, to itself and then to `k` others.
kernel void average_rows(global const float* distances, int k, int first, int count,
                         global float* spacings, global int* notes) {
    const int row = item_index();
    if (row >= count) {
        return;
    }
    global const float* others = distances + (size_t)row * (k + 1) + 1;
    float sum = 0;
    for (int i = 0; i < k; ++i) {
        sum += others[i];
    }
    note_spacing(exact_divide(sum, k), spacings + first + row, notes);
}

// Adds up the spacings in fixed point, and the high and the low words of their squares. The fourth
// result is the number of bits after the point.
GROUP_KERNEL void sum_spacings(global const float* spacings, uint count, global const int* notes,
                               global long* totals) {
    local long shared[3];
    const int greatest = notes[kGreatestSpacing];
    const int fraction_bits = min(157 - (greatest >> 23), 100); // brings it below 2^31
    const float scale = as_float((fraction_bits + 127) << 23);
    const Share share = group_share(count);
    long sums[3] = {0, 0, 0};
    for (uint i = first_own(share); i < share.end; i += GROUP_SIZE) {
        const ulong spacing = (uint)(LOWER(spacings[i], as_float(greatest)) * scale);
        sums[0] += spacing;
        sums[1] += spacing * spacing >> 32;
        sums[2] += (uint)(spacing * spacing);
    }
    group_reduce_add_longs(sums, 3, shared);
    if (local_index() == 0) {
        for (int n = 0; n < 3; ++n) {
            wide_add(totals + n, sums[n]);
        }
        if (get_group_id(0) == 0) {
            totals[3] = fraction_bits;
        }
    }
}

// Judges by `dense` or by `spacings`, whichever is given. Both go by place.
kernel void mark_outliers(global float* planes, uint plane_size, uint count, uint finite_points,
                          global const uchar* dense, global const float* spacings, float limit,
                          global uchar* mask, global uint* kept) {
    const uint place = item_index();
    if (place >= count) {
        return;
    }
    const bool is_inlier =
        place < finite_points && (dense ? dense[place] : !spacings || spacings[place] <= limit);
    const int index = cloud_from(planes, plane_size).index[place];
    mask[index] = !is_inlier;
    kept[index] = is_inlier;
}

// `ranks` counts, for each index, the inliers before it.
kernel void gather_inliers(global float* planes, uint plane_size, uint count,
                           global const uchar* mask, global const uint* ranks, global int* inliers,
                           global float* points) {
    const Cloud cloud = cloud_from(planes, plane_size);
    const uint place = item_index();
    if (place < count && !mask[cloud.index[place]]) {
        const int index = cloud.index[place];
        inliers[ranks[index]] = index;
        vstore3(cloud_point(cloud, place), ranks[index], points);
    }
}
