// The clustering of normal-adaptive superpixels (NASP), in 8-bit sRGB levels and millimetres. The
// host defines BILATERAL.

#include "common/group.h"
#include "common/picture.h"
#include "image/superpixels/grid.h"
#include "image/superpixels/look.h"
#include "image/superpixels/results.h"
#include "image/superpixels/surface.h"

typedef struct {
    float4 color;    // then 1, or 0 for a cluster that has had no pixel
    float4 geometry; // the unit normal, then depth; 0 where missing
    float4 position; // x and y
} NaspCenter;

#define MILLIMETRES 1000.0f

// The bilateral weights are summed as integers of this many steps a unit.
#define WEIGHT_ONE 16777216.0f

INLINE NaspCenter read_pixel(PICTURE(picture), CLOUD, int x, int y) {
    const float z = read_point(ROW(points, y), x).z;
    const NaspCenter pixel = {
        (float4)(convert_float3(read_rgb8(ROW(picture, y), x)), 1),
        (float4)(z > 0 ? read_normal(ROW(normals, y), x) : (float3)0, z * MILLIMETRES),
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

// Writes a centre, and a look in which squared differences come near to the distance's terms.
INLINE void store_center(NaspCenter center, NaspWeights weights, global NaspCenter* stored,
                         global Look* look) {
    *stored = center;
    look->color = (float4)(center.color.xyz * exact_sqrt(weights.color), 1);
    look->geometry = (float4)(center.geometry.xyz * exact_sqrt(weights.normal * 0.5f), 0);
}

kernel void start_centers(PICTURE(picture), CLOUD, Grid grid, NaspWeights weights,
                          global const int4* seeds, global NaspCenter* centers, global Look* looks,
                          global int* kept) {
    const uint cluster = item_index();
    if (cluster < (uint)(grid.x.cells * grid.y.cells)) {
        const int2 at =
            seeds[cluster].xy + cell_corner(grid, cluster % grid.x.cells, cluster / grid.x.cells);
        const NaspCenter empty = {(float4)0, (float4)0, (float4)0};
        store_center(seeds[cluster].z != 0 ? read_pixel(PASS_IMAGE(picture), PASS_CLOUD, at.x, at.y)
                                           : empty,
                     weights, centers + cluster, looks + cluster);
        kept[cluster] = NO_PIECE;
    }
}

kernel void assign_pixels(PICTURE(picture), CLOUD, IMAGE(const int, colors), Grid grid,
                          NaspWeights weights, global const NaspCenter* centers,
                          IMAGE(int, clusters)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= grid.x.length || y >= grid.y.length) {
        return;
    }
    const NaspCenter pixel = read_pixel(PASS_IMAGE(picture), PASS_CLOUD, x, y);
    const int2 cell = (int2)(cell_of(grid.x, x), cell_of(grid.y, y));
    int best = NO_SUPERPIXEL;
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
    ROW(clusters, y)[x] = ROW(colors, y)[x] != 0 ? best : NO_SUPERPIXEL;
}

// e^-power to seven digits, from a series in the fraction of its binary exponent.
INLINE float falloff(float power) {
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
INLINE float unlikeness(int3 rgb, int x, int y, NaspCenter mean, NaspWeights weights) {
    const float3 color = convert_float3(rgb) - mean.color.xyz;
    const float2 offset = (float2)(x, y) - mean.position.xy;
    return weights.color_falloff * exact_dot3(color, color) +
           weights.space_falloff * exact_dot2(offset, offset);
}

// Weights are taken relative to the best member's, so that they cannot all round to 0.
INLINE float least_unlikeness(PICTURE(picture), IMAGE(const int, clusters), int cluster, int4 box,
                              NaspCenter mean, NaspWeights weights, local uint* scratch) {
    float least = FLT_MAX;
    FOR_PIXELS_OF_BOX(box) {
        if (ROW(clusters, y)[x] == cluster) {
            least = fmin(least, unlikeness(read_rgb8(ROW(picture, y), x), x, y, mean, weights));
        }
    }
    return as_float(group_min(as_uint(least), scratch));
}

enum { kRed, kGreen, kBlue, kX, kY, kWeight, kColorFields };

// Moves the colour and position of `center` to the mean of the cluster's pixels, which count by
// their likeness to it if `weighted`. Without any pixel it stays.
INLINE NaspCenter mean_color(PICTURE(picture), IMAGE(const int, clusters), int cluster, int4 box,
                             NaspCenter center, bool weighted, float least, NaspWeights weights,
                             local long* scratch) {
    long sums[kColorFields] = {0};
    FOR_PIXELS_OF_BOX(box) {
        if (ROW(clusters, y)[x] == cluster) {
            const int3 rgb = read_rgb8(ROW(picture, y), x);
            const long weight =
                weighted
                    ? (long)(WEIGHT_ONE * falloff(unlikeness(rgb, x, y, center, weights) - least))
                    : 1;
            sums[kRed] += weight * rgb.x;
            sums[kGreen] += weight * rgb.y;
            sums[kBlue] += weight * rgb.z;
            sums[kX] += weight * (x - box.x);
            sums[kY] += weight * (y - box.y);
            sums[kWeight] += weight;
        }
    }
    total_over_group(sums, kColorFields, scratch);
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
GROUP_KERNEL void move_centers(PICTURE(picture), CLOUD, IMAGE(const int, clusters), Grid grid,
                               int first_cluster, NaspWeights weights, global NaspCenter* centers,
                               global Look* looks) {
    local long scratch[kSurfaceFields];
    const int cluster = first_cluster + get_group_id(0);
    const int2 cell = (int2)(cluster % grid.x.cells, cluster / grid.x.cells);
    const int4 box =
        (int4)(cell_corner(grid, max(cell.x - 1, 0), max(cell.y - 1, 0)),
               cell_corner(grid, min(cell.x + 2, grid.x.cells), min(cell.y + 2, grid.y.cells)));
    const NaspCenter empty = {(float4)0, (float4)0, (float4)0};
    NaspCenter center = mean_color(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box, empty,
                                   false, 0, weights, scratch);
    Surface surface =
        mean_surface(PASS_CLOUD, PASS_IMAGE(clusters), cluster, box, (float3)0, scratch);
#if BILATERAL
    local uint group_scratch[GROUP_SCRATCH];
    const float least = least_unlikeness(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box,
                                         center, weights, group_scratch);
    center = mean_color(PASS_IMAGE(picture), PASS_IMAGE(clusters), cluster, box, center, true,
                        least, weights, scratch);
    surface = gated_surface(PASS_CLOUD, PASS_IMAGE(clusters), cluster, box, surface, scratch);
#endif
    // A cluster that lost all its pixels stays where it was.
    if (local_index() == 0 && center.color.w != 0) {
        center.geometry =
            (float4)(direction_of(surface.mean_normal), surface.center.z * MILLIMETRES);
        store_center(center, weights, centers + cluster, looks + cluster);
    }
}
