#include "cli/cloud_preview.hpp"
#include "cli/command.hpp"
#include "cli/companion.hpp"
#include "cli/preview.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/octree.hpp>

#include <algorithm>
#include <sstream>

namespace ocellus::cli {
namespace {

// One input's neighbours are held in host memory, at 8 bytes each, until they are written.
constexpr std::size_t kMaxNeighbors = std::size_t{1} << 30;
constexpr std::size_t kBatchNeighbors = std::size_t{1} << 24;

void check_result_size(std::size_t neighbors, const std::string& remedy) {
    if (neighbors > kMaxNeighbors) {
        throw InvalidArgument("the result would hold " + std::to_string(neighbors) +
                              " neighbours, past the limit of " + std::to_string(kMaxNeighbors) +
                              "; " + remedy);
    }
}

struct Found {
    std::vector<std::int32_t> indices;
    std::vector<float> distances;
    std::vector<std::int64_t> offsets;
    std::vector<std::int32_t> counts;

    void make_room(std::size_t neighbors) {
        indices.resize(neighbors);
        distances.resize(neighbors);
    }

    template <class Batch> void store(Queue& queue, std::size_t start, const Batch& batch) {
        queue.download(batch.indices, indices.data() + start);
        queue.download(batch.distances, distances.data() + start);
    }
};

// Colours the points by `values`, on a logarithmic scale that leaves out the extremes.
cv::Mat draw_values(const io::Cloud& cloud, const std::vector<float>& values,
                    const std::string& meaning) {
    constexpr std::size_t kOneExtremeIn = 50;
    std::vector<float> shown;
    std::copy_if(values.begin(), values.end(), std::back_inserter(shown),
                 [](float value) { return value > 0 && std::isfinite(value); });
    std::sort(shown.begin(), shown.end());
    const double low = shown.empty() ? 0 : shown[shown.size() / kOneExtremeIn];
    const double high = shown.empty() ? 0 : shown[shown.size() - 1 - shown.size() / kOneExtremeIn];
    std::vector<cv::Vec3b> colors;
    for (const double value : values) {
        const bool on_scale = value > low && high > low;
        const cv::Scalar color =
            scale_color(on_scale ? std::min(std::log(value / low) / std::log(high / low), 1.0) : 0);
        colors.push_back(std::isfinite(value) ? cv::Vec3b(cv::Vec3d(color.val)) : no_value_color());
    }
    cv::Mat canvas = draw_cloud(cloud, colors);
    std::ostringstream caption;
    caption.precision(3);
    caption << meaning << ": blue " << low << ", red " << high;
    draw_caption(canvas, caption.str());
    return canvas;
}

class NeighborsCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "Point clouds");
        options.add("-k", k_, "Find the K nearest points").range(1, kMaxPoints).shown_as("K");
        options.add("--radius", radius_, "Find all points at this distance or less")
            .range(0)
            .excludes("-k");
        queries_.declare(options, "--queries", FileKind::Cloud,
                         "The points to search for; without it, the cloud's own");
        options.add("--max-distance", max_distance_, "Leave out neighbours that are farther")
            .range(0)
            .needs("-k");
        options
            .add("--approximate", nearest_.approximate, "Descend once: fast, with no error bound")
            .needs("-k");
        options
            .add("--epsilon", nearest_.epsilon, "Allow neighbours 1 + X times as far as the true")
            .range(0, 1e6)
            .needs("-k")
            .excludes("--approximate");
        options.add("--max-neighbors", max_neighbors_, "Keep only the N nearest of those in range")
            .range(1)
            .needs("--radius");
        options.add("--count-only", count_only_, "Write only how many points are in range")
            .needs("--radius")
            .excludes("--max-neighbors");

        const auto lists = [this] { return !count_only_; };
        options.output("indices.npy", "int32, into the file's own order, nearest first", lists);
        options.output("distances.npy", "float32", lists);
        options.output("offsets.npy", "int64, with --radius: where each query's entries start",
                       [this] { return radius_ && !count_only_; });
        options.output("counts.npy", "int32, with --max-neighbors or --count-only: all in range",
                       [this] { return writes_counts(); });
    }

    void prepare(Run& /*run*/) override {
        if (!k_ && !radius_) {
            throw UsageError("give -k or --radius");
        }
        nearest_.k = k_.value_or(1);
        nearest_.max_distance = max_distance_.value_or(nearest_.max_distance);
        within_.radius = radius_.value_or(0);
        within_.max_neighbors = max_neighbors_.value_or(0);
    }

    void process(Job& job) override {
        const io::Cloud cloud = io::read_cloud(job.file());
        const io::Cloud others =
            queries_.given() ? io::read_cloud(queries_.file_for(job)) : io::Cloud();
        const io::Cloud& queries = queries_.given() ? others : cloud;
        if (k_) {
            check_result_size(queries.points.size() * k(), "lower -k, or split the queries");
        }
        const Found found = job.on_device([&](Queue& queue) {
            const Octree tree(queue, cloud.points);
            const auto points =
                queries_.given() ? tree.upload(queue, others.points) : tree.points(queue);
            return k_ ? find_nearest(queue, tree, points) : find_within(queue, tree, points);
        });
        write(job, found, queries.points.size());
        job.preview([&] { return draw(queries, found); });
    }

    Found find_nearest(Queue& queue, const Octree& tree, const PointsView& queries) const {
        Found found;
        found.make_room(queries.size() * k());
        const std::size_t step = std::max<std::size_t>(kBatchNeighbors / k(), 1);
        for (std::size_t first = 0; first < queries.size(); first += step) {
            const PointsView batch = queries.slice(first, std::min(step, queries.size() - first));
            found.store(queue, first * k(), k_nearest(queue, tree, batch, nearest_));
        }
        return found;
    }

    Found find_within(Queue& queue, const Octree& tree, const PointsView& queries) const {
        Found found;
        found.counts = queue.download(radius_count(queue, tree, queries, within_));
        if (count_only_) {
            return found;
        }
        found.offsets = {0};
        for (const std::int32_t count : found.counts) {
            found.offsets.push_back(found.offsets.back() +
                                    std::min(count, max_neighbors_.value_or(count)));
        }
        const auto total = static_cast<std::size_t>(found.offsets.back());
        check_result_size(total, "lower --radius, or give --max-neighbors");
        found.make_room(total);
        const auto store = [&](std::size_t first, const RadiusNeighbors& batch) {
            found.store(queue, static_cast<std::size_t>(found.offsets[first]), batch);
        };
        radius_search_in_batches(queue, tree, queries, within_, store, kBatchNeighbors);
        return found;
    }

    void write(const Job& job, const Found& found, std::size_t queries) const {
        if (!count_only_) {
            const auto shape = k_ ? std::vector{queries, k()} : std::vector{found.indices.size()};
            io::write_npy(job.output("indices.npy"), {found.indices.data(), shape});
            io::write_npy(job.output("distances.npy"), {found.distances.data(), shape});
        }
        if (!found.offsets.empty()) {
            io::write_npy(job.output("offsets.npy"), {found.offsets.data(), {queries + 1}});
        }
        if (writes_counts()) {
            io::write_npy(job.output("counts.npy"), {found.counts.data(), {queries}});
        }
        const int cap = max_neighbors_.value_or(INT32_MAX);
        if (std::any_of(found.counts.begin(), found.counts.end(), [&](int n) { return n > cap; })) {
            note("--max-neighbors cut some lists short; counts.npy holds the true counts");
        }
    }

    cv::Mat draw(const io::Cloud& queries, const Found& found) const {
        if (radius_) {
            return draw_values(queries, {found.counts.begin(), found.counts.end()},
                               "points in range");
        }
        std::vector<float> last(queries.points.size());
        for (std::size_t q = 0; q < last.size(); ++q) {
            last[q] = found.distances[(q + 1) * k() - 1];
        }
        return draw_values(queries, last, "distance to neighbour " + std::to_string(k()));
    }

    std::size_t k() const { return static_cast<std::size_t>(nearest_.k); }
    bool writes_counts() const { return max_neighbors_ || count_only_; }

    std::optional<int> k_;
    std::optional<float> radius_;
    std::optional<float> max_distance_;
    std::optional<int> max_neighbors_;
    bool count_only_ = false;
    Companion queries_;
    NearestOptions nearest_;
    RadiusOptions within_;
};

const Registration<NeighborsCommand> kNeighbors("neighbors",
                                                "Nearest neighbours, or all within a radius");

} // namespace
} // namespace ocellus::cli
