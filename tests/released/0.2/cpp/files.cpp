// Reads the files that 0.2 stored, and uses what it added to ocellus::io.
// The arguments are the folder `stored` and a folder to write in.

#include <ocellus/io/array.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>
#include <ocellus/io/rectification.hpp>
#include <ocellus/io/ros_map.hpp>

#include "../../cpp/check.hpp"

#include <algorithm>

namespace released {
using namespace ocellus;

using Folder = std::filesystem::path;

void arrays(const Folder& stored, const Folder& out) {
    CHECK(io::read_npy_shape(stored / "survey.outliers.npy") == std::vector<std::size_t>{3});
    CHECK(io::read_npy(stored / "survey.outliers.npy").holds_booleans);
    const std::uint8_t truth = 1;
    io::ArrayView flags(&truth, {1});
    flags.holds_booleans = true;
    io::write_npy(out / "flags.npy", flags);
    CHECK(io::read_npy(out / "flags.npy").holds_booleans);
}

void clouds(const Folder& stored, const Folder& out) {
    for (const char* name : {"survey.inliers.ply", "survey.inliers.pcd", "survey.inliers.las"}) {
        const io::Cloud cloud = io::read_cloud(stored / name);
        CHECK(cloud.points.size() == 2 && about(cloud.points[1][0], 500000.75));
        CHECK(std::any_of(cloud.attributes.begin(), cloud.attributes.end(),
                          [](const io::CloudAttribute& attribute) {
                              return attribute.name == "intensity" &&
                                     attribute.values.shape.at(0) == 2;
                          }));
    }
    const io::LasHeader las =
        io::read_cloud(stored / "survey.inliers.las").las.value_or(io::LasHeader{});
    CHECK(las.scale[0] > 0 && las.offset[0] > 0 && las.point_format <= 10);
    CHECK(las.global_encoding < 32 && las.records.empty());

    io::write_file(out / "table.csv", "id,a,b,c\n7,1,2,3\n8,3,2,1\n");
    const io::Cloud table = io::read_cloud(out / "table.csv", {"a", "b", "c"});
    CHECK(!table.reading.empty() && io::select_points(table, {1}).points.at(0)[0] == 3);
    CHECK(io::merge_points(table, {0, 0}).points.at(0)[0] == 2);
    Pose pose;
    pose.translation[2] = 5;
    CHECK(io::write_cloud(out / "moved.ply", io::move_points(table, pose)).empty());
    CHECK(io::read_cloud(out / "moved.ply").points[0][2] == 8);
}

void maps(const Folder& stored, const Folder& out) {
    io::RosMap map = io::read_ros_map(stored / "map.yaml");
    CHECK(map.has_evidence && map.log_odds.size() == map.extent.size);
    CHECK(about(map.floor.value_or(Floor{}).camera_height, 0.6, 0.02));
    map.frame = "odom";
    io::write_ros_map(out / "map.yaml", map);
    const io::RosMap again = io::read_ros_map(out / "map.yaml");
    CHECK(again.frame == "odom");
    CHECK(std::equal(map.log_odds.begin(), map.log_odds.end(), again.log_odds.begin()));
}

void cameras(const Folder& stored) {
    io::CalibrationOptions options;
    CHECK(!options.rectified && !options.lens);
    options.camera_name = "cam1";
    options.depth_scale = 5000;
    const io::Calibration read = io::read_calibration({stored / "inputs/camchain.yaml"}, options);
    CHECK(read.intrinsics({160, 120}).fx == 131 && read.depth_scale == 5000);
    CHECK(!read.description.empty() && read.alternatives.empty());
    CHECK(io::Calibration::Camera().name.empty());
    std::string note;
    const auto turned =
        io::read_rectification({stored / "inputs/camchain.yaml"}, {160, 120}, {}, &note);
    CHECK(turned && about(turned->camera.baseline, 0.1) && note.empty());
}

void paths(const Folder& out) {
    io::write_file(out / "path.txt", "100 0 0 1 0 0 0\n");
    const io::PoseOptions options{"x,y,z,qw,qx,qy,qz", 0.01, true, io::PoseAxes::OpenCv, {}};
    CHECK(!options.columns.empty() && options.scale == 0.01 && options.inverse);
    CHECK(options.axes != io::PoseAxes::OpenGl && options.axes != io::PoseAxes::Ros);
    const io::Trajectory path = io::read_poses(out / "path.txt", io::Axis::Z, options);
    CHECK(about(path.poses.at(0).translation[0], -1) && options.mount.empty());
    CHECK(path.names.empty() && !path.description.empty());
}

} // namespace released

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    const released::Folder stored = argv[1];
    const released::Folder out = argv[2];
    std::filesystem::create_directories(out);
    released::arrays(stored, out);
    released::clouds(stored, out);
    released::maps(stored, out);
    released::cameras(stored);
    released::paths(out);
    return released::exit_status();
}
