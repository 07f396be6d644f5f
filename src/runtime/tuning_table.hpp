// The sizes that decide how fast an operation runs in each kernel shape. None changes a result.
// What differs between drivers is in tuning.cpp.
#pragma once

#include <string_view>

namespace ocellus::detail {

struct PerShape {
    int gpu;
    int cpu;
};

namespace tuning_table {

/// Eight sub-groups of 32: few enough that several groups share a compute unit.
constexpr int kUsualGroupSize = 256;

struct GroupSize {
    std::string_view program; ///< As it is given to Program.
    PerShape work_items;
};

/// The programs that do not take kUsualGroupSize. Where a CPU has 1, the work-items of the GPU
/// shape stride over their share, so a lone one walks all of it and needs no barrier.
constexpr GroupSize kGroupSizes[] = {
    {"image/superpixels/cluster/cluster_*.cl", {128, 1}},
    {"image/superpixels/cluster/nasp.cl", {128, 1}},
    {"image/superpixels/connect/connect_*.cl", {256, 1}},
    {"image/superpixels/measure/regions_by_rows.cl", {1, 1}},
    {"image/superpixels/refine.cl", {256, 1}},
    {"image/superpixels/graph.cl", {256, 1}},
    // On a CPU each work-item is a long loop, and small groups even out the cores.
    {"image/chains/chains_*.cl", {256, 4}},
    {"image/rectangles/search.cl", {128, 1}},
    {"image/rectangles/picture.cl", {256, 1}},
    // Eight rows of 16 runs. More runs take longer to join than they save.
    {"image/distance/sites_*.cl", {128, 128}},
    // A compute unit holds 16 such groups at once, which hides their waits for memory.
    {"image/distance/exact/anchors_gpu.cl", {128, 128}},
    {"depth/maps/depth.cl", {256, 1}},
    {"depth/filter/depth_filter.cl", {256, 1}},
    {"depth/planes/pixels.cl", {64, 1}},
    // One group does all the work, so it is as large as a device allows.
    {"depth/planes/merge.cl", {1024, 1}},
    {"depth/ground/ground.cl", {256, 1}},
    // A column is one long serial walk, so small groups spread the columns over all units.
    {"depth/freespace/stixels.cl", {32, 32}},
    {"cloud/octree/build.cl", {256, 1}},
    // A small group retires early when its queries are easy.
    {"cloud/search/search_*.cl", {64, 64}},
    {"cloud/search/nearest_gpu.cl", {64, 64}},
    {"cloud/downsample/voxels.cl", {256, 64}},
    // One group does a whole cloud, so it is as large as a device allows.
    {"cloud/downsample/farthest_*.cl", {1024, 64}},
    {"cloud/outliers/spacing_gpu.cl", {64, 64}},
    {"cloud/outliers/outliers.cl", {256, 64}},
    {"cloud/register/sums.cl", {128, 1}},
};

// Lists

/// This many shares of a list for each compute unit fill a GPU, and even out the load on a CPU.
constexpr PerShape kSharesPerUnit{8, 8};
/// Up to this length one chunk is scanned sooner than a second launch is started.
constexpr PerShape kLongestSingleScan{8192, 32768};
/// The keys of one task of the sort outweigh its work on its counters.
constexpr int kLeastKeysPerTask = 1 << 15;
/// Each task of the sort reads the counters of all, so they are few.
constexpr int kSortTasksPerUnit = 2;
constexpr int kMostSortTasks = 64;

// Images

/// The rows in which one group finds connected components. A CPU's band is tall enough that few
/// components cross two, and low enough to share out among many cores.
constexpr PerShape kComponentBandRows{1, 30};
/// The sampled columns in one group's strip of superpixels. A GPU has a work-item for each. Smaller
/// groups keep that width, because narrow strips need more memory for their sums.
constexpr PerShape kClusterStripSamples{128, 512};
/// The rows of a strip that one task assigns: their features stay in the core's cache.
constexpr int kCpuClusterBandRows = 32;
/// The group that measures one superpixel. With depth there are two, of half the size.
constexpr int kMeasureGroupSize = 256;
/// The work-items that share the edge pixels of one run of a row. A photograph has about eight.
constexpr PerShape kItemsPerEdgeRun{8, 1};
/// The places along a line that one work-item of the rectangle search probes at once.
constexpr PerShape kProbeLanes{1, 8};
/// The anchors of one level of the distance transform for each of the level above. More levels
/// mean less work, but a GPU pays more for their launches than it saves.
constexpr PerShape kAnchorBranching{16, 4};

// Depth

/// A work-item of the boundary search takes a state, so with this few a larger group would wait.
constexpr int kSmallBoundaryGroup = 32;

// Clouds

/// The fewest points that are worth a group of their own in the octree's build.
constexpr PerShape kLeastPointsPerShare{256, 2048};
/// The points whose terms one group adds up. A GPU's work-item takes four.
constexpr PerShape kPointsPerSum{512, 4096};
/// The most neighbours that a GPU's work-item keeps in its registers.
constexpr int kMostNeighborsInRegisters = 64;
/// The groups that sort short rows of neighbours: twice what a compute unit holds at once.
constexpr int kRowSortersPerUnit = 64;

} // namespace tuning_table
} // namespace ocellus::detail
