#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/companion.hpp"
#include "cli/preview.hpp"

#include <ocellus/binding.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/octree.hpp>

#include <algorithm>
#include <sstream>

namespace ocellus::cli {
namespace {

// One input's neighbours are held in host memory, at 8 bytes each, until they are written.
constexpr int kMaxNeighbors = 1 << 30;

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
        queries_.declare(options, "--queries", FileKind::Cloud,
                         "The points to search for; without it, the cloud's own");
        options.add_table(option_table(nearest_), {"squared"});
        options.add_table(option_table(within_), {"squared"});
        options["-k"].shown_as("K").without_default();
        options["--radius"].without_default().excludes("-k");
        options["--max-distance"].needs("-k");
        options["--approximate"].needs("-k");
        options["--epsilon"].needs("-k").excludes("--approximate");
        options["--max-neighbors"].needs("--radius");
        options.add("--count-only", count_only_, "Write only how many points are in range")
            .needs("--radius")
            .excludes("--max-neighbors");
        reader_.declare(options);

        const auto lists = [this] { return !count_only_; };
        options.output("indices.npy", "int32, into the file's own order, nearest first", lists);
        options.output("distances.npy", "float32", lists);
        options.output("offsets.npy", "int64, with --radius: where each query's entries start",
                       [this] { return is_given("--radius") && !count_only_; });
        options.output("counts.npy", "int32, with --max-neighbors or --count-only: all in range",
                       [this] { return writes_counts(); });
    }

    void prepare(Run& /*run*/) override {
        by_radius_ = is_given("--radius");
        if (!by_radius_ && !is_given("-k")) {
            throw UsageError("give -k or --radius");
        }
    }

    void process(Job& job) override {
        const io::Cloud cloud = reader_.read(job.file());
        const io::Cloud others =
            queries_.given() ? reader_.read(queries_.file_for(job)) : io::Cloud();
        const io::Cloud& queries = queries_.given() ? others : cloud;
        const detail::HostNeighbors found = job.on_device([&](Queue& queue) {
            const Octree tree(queue, cloud.points);
            const auto points =
                queries_.given() ? tree.upload(queue, others.points) : tree.points(queue);
            return search(queue, tree, points);
        });
        write(job, found, queries.points.size());
        job.preview([&] { return draw(queries, found); });
    }

    detail::HostNeighbors search(Queue& queue, const Octree& tree,
                                 const PointsView& queries) const {
        if (count_only_) {
            return {{}, {}, {}, queue.download(radius_count(queue, tree, queries, within_))};
        }
        detail::BatchOptions batches;
        batches.max_total = kMaxNeighbors;
        try {
            return by_radius_
                       ? detail::radius_search_to_host(queue, tree, queries, within_, batches)
                       : detail::k_nearest_to_host(queue, tree, queries, nearest_, batches);
        } catch (const InvalidArgument& too_many) { // the flags have been checked
            throw InvalidArgument(std::string(too_many.what()) +
                                  (by_radius_ ? "; lower --radius, or give --max-neighbors"
                                              : "; lower -k, or split the queries"));
        }
    }

    void write(const Job& job, const detail::HostNeighbors& found, std::size_t queries) const {
        if (!count_only_) {
            const auto shape =
                by_radius_ ? std::vector{found.indices.size()} : std::vector{queries, k()};
            io::write_npy(job.output("indices.npy"), {found.indices.data(), shape});
            io::write_npy(job.output("distances.npy"), {found.distances.data(), shape});
        }
        if (!found.offsets.empty()) {
            io::write_npy(job.output("offsets.npy"), {found.offsets.data(), {queries + 1}});
        }
        if (writes_counts()) {
            io::write_npy(job.output("counts.npy"), {found.counts.data(), {queries}});
        }
        const int cap = within_.max_neighbors > 0 ? within_.max_neighbors : INT32_MAX;
        if (std::any_of(found.counts.begin(), found.counts.end(), [&](int n) { return n > cap; })) {
            note("--max-neighbors cut some lists short; counts.npy holds the true counts");
        }
    }

    cv::Mat draw(const io::Cloud& queries, const detail::HostNeighbors& found) const {
        if (by_radius_) {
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
    bool writes_counts() const { return within_.max_neighbors > 0 || count_only_; }

    bool by_radius_ = false;
    bool count_only_ = false;
    Companion queries_;
    CloudReader reader_;
    NearestOptions nearest_;
    RadiusOptions within_;
};

const Registration<NeighborsCommand> kNeighbors("neighbors",
                                                "Nearest neighbours, or all within a radius");

} // namespace
} // namespace ocellus::cli
