#include "cloud/checks.hpp"

#include <ocellus/io/cloud.hpp>

namespace ocellus::test {
namespace {

TEST_CASE("searches equal brute force on the real clouds", "[data]") {
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data_path("clouds"))) {
        if (!entry.is_regular_file()) {
            continue;
        }
        CAPTURE(entry.path());
        const Octree shifted(queue(), io::read_cloud(entry.path()).points);
        const Searchable cloud(queue().download(shifted.points(queue())));
        cloud.check_nearest(cloud.points, nearest(1));
        cloud.check_nearest(cloud.points, nearest(16));

        std::vector<float> reach = cloud.search(cloud.points, nearest(4)).distances;
        std::sort(reach.begin(), reach.end());
        cloud.check_radius(cloud.points, within(2 * reach[reach.size() / 2]));
        if (cloud.points.size() >= 1000) {
            CHECK(cloud.tree.memory_bytes() <= 32 * cloud.points.size());
        }
        ++files;
    }
    CHECK(files == 14);
}

} // namespace
} // namespace ocellus::test
