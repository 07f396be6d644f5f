#include "catch.hpp"
#include "support/files.hpp"

#include <ocellus/io/file.hpp>
#include <ocellus/io/ros_map.hpp>

#include <cmath>

using namespace ocellus;
using namespace std::string_literals;

namespace {

using States = std::vector<std::uint8_t>;

io::RosMap read(const std::string& yaml) {
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "floor.pgm", "P2 4 1 255 0 100 205 254");
    io::write_file(folder.path() / "floor.yaml", yaml);
    return io::read_ros_map(folder.path() / "floor.yaml");
}

States states_of(const io::RosMap& map) {
    return {map.states.begin(), map.states.end()};
}

} // namespace

TEST_CASE("an asymmetric map is saved as map_saver would, and reloads the same") {
    std::vector<std::string> names{"map", "hall #2 east, 地图", "Floor B", "Anna's 1,5 [old]"};
#ifndef _WIN32 // which allows no such names
    names.insert(names.end(), {"hall #2: east", "Anna's \"big\" room\\1,5 [old]\t", "Caf\xe9"});
#endif
    const std::string name = GENERATE_COPY(from_range(names));
    const States padded{kOccupied, kFree, kFree, 9, kUnknown, kUnknown, kFree, 9};
    const MapExtent extent{{3, 2}, 0.05, 3 * 0.1, -3948996};
    const test::TemporaryFolder folder;
    const std::filesystem::path yaml = folder.path() / std::filesystem::u8path(name + ".yaml");
    io::write_ros_map(yaml, {padded.data(), extent.size, 4}, extent);

    const std::string picture =
        io::read_file(folder.path() / std::filesystem::u8path(name + ".pgm"));
    CHECK(picture == "P5\n3 2\n255\n\x00\xfe\xfe\xcd\xcd\xfe"s);
    CHECK_THAT(io::read_file(yaml),
               mentions("resolution: 0.05\norigin: [0.3, -3948996.0, 0.0]\n"
                        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"));
    const io::RosMap map = io::read_ros_map(yaml);
    CHECK(states_of(map) == States{kOccupied, kFree, kFree, kUnknown, kUnknown, kFree});
    CHECK(map.extent.size == extent.size);
    CHECK(map.extent.cell_size == extent.cell_size);
    CHECK(map.extent.origin_y == extent.origin_y);
}

TEST_CASE("a map is read by its own thresholds") {
    const std::string head = "image: floor.pgm\nresolution: 0.1\norigin: [0, 0, 0]\n";
    CHECK(states_of(read(head + "occupied_thresh: 0.6\nfree_thresh: 0.25\n")) ==
          States{kOccupied, kOccupied, kFree, kFree});
    const std::string tail = "\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
    const std::string yes = GENERATE("1", "true", "yes", "On");
    CHECK(states_of(read(head + "negate: " + yes + tail)) ==
          States{kFree, kUnknown, kOccupied, kOccupied});
    CHECK(states_of(read(head + "negate: no" + tail)) ==
          States{kOccupied, kUnknown, kUnknown, kFree});
}

TEST_CASE("a map's picture may be a PAM with alpha") {
    const std::string rest = GENERATE("2\nENDHDR\n\0\xff\xfe\xff\xfe\0"s,
                                      "4\nENDHDR\n\0\0\0\xff\xfe\xfe\xfe\xff\xfe\xfe\xfe\0"s);
    const test::TemporaryFolder folder;
    io::write_file(folder.path() / "floor.pam", "P7\nWIDTH 3\nHEIGHT 1\nMAXVAL 255\nDEPTH " + rest);
    io::write_file(folder.path() / "floor.yaml",
                   "image: floor.pam\nresolution: 0.1\norigin: [0, 0, 0]\n"
                   "occupied_thresh: 0.65\nfree_thresh: 0.196\n");
    CHECK(states_of(io::read_ros_map(folder.path() / "floor.yaml")) ==
          States{kOccupied, kFree, kUnknown});
}

TEST_CASE("a map keeps its yaw, floor and evidence, but where its picture was painted over") {
    io::RosMap map{HostImage<std::uint8_t>({3, 1}, kFree), {{3, 1}, 0.1, 1, 2, -0.7}};
    map.log_odds = HostImage<float>({3, 1}, -1.5F);
    map.floor = Floor{{0.1, 0.2, 1.0 / 3}, {0, 0.6, 0.8}, 1e-5};
    map.frame = "odom: east";
    const test::TemporaryFolder folder;
    const std::filesystem::path yaml = folder.path() / "map.yaml";
    io::write_ros_map(yaml, map);
    io::write_file(folder.path() / "map.pgm", "P2 3 1 255 254 0 205");

    const io::RosMap stored = io::read_ros_map(yaml);
    CHECK((stored.has_evidence && stored.extent.yaw == -0.7 && stored.frame == map.frame));
    CHECK(stored.floor.value().point == map.floor->point);
    CHECK(stored.log_odds(0, 0) == -1.5F);
    CHECK(stored.log_odds(1, 0) == Approx(std::log(0.7 / 0.3)));
    CHECK(stored.log_odds(2, 0) == 0);

    std::filesystem::remove(folder.path() / "map.evidence.npy");
    const io::RosMap bare = io::read_ros_map(yaml);
    CHECK_FALSE(bare.has_evidence);
    CHECK(bare.log_odds(0, 0) == Approx(std::log(0.4 / 0.6)));
}

TEST_CASE("a map that would be misplaced or misread is refused") {
    const std::string tail = "image: floor.pgm\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
    CHECK_THROWS_WITH(read(tail + "origin: [0, 0, 0]"), mentions("no resolution"));
    CHECK_THROWS_WITH(read(tail + "resolution: 1\norigin: [0, 0, 0]\nnegate: perhaps"),
                      mentions("negate"));
    CHECK_THROWS_WITH(read(tail + "resolution: 1\norigin: [0, 0, 0]\nmode: raw"), mentions("raw"));
    CHECK_THROWS_WITH(read(tail + "resolution: 1\norigin: [0,5, 0, 0]"),
                      mentions("decimal points"));
    CHECK_THROWS_WITH(read(tail + "resolution: [1]\norigin: [0, 0, 0]"), mentions("finite number"));
    CHECK_THROWS_WITH(read(tail + "origin: [0, 0"), mentions("not valid YAML"));
    CHECK_THROWS_WITH(read("a note"), mentions("not a ROS map"));
    const States states(6);
    CHECK_THROWS_WITH(io::write_ros_map("map.yaml", {states.data(), {2, 3}}, {{3, 2}, 1, 0, 0}),
                      mentions("size"));
}
