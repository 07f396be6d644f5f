#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>
#include <ocellus/io/ros_map.hpp>

#include <locale>

using namespace ocellus;

namespace {

/// While one lives, the program's streams write a thousand and a half as 1.000,5.
class GermanNumbers {
public:
    GermanNumbers() : before_(std::locale::global(std::locale({}, new Marks))) {}
    ~GermanNumbers() { std::locale::global(before_); }
    GermanNumbers(const GermanNumbers&) = delete;
    GermanNumbers& operator=(const GermanNumbers&) = delete;
    GermanNumbers(GermanNumbers&&) = delete;
    GermanNumbers& operator=(GermanNumbers&&) = delete;

private:
    struct Marks : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };

    std::locale before_;
};

} // namespace

TEST_CASE("a caller's decimal-comma locale changes nothing that is read") {
    const GermanNumbers german;
    const test::TemporaryFolder folder;
    const auto saved = [&](const char* name, const char* text) {
        io::write_file(folder.path() / name, text);
        return folder.path() / name;
    };
    const auto camera = saved("a.yaml", "K:\n  data: [1.125, 0, 2, 0, 1, 2, 0, 0, 1]");
    CHECK(io::read_calibration(camera).intrinsics({5, 5}).fx == 1.125);
    CHECK(io::read_poses(saved("a.txt", "1.125 0 0 0 0 0 0 1")).times.at(0) == 1.125);
    CHECK(io::read_cloud(saved("a.xyz", "1.125 2 3")).points.at(0)[0] == 1.125);
}

TEST_CASE("a caller's decimal-comma locale changes nothing that is written") {
    const test::TemporaryFolder folder;
    const std::vector<std::uint8_t> states(1200, kFree);
    io::Cloud cloud;
    cloud.points.resize(1200);
    const auto write_all = [&] {
        const MapExtent extent{{1200, 1}, 0.125, -1000.5, 0};
        io::write_ros_map(folder.path() / "map.yaml", {states.data(), extent.size}, extent);
        CHECK(io::read_ros_map(folder.path() / "map.yaml").extent.cell_size == 0.125);
        io::write_npy(folder.path() / "a.npy", {states.data(), {1200}});
        io::write_ply(folder.path() / "a.ply", cloud);
        std::string all;
        for (const char* name : {"map.yaml", "map.pgm", "a.npy", "a.ply"}) {
            all += io::read_file(folder.path() / name);
        }
        return all;
    };
    const std::string plain = write_all();
    const GermanNumbers german;
    CHECK(write_all() == plain);
}
