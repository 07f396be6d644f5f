// SLIC clustering on a GPU. move_centers is one k-means pass over a sample of the pixels, and
// assign_pixels gives every pixel its cluster. A group takes a strip of cells. A work-item takes
// eight rows of one column, so that it loads each candidate once for all of them and its neighbours
// read beside it.

#include "common/target.h"
#include "image/superpixels/cluster/distance.h"
#include "image/superpixels/cluster/pack_gpu.h"
#include "image/superpixels/cluster/seeds.h"

// Each slot's sums are spread over up to kMaxCopies bins, so that few work-items wait on one word.
enum { kBins = 256, kMaxCopies = 8 };

// Rows y, y + step, ... of a column; 0 from `bottom` on.
INLINE int8 load_column(IMAGE(const int, image), int x, int y, int step, int bottom) {
    int lanes[8];
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        lanes[lane] = lane * step < bottom - y ? ROW(image, y + lane * step)[x] : 0;
    }
    return vload8(0, lanes);
}

typedef struct {
    int8 colors;
    int8 geometry;
    int cell; // within the strip
} Column;

INLINE Column read_column(PackedPixels pixels, Grid grid, Strip strip, int x, int y, int step) {
    Column column;
    column.colors = load_column(PASS_IMAGE(pixels.colors), x, y, step, strip.end.y);
    column.geometry =
        HAS_DEPTH ? load_column(PASS_IMAGE(pixels.geometry), x, y, step, strip.end.y) : (int8)0;
    column.cell = cell_of(grid.x, x) - strip.first_column;
    return column;
}

// The column starts at `position` within the strip.
INLINE int8 nearest_centers(Column column, int2 position, int step, local const Center* centers,
                            Weights weights) {
    const FeatureLanes features = feature_lanes(column.colors, column.geometry, weights);
    const float8 rows = convert_float8(position.y + LANE_NUMBERS8 * step);
    int8 best = INT_MAX;
    // Each work-item comes here once or twice, so longer code would wait for its instructions.
#pragma unroll 1
    for (int choice = 0; choice < kChoices; ++choice) {
        best =
            min(best, choice_keys(features, (float8)position.x, rows,
                                  centers[slot_of_choice(column.cell, choice)], choice, weights));
    }
    return best & kChoiceMask;
}

// The same. With depth and few registers it takes four pixels at a time, since eight would spill.
INLINE int8 nearest_centers_sparingly(Column column, int2 position, int step,
                                      local const Center* centers, Weights weights) {
#if HAS_DEPTH && MOST_REGISTERS < 256
    int8 nearest = 0;
#pragma unroll 1
    for (int first = 0; first < 8; first += 4) {
        const Column four = {column.colors.s01230123, column.geometry.s01230123, column.cell};
        const int2 start = position + (int2)(0, first * step);
        nearest = (int8)(nearest.hi, nearest_centers(four, start, step, centers, weights).lo);
        column.colors.lo = column.colors.hi;
        column.geometry.lo = column.geometry.hi;
    }
    return nearest;
#else
    return nearest_centers(column, position, step, centers, weights);
#endif
}

// Adds a column's pixels to this work-item's bins, one stretch of equal choices at a time.
INLINE void bin_column(Column column, int8 nearest, int2 position, int step, int copies,
                       local int* bins) {
    int colors[8];
    int geometry[8];
    int choices[9];
    vstore8(column.colors, 0, colors);
    vstore8(column.geometry, 0, geometry);
    vstore8(column.colors != 0 ? nearest : (int8)-1, 0, choices);
    choices[8] = -1;
    const Sums none = {{0}};
    Sums stretch = none;
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        if (choices[lane] >= 0) {
            add_pixel(&stretch, colors[lane], geometry[lane], position + (int2)(0, lane * step));
            if (choices[lane + 1] != choices[lane]) {
                local int* bin = bins + slot_of_choice(column.cell, choices[lane]) * copies +
                                 (local_index() & (copies - 1));
#pragma unroll
                for (int field = 0; field < kSumFields; ++field) {
                    atomic_add(bin + field * kBins, stretch.field[field]);
                }
                stretch = none;
            }
        }
    }
}

INLINE int total_of_bins(local const int* first, int copies) {
    int total = 0;
#pragma unroll
    for (int copy = 0; copy < kMaxCopies; ++copy) {
        // Neighbouring work-items start on different copies, which lie in different banks.
        total += copy < copies ? first[(copy + local_index() / 4) & (copies - 1)] : 0;
    }
    return total;
}

INLINE void store_bins(Grid grid, Strip strip, local const int* bins, int copies,
                       global int* fields) {
    for (int i = local_index(); i < slot_count(strip) * kSumFields; i += GROUP_SIZE) {
        const int slot = i / kSumFields;
        const int field = i % kSumFields;
        const int2 shift = shift_of_slot(grid, strip, slot);
        const int per_pixel = field == kSumX ? shift.x : field == kSumY ? shift.y : 0;
        fields[i] = total_of_bins(bins + field * kBins + slot * copies, copies) +
                    total_of_bins(bins + kSumCount * kBins + slot * copies, copies) * per_pixel;
    }
}

// load_centers for the first pass, which also stores the strip's own seeds. Choosing each seed
// several times costs less than a launch of place_seeds.
INLINE void seed_centers(PackedPixels pixels, Clustering clustering, Strip strip,
                         local Center* centers) {
    const Grid grid = clustering.grid;
    for (int slot = local_index(); slot < slot_count(strip); slot += GROUP_SIZE) {
        const int2 cell = nearest_cell_of_slot(grid, strip, slot);
        const int4 seed = choose_seed(pixels, grid, cell.x, cell.y);
        centers[slot] = center_of_slot(clustering, strip, slot, seed);
        if (is_own_slot(strip, slot)) {
            clustering.seeds[cluster_of_cell(grid, cell)] = seed;
        }
    }
}

GROUP_KERNEL void move_centers(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                               int strip_cells, Weights weights, global int4* seeds,
                               global const Sums* sums, int2 phase, global Sums* next) {
    local Center centers[kMaxSlots];
    local int bins[kSumFields * kBins];
    SKIP_PICTURES(colors, own_picture(), grid.y.length);
    next += own_picture() * slots_per_picture(grid, strip_cells);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering batch = {grid, strip_cells, weights, seeds, sums};
    const Clustering clustering = clustering_of(own_picture(), batch);
    const Strip strip = strip_of_group(grid, strip_cells);
    int copies = kMaxCopies;
    while (copies * slot_count(strip) > kBins) {
        copies /= 2;
    }
    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    const int top = strip.corner.y + phase.y;
    int x = first_sample(grid.x, strip.corner.x, phase.x) + local_index() * step.x;
    // The pixels are on their way while the centres are.
    Column column = read_column(pixels, grid, strip, min(x, strip.end.x - 1), top, step.y);
    if (sums) {
        load_centers(clustering, strip, centers);
    } else {
        seed_centers(pixels, clustering, strip, centers);
    }
    for (int i = local_index(); i < kSumFields * kBins; i += GROUP_SIZE) {
        bins[i] = 0;
    }
    local_barrier();

    while (x < strip.end.x) {
        const int2 position = (int2)(x, top) - strip.corner;
        bin_column(column, nearest_centers_sparingly(column, position, step.y, centers, weights),
                   position, step.y, copies, bins);
        x += GROUP_SIZE * step.x;
        if (x < strip.end.x) {
            column = read_column(pixels, grid, strip, x, top, step.y);
        }
    }
    local_barrier();
    store_bins(grid, strip, bins, copies,
               next[first_slot_of(grid, strip_cells, strip.row, get_group_id(1))].field);
}

// A strip has `bands` bands of `band_rows` rows.
GROUP_KERNEL void assign_pixels(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                                int strip_cells, Weights weights, global int4* seeds,
                                global const Sums* sums, int band_rows, uint bands,
                                IMAGE(int, clusters), global Features* features, global int* kept) {
    local Center centers[kMaxSlots];
    const Band band = own_band(bands);
    SKIP_PICTURES(colors, band.picture, grid.y.length);
    SKIP_PICTURES(clusters, band.picture, grid.y.length);
    features += band.picture * cell_count(grid);
    kept += band.picture * cell_count(grid);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering batch = {grid, strip_cells, weights, seeds, sums};
    const Clustering clustering = clustering_of(band.picture, batch);
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(clustering, strip, centers);
    local_barrier();
    if (band.number == 0) {
        store_cluster_features(grid, strip, centers, features, kept);
    }
    const uint top = strip.corner.y + band.number * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += 8) {
        for (uint x = strip.corner.x + local_index(); x < (uint)strip.end.x; x += GROUP_SIZE) {
            const Column column = read_column(pixels, grid, strip, x, y, 1);
            const int8 choices =
                nearest_centers(column, (int2)(x, y) - strip.corner, 1, centers, weights);
            store_column(chosen_clusters(grid, strip.first_column + column.cell, strip.row, choices,
                                         column.colors),
                         PASS_IMAGE(clusters), x, y, bottom - y);
        }
    }
}
