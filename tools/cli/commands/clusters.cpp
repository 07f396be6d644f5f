#include "cli/cloud_files.hpp"
#include "cli/cloud_preview.hpp"
#include "cli/preview.hpp"

#include <ocellus/clusters.hpp>

namespace ocellus::cli {
namespace {

void write_summaries(const std::filesystem::path& file,
                     const std::vector<ClusterSummary>& summaries) {
    Csv table("label,size,x,y,z,min_x,min_y,min_z,max_x,max_y,max_z");
    for (std::size_t label = 0; label < summaries.size(); ++label) {
        const auto& [size, center, low, high] = summaries[label];
        table.row(label, size, center[0], center[1], center[2], low[0], low[1], low[2], high[0],
                  high[1], high[2]);
    }
    table.write(file);
}

cv::Mat draw_clusters(const io::Cloud& cloud, const std::vector<std::int32_t>& labels,
                      std::size_t count) {
    std::vector<cv::Vec3b> colors(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
        colors[i] =
            labels[i] < 0 ? no_value_color() : cv::Vec3b(cv::Vec3d(label_color(labels[i]).val));
    }
    cv::Mat canvas = draw_cloud(cloud, colors);
    draw_caption(canvas, std::to_string(count) + " clusters; noise is grey");
    return canvas;
}

class ClustersCommand final : public FileCommand {
    void declare(Options& options) override {
        options.inputs(FileKind::Cloud, "Point clouds");
        options.add_table(option_table(options_));
        options["--radius"].positive().without_default().required();
        reader_.declare(options);
        options.output("labels.npy", "int32 for each point: its cluster, or -1 for noise");
        options.output("clusters.csv", "each cluster's size, centre and box");
    }

    void process(Job& job) override {
        const io::Cloud cloud = reader_.read(job.file());
        const std::vector<std::int32_t> labels = job.on_device([&](Queue& queue) {
            return queue.download(clusters(queue, Octree(queue, cloud.points), options_).labels);
        });
        const std::vector<ClusterSummary> summaries = summarize_clusters(cloud.points, labels);
        io::write_npy(job.output("labels.npy"), {labels.data(), {labels.size()}});
        write_summaries(job.output("clusters.csv"), summaries);
        job.preview([&] { return draw_clusters(cloud, labels, summaries.size()); });
    }

    ClusterOptions options_;
    CloudReader reader_;
};

const Registration<ClustersCommand> kClusters("clusters",
                                              "DBSCAN or connected clusters of point clouds");

} // namespace
} // namespace ocellus::cli
