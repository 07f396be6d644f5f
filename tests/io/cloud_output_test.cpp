#include "catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <ocellus/freespace.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/side_files.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::io {
namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

template <class T> CloudAttribute attribute(const std::string& name, const std::vector<T>& values) {
    Array array{
        element_of<T>(), {values.size()}, std::vector<std::byte>(values.size() * sizeof(T))};
    std::memcpy(array.bytes.data(), values.data(), array.bytes.size());
    return {name, array};
}

Numbers values_of(const Cloud& cloud, const std::string& name) {
    const auto found = std::find_if(cloud.attributes.begin(), cloud.attributes.end(),
                                    [&](const CloudAttribute& one) { return one.name == name; });
    return found == cloud.attributes.end() ? Numbers() : found->values.to_doubles();
}

Cloud survey() {
    Cloud cloud;
    cloud.points = {
        {665187.001, 5648349.895, 241}, {665188.5, 5648340, 240.25}, {665187.002, 5648349, 244}};
    cloud.normals = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    cloud.colors = {{1, 2, 3}, {255, 0, 9}, {3, 4, 6}};
    cloud.attributes = {attribute<std::uint16_t>("intensity", {10, 60000, 21}),
                        attribute<std::uint8_t>("classification", {2, 40, 6}),
                        attribute<double>("gps_time", {1e9 + 0.25, 2, 1e9 + 0.75}),
                        attribute<float>("range", {0.5F, 1, 2})};
    return cloud;
}

TEST_CASE("each format that holds attributes gives them back") {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / GENERATE("a.ply", "a.PCD", "a.las");
    const Cloud cloud = survey();
    CHECK(write_cloud(file, cloud).empty());
    const Cloud read = read_cloud(file);
    REQUIRE(read.points.size() == 3);
    for (std::size_t i = 0; i < 9; ++i) {
        CHECK(std::abs(read.points[i / 3][i % 3] - cloud.points[i / 3][i % 3]) < 2e-9);
    }
    CHECK(read.normals == cloud.normals);
    CHECK(read.colors == cloud.colors);
    for (const CloudAttribute& one : cloud.attributes) {
        CHECK(values_of(read, one.name) == one.values.to_doubles());
    }
    write_cloud(file, {});
    CHECK(read_cloud(file).points.empty());
}

TEST_CASE("a format says what it cannot hold") {
    const test::TemporaryFolder folder;
    Cloud cloud = survey();
    CHECK(write_cloud(folder.path() / "a.npy", cloud) ==
          Words{"normals", "colours", "intensity", "classification", "gps_time", "range"});
    cloud.attributes = {attribute<std::uint64_t>("time stamp", {1, 2, (1ULL << 60) + 1}),
                        attribute<float>("intensity", {0.5F, 0, 1})};
    CHECK(write_cloud(folder.path() / "a.ply", cloud) == Words{"the last digits of time_stamp"});
    cloud.points[1][0] = NAN;
    CHECK(write_cloud(folder.path() / "a.las", cloud).size() == 2);
    CHECK(values_of(read_cloud(folder.path() / "a.las"), "original_intensity") == Numbers{0.5, 1});
    CHECK_THROWS_WITH(write_cloud(folder.path() / "a.obj", cloud), mentions(".las"));
    cloud.points.pop_back();
    CHECK_THROWS_WITH(write_cloud(folder.path() / "a.ply", cloud), mentions("for 2 points"));
}

TEST_CASE("every cut of a LAS file is an error") {
    const test::TemporaryFolder folder;
    const auto file = folder.path() / "a.las";
    write_cloud(file, survey());
    const std::string bytes = read_file(file);
    for (std::size_t size = 0; size < bytes.size(); size += 7) {
        write_file(file, bytes.substr(0, size));
        CHECK_THROWS_AS(read_cloud(file), FileError);
    }
}

TEST_CASE("attributes travel with points that are picked, merged or moved") {
    Cloud cloud = select_points(survey(), {0, 2, 1, 2, 1});
    CHECK(values_of(cloud, "intensity") == Numbers{10, 21, 60000, 21, 60000});
    const Cloud merged = merge_points(cloud, {0, 0, 1, 0, -1});
    CHECK(merged.points.at(0)[2] == 243);
    CHECK(merged.colors.at(0) == std::array<std::uint8_t, 3>{2, 3, 5});
    CHECK(merged.normals.at(0)[1] == Approx(2 / std::sqrt(5)));
    CHECK(values_of(merged, "intensity") == Numbers{17, 60000});
    CHECK(values_of(merged, "classification") == Numbers{6, 40});
    cloud = move_points(cloud, {{0, -1, 0, 1, 0, 0, 0, 0, 1}, {1, 2, 3}});
    CHECK(cloud.points[2] == std::array{-5648339.0, 665190.5, 243.25});
    CHECK(cloud.normals[2] == std::array<float, 3>{0, 1, 0});
    CHECK_THROWS_WITH(select_points(cloud, {5}), mentions("no point 5"));
    CHECK_THROWS_WITH(merge_points(cloud, {0, 2, 2, 2, 2}), mentions("no point"));
}

TEST_CASE("a transform is read as people save it") {
    const test::TemporaryFolder folder;
    const auto read = [&](const std::string& text) {
        write_file(folder.path() / "t.txt", text);
        return io::detail::read_transform(folder.path() / "t.txt");
    };
    for (
        const char* text :
        {"0 -1 0 1.5\n1 0 0 2\n0 0 1 3\n0 0 0 1\n", "0,-1,0,1.5,1,0,0,2,0,0,1,3",
         "0;-1;0;1,5\r\n1;0;0;2\r\n0;0;1;3\r\n", "[[0. -1. 0. 1.5]\n [1 0 0 2]\n [0 0 1 3]]",
         R"({"rmse": 2, "transform": [[0, -1, 0, 1.5], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]]})"}) {
        CAPTURE(text);
        CHECK(read(text).translation == std::array{1.5, 2.0, 3.0});
        CHECK(read(text).rotation[1] == Approx(-1));
    }
    CHECK_THROWS_WITH(read("1 0 0 0\n0 1 0 0\n0 0 1 0\n4 5 6 1\n"), mentions("row by row"));
    CHECK_THROWS_WITH(read("2 0 0 0 0 2 0 0 0 0 2 0"), mentions("not a rigid"));
    CHECK_THROWS_WITH(read("1 2 3"), mentions("12 or 16"));
}

// The figures are those that laspy reads.
TEST_CASE("real surveys keep their scale, offset and coordinate system", "[data]") {
    const test::TemporaryFolder folder;
    const Cloud cloud = read_cloud(test::data_path("surveys/1_4_w_evlr.las"));
    REQUIRE(cloud.points.size() == 1000);
    CHECK(cloud.points[0][0] == Approx(1694510.3869346841).epsilon(1e-14));
    CHECK(values_of(cloud, "gps_time").at(999) == Approx(83177420.60104504).epsilon(1e-14));
    CHECK(write_cloud(folder.path() / "a.las", cloud).empty());
    const Cloud again = read_cloud(folder.path() / "a.las");
    CHECK((again.points == cloud.points));
    CHECK(again.las.value().scale == cloud.las.value().scale);
    CHECK(again.las.value().records == cloud.las.value().records);
    CHECK(write_cloud(folder.path() / "a.ply", cloud) == Words{"the coordinate system"});
}

} // namespace
} // namespace ocellus::io
