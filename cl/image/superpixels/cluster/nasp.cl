// The clustering of normal-adaptive superpixels (NASP), in 8-bit sRGB levels and millimetres. It
// alternates assign_pixels, with a work-item for each pixel, and move_centers, with a group for
// each cluster. The host defines BILATERAL.

#include "common/collectives.h"
#include "common/picture.h"
#include "image/superpixels/features.h"
#include "image/superpixels/grid.h"
#include "image/superpixels/results.h"
#include "image/superpixels/surface.h"

typedef struct {
    float4 color;    // then 1, or 0 for a cluster that has had no pixel
    float4 geometry; // the unit normal, then depth; 0 where missing
    float4 position; // x and y
} NaspCenter;

constant float kMillimetresPerMetre = 1000.0f;

// The bilateral weights are summed as integers of this many steps a unit.
constant float kWeightOne = 16777216.0f;

INLINE NaspCenter read_pixel(PICTURE(picture), Cloud cloud, int x, int y) {
    const float z = read_point(ROW(cloud.points, y), x).z;
    const NaspCenter pixel = {(float4)(convert_float3(read_rgb8(ROW(picture, y), x)), 1),
                              (float4)(z > 0 ? read_normal(ROW(cloud.normals, y), x) : (float3)0,
                                       z * kMillimetresPerMetre),
                              (float4)(x, y, 0, 0)};
    return pixel;
}

INLINE float nasp_distance(NaspCenter pixel, NaspCenter center, NaspWeights weights) {
    const float3 color = pixel.color.xyz - center.color.xyz;
    const float2 offset = pixel.position.xy - center.position.xy;
    float distance = weights.color * exact_dot3(color, color) +
                     weights.space * exact_sqrt(exact_dot2(offset, offset));
    if (pixel.geometry.w > 0 && center.geometry.w > 0) {
        distance += weights.depth * fabs(pixel.geometry.w - center.geometry.w);
    }
    if (!is_zero3(pixel.geometry.xyz)) {
        distance +=
            weights.normal * (1 - fmax(exact_dot3(pixel.geometry.xyz, center.geometry.xyz), 0.0f));
    }
    return center.color.w != 0 ? distance : FLT_MAX;
}

// Writes a centre, and features in which squared differences come near to the distance's terms.
INLINE void store_center(NaspCenter center, NaspWeights weights, global NaspCenter* stored,
                         global Features* features) {
    *stored = center;
    features->color = (float4)(center.color.xyz * exact_sqrt(weights.color), 1);
    features->geometry = (float4)(center.geometry.xyz * exact_sqrt(weights.normal * 0.5f), 0);
}

kernel void start_centers(PICTURE(picture), IMAGE(const float, points), IMAGE(const float, normals),
                          Grid grid, NaspWeights weights, global const int4* seeds,
                          global NaspCenter* centers, global Features* features, global int* kept) {
    const Cloud cloud = {PASS_IMAGE(points), PASS_IMAGE(normals)};
    const uint cluster = item_index();
    if (cluster < (uint)(grid.x.cells * grid.y.cells)) {
        const int2 at =
            seeds[cluster].xy + cell_corner(grid, cluster % grid.x.cells, cluster / grid.x.cells);
        const NaspCenter empty = {(float4)0, (float4)0, (float4)0};
        store_center(seeds[cluster].z != 0 ? read_pixel(PASS_IMAGE(picture), cloud, at.x, at.y)
                                           : empty,
                     weights, centers + cluster, features + cluster);
        kept[cluster] = kNoPiece;
    }
}

kernel void assign_pixels(PICTURE(picture), IMAGE(const float, points), IMAGE(const float, normals),
                          IMAGE(const int, colors), Grid grid, NaspWeights weights,
                          global const NaspCenter* centers, IMAGE(int, clusters)) {
    const Cloud cloud = {PASS_IMAGE(points), PASS_IMAGE(normals)};
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= grid.x.length || y >= grid.y.length) {
        return;
    }
    const NaspCenter pixel = read_pixel(PASS_IMAGE(picture), cloud, x, y);
    const int2 cell = (int2)(cell_of(grid.x, x), cell_of(grid.y, y));
    int best = kNoSuperpixel;
    float least = INFINITY;
    for (int row = max(cell.y - 1, 0); row < min(cell.y + 2, grid.y.cells); ++row) {
        for (int column = max(cell.x - 1, 0); column < min(cell.x + 2, grid.x.cells); ++column) {
            const int cluster = row * grid.x.cells + column;
            const float distance = nasp_distance(pixel, centers[cluster], weights);
            if (distance < least) {
                best = cluster;
                least = distance;
            }
        }
    }
    ROW(clusters, y)[x] = ROW(colors, y)[x] != 0 ? best : kNoSuperpixel;
}

// e^-power to seven digits, from a series in the fraction of its binary exponent.
INLINE float negative_exp(float power) {
    const float halvings = fmin(power * M_LOG2E_F, 100.0f);
    const float whole = rint(halvings);
    const float rest = (whole - halvings) * M_LN2_F;
    float series = 1;
#pragma unroll
    for (int term = 6; term > 0; --term) {
        series = fma(series * rest, exact_divide(1, term), 1.0f);
    }
    return series * as_float((127 - (int)whole) << 23);
}

// The exponent of a pixel's bilateral weight about `mean`.
INLINE float bilateral_exponent(int3 rgb, int x, int y, NaspCenter mean, NaspWeights weights) {
    const float3 color = convert_float3(rgb) - mean.color.xyz;
    const float2 offset = (float2)(x, y) - mean.position.xy;
    return weights.color_falloff * exact_dot3(color, color) +
           weights.space_falloff * exact_dot2(offset, offset);
}

// Weights are taken relative to the best pixel's, so that they cannot all round to 0.
INLINE float least_exponent(PICTURE(picture), IMAGE(const int, clusters), int cluster, int4 box,
                            NaspCenter mean, NaspWeights weights, local uint* scratch) {
    float least = FLT_MAX;
    for (uint y = first_row_in(box, 1); y < (uint)box.w; y += kBoxRows) {
        for (uint x = first_column_in(box); x < (uint)box.z; x += kBoxColumns) {
            if (ROW(clusters, y)[x] == cluster) {
                least = fmin(
                    least, bilateral_exponent(read_rgb8(ROW(picture, y), x), x, y, mean, weights));
            }
        }
    }
    return as_float(group_reduce_min(as_uint(least), scratch));
}

enum { kRed, kGreen, kBlue, kX, kY, kWeight, kColorFields };

// Moves the colour and position of `center` to the mean of the cluster's pixels, which count by
// their likeness to it if `weighted`. Without any pixel it stays.
INLINE NaspCenter mean_color(PICTURE(picture), IMAGE(const int, clusters), int cluster, int4 box,
                             NaspCenter center, bool weighted, float least, NaspWeights weights,
                             local long* scratch) {
    long sums[kColorFields] = {0};
    for (uint y = first_row_in(box, 1); y < (uint)box.w; y += kBoxRows) {
        for (uint x = first_column_in(box); x < (uint)box.z; x += kBoxColumns) {
            if (ROW(clusters, y)[x] == cluster) {
                const int3 rgb = read_rgb8(ROW(picture, y), x);
                const long weight =
                    weighted ? (long)(kWeightOne *
                                      negative_exp(bilateral_exponent(rgb, x, y, center, weights) -
                                                   least))
                             : 1;
                sums[kRed] += weight * rgb.x;
                sums[kGreen] += weight * rgb.y;
                sums[kBlue] += weight * rgb.z;
                sums[kX] += weight * (x - box.x);
                sums[kY] += weight * (y - box.y);
                sums[kWeight] += weight;
            }
        }
    }
    group_reduce_add_longs(sums, kColorFields, scratch);
    if (sums[kWeight] > 0) {
        const float total = sums[kWeight];
        center.color = (float4)(exact_divide(sums[kRed], total), exact_divide(sums[kGreen], total),
                                exact_divide(sums[kBlue], total), 1);
        center.position.xy =
            (float2)(box.x + exact_divide(sums[kX], total), box.y + exact_divide(sums[kY], total));
    }
    return center;
}

// A group takes one cluster, whose pixels all lie in the 3x3 cells around its own.
GROUP_KERNEL void move_centers(PICTURE(picture), IMAGE(const float, points),
                               IMAGE(const float, normals), IMAGE(const int, clusters), Grid grid,
                               int first_cluster, NaspWeights weights, global NaspCenter* centers,
                               global Features* features) {
    local long scratch[kSurfaceFields];
    const Cloud cloud = {PASS_IMAGE(points), PASS_IMAGE(normals)};
    const int cluster = first_cluster + get_group_id(0);
    const int2 cell = (int2)(cluster % grid.x.cells, cluster / grid.x.cells);
    const int4 box =
        (int4)(cell_corner(grid, max(cell.x - 1, 0), max(cell.y - 1, 0)),
               cell_corner(grid, min(cell.x + 2, grid.x.cells), min(cell.y + 2, grid.y.cells)));
    const NaspCenter empty = {(float4)0, (float4)0, (float4)0};
    NaspCenter center = mean_color(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box, empty,
                                   false, 0, weights, scratch);
    Surface surface = mean_surface(cloud, PASS_IMAGE(clusters), cluster, box, (float3)0, scratch);
#if BILATERAL
    local uint group_scratch[kGroupScratch];
    const float least = least_exponent(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box,
                                       center, weights, group_scratch);
    center = mean_color(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box, center, true,
                        least, weights, scratch);
    surface = gated_surface(cloud, PASS_IMAGE(clusters), cluster, box, surface, scratch);
#endif
    // A cluster that lost all its pixels stays where it was.
    if (local_index() == 0 && center.color.w != 0) {
        center.geometry =
            (float4)(direction_of(surface.mean_normal), surface.center.z * kMillimetresPerMetre);
        store_center(center, weights, centers + cluster, features + cluster);
    }
}
