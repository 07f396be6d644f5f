// From values to clusters; cl/volume/supervoxels/cluster.cl has the method.

#include "geometry/interval.hpp"
#include "volume/supervoxels/stages.hpp"

#include <tuple>

namespace ocellus::detail::slic {
namespace {

/// One launch compares at most this many values with their centres, to stay clear of a watchdog.
constexpr std::size_t kValuesPerLaunch = 1 << 25;
constexpr int kVectorLanes = 8;

/// The places of a cell's samples: all x, then all y, then all z. A small cell gives every voxel.
/// Otherwise they follow Roberts' sequence, which spreads any number of points evenly and, unlike a
/// lattice, does not beat with stripes.
std::vector<std::int32_t> sample_offsets(Size3 cell) {
    constexpr std::size_t kFewest = 128;
    constexpr std::size_t kMost = 512;
    constexpr std::size_t kVoxelsPerSample = 4;
    constexpr std::array<std::uint32_t, 3> kStrides{0xd1b54a33, 0xabc98389, 0x8cb92ba7};
    const std::size_t voxels = cell.voxels();
    const std::size_t count =
        std::min(voxels, std::clamp(voxels / kVoxelsPerSample, kFewest, kMost));
    const auto scaled = [&](std::size_t i, int axis, std::uint64_t side) {
        return static_cast<int>(static_cast<std::uint32_t>(i * kStrides.at(axis)) * side >> 32U);
    };
    std::vector<std::tuple<int, int, int>> places(count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto number = static_cast<int>(i);
        places[i] = count == voxels
                        ? std::tuple(number / cell.width / cell.height,
                                     number / cell.width % cell.height, number % cell.width)
                        : std::tuple(scaled(i, 2, cell.depth), scaled(i, 1, cell.height),
                                     scaled(i, 0, cell.width));
    }
    std::sort(places.begin(), places.end());
    // The padding lies outside every cell.
    places.resize(round_up(count, kVectorLanes), {cell.depth, 0, 0});
    std::vector<std::int32_t> offsets(3 * places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        std::tie(offsets[2 * places.size() + i], offsets[places.size() + i], offsets[i]) =
            places[i];
    }
    return offsets;
}

/// Cuts each cell's columns into blocks of at most `lanes`: the first column, and the cell.
std::vector<std::array<std::int32_t, 2>> column_blocks(const Axis& axis, int lanes) {
    std::vector<std::array<std::int32_t, 2>> blocks;
    for (int x = 0; x < axis.length; ++x) {
        const auto cell = static_cast<std::int32_t>(std::int64_t{x} * axis.cells / axis.length);
        if (blocks.empty() || blocks.back()[1] != cell || x - blocks.back()[0] == lanes) {
            blocks.push_back({x, cell});
        }
    }
    return blocks;
}

class Clustering {
public:
    Clustering(Queue& queue, const BandsView& values, const SupervoxelOptions& options)
        : queue_(queue), bands_(values), options_(options),
          values_(volume_rows(values.bytes(), values.slice_rows())),
          mask_(options.mask.empty() ? VolumeView<std::uint8_t>() : options.mask),
          lanes_(on_cpu(queue) ? kVectorLanes : 1),
          program_(queue, "volume/supervoxels/cluster.cl",
                   {{"VALUE", std::string(kTypeNames.at(static_cast<std::size_t>(values.type())))},
                    {"MANY", values.channels() > 1},
                    {"LANES", lanes_}},
                   tuned(queue, tuning_table::kCellGroupSize)),
          grid_(make_grid(values, options, {})) {}

    Clusters run() {
        choose_grid();
        const auto centers = queue_.buffer<float>(cell_count(grid_) * (3 + grid_.channels));
        for (int move = 0; move <= options_.iterations; ++move) {
            if (move > 0) {
                sum_members(centers);
            }
            const auto cells = static_cast<std::uint32_t>(cell_count(grid_));
            program_.launch("move_centers", items(cells), grid_, cells, move == 0, sums_, centers);
        }
        samples_ = {};
        return {grid_, centers, assign(centers)};
    }

private:
    static constexpr std::array kTypeNames{"uchar", "ushort", "short", "float"};

    Contents survey() const {
        constexpr int kValuesPerGroup = 1 << 12;
        const int rows = ceil_div(kValuesPerGroup, grid_.x.length * grid_.channels);
        const auto found = zeros<Survey>(queue_, 1);
        program_.launch("survey_values", groups(ceil_div(grid_.y.length * grid_.z.length, rows)),
                        values_, mask_, grid_, rows, found);
        const Survey survey = read_value<Survey>(queue_, found);
        if (survey.included == 0) {
            return {};
        }
        const Interval values = interval_of_keys(survey.inverted_least, survey.greatest);
        return {values.low, values.high, survey.included};
    }

    /// Leaves the sums of each cell's own samples. A thin mask meets more cells than its volume
    /// would fill, so for a count they grow until about that many have a sample.
    void choose_grid() {
        constexpr int kMostTries = 4;
        constexpr double kTolerated = 1.1;
        Contents contents = survey();
        const bool has_gaps = contents.voxels < bands_.size().voxels();
        for (int tries = 1;; ++tries) {
            grid_ = make_grid(bands_, options_, contents);
            take_samples();
            sum_members({});
            const bool may_grow = has_gaps && options_.count > 0 && tries < kMostTries;
            const double excess = may_grow ? seeded_cells() / options_.count : 0;
            if (excess <= kTolerated) {
                return;
            }
            contents.voxels =
                static_cast<std::size_t>(static_cast<double>(contents.voxels) * excess);
        }
    }

    void take_samples() {
        const Size3 cell = cell_size(grid_);
        const std::size_t cells = cell_count(grid_);
        offsets_ = table(queue_, "samples " + to_text(cell), [&] { return sample_offsets(cell); });
        grid_.samples = static_cast<int>(offsets_.size() / 3);
        reuse_or_allocate(queue_, samples_, cells * grid_.samples * grid_.channels);
        sums_ = zeros<std::int64_t>(queue_, cells * (kPlaceSums + grid_.channels));
        program_.launch("take_samples", groups(cells), values_, mask_, grid_, offsets_, samples_);
    }

    /// Without `centers`, each cell's samples are its own cluster's.
    void sum_members(const Buffer<float>& centers) const {
        in_parts(cell_count(grid_), kValuesPerLaunch / Size{grid_.samples, grid_.channels}.area(),
                 [&](int first, std::size_t count) {
                     program_.launch("sum_members", groups(count), grid_, first, offsets_, samples_,
                                     centers, sums_);
                 });
    }

    double seeded_cells() const {
        const std::vector<std::int64_t> sums = queue_.download(sums_);
        double seeded = 0;
        for (std::size_t i = 0; i < sums.size(); i += kPlaceSums + grid_.channels) {
            seeded += sums[i] > 0 ? 1 : 0;
        }
        return seeded;
    }

    Image<std::int32_t> assign(const Buffer<float>& centers) const {
        const Axis& x = grid_.x;
        const auto blocks = table(queue_, "blocks " + to_text(Size3{x.length, x.cells, lanes_}),
                                  [&] { return column_blocks(x, lanes_); });
        auto rows = queue_.image<std::int32_t>(
            rows_of_volume({x.length, grid_.y.length, grid_.z.length}, grid_.y.length + 1));
        in_parts(rows.height(), kValuesPerLaunch / Size{x.length, grid_.channels}.area(),
                 [&](int first, std::size_t count) {
                     program_.launch("assign_voxels", groups(count), values_, mask_, grid_, first,
                                     blocks, static_cast<int>(blocks.size()), centers, rows);
                 });
        return rows;
    }

    Queue& queue_;
    const BandsView& bands_;
    const SupervoxelOptions& options_;
    DeviceRows values_;
    VolumeView<std::uint8_t> mask_;
    int lanes_;
    Program program_;
    Grid grid_;
    Buffer<std::int32_t> offsets_;
    Buffer<float> samples_;
    Buffer<std::int64_t> sums_;
};

} // namespace

Clusters cluster(Queue& queue, const BandsView& values, const SupervoxelOptions& options) {
    return Clustering(queue, values, options).run();
}

} // namespace ocellus::detail::slic
