// Reads the files that the release stored, and writes and reads new ones.
// The arguments are the folder `stored` and a folder to write in.

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>
#include <ocellus/io/ros_map.hpp>

#include "check.hpp"

#include <algorithm>
#include <string>

namespace released {
using namespace ocellus;

using Folder = std::filesystem::path;
using Shape = std::vector<std::size_t>;
using Triple = std::array<double, 3>;

static_assert(io::kMaxPicturePixels >= std::uint64_t{1} << 30);
static_assert(io::kMaxCloudPoints >= std::uint64_t{1} << 30);
static_assert(io::kMaxFileBytes >= std::uint64_t{16} << 30);

void whole_files(const Folder& out) {
    const auto name = out / "text";
    io::write_file(name, "old");
    {
        io::OutputFile abandoned(name);
        abandoned.write("lost");
    }
    CHECK(io::read_file(name) == "old");
    io::OutputFile file(name);
    file.write("ne", 2);
    file.write(std::string("w"));
    file.commit();
    CHECK(io::read_file(name, 3) == "new");
    CHECK(throws<FileError>([&] { io::read_file(name, 2); }));
    CHECK(throws<FileError>([&] { io::read_file(out / "missing"); }));
}

template <class T> void keeps(const Folder& out, io::Element element, const std::string& name) {
    CHECK(io::element_of<T>() == element && io::element_bytes(element) == sizeof(T));
    CHECK(io::element_name(element) == name);
    const std::array<T, 2> values{3, 4};
    io::write_npy(out / "a.npy", {values.data(), {1, 2}});
    const io::Array back = io::read_npy(out / "a.npy");
    CHECK(back.element == element && back.shape == Shape{1, 2} && back.data<T>()[1] == 4);
}

void new_arrays(const Folder& out) {
    keeps<std::uint8_t>(out, io::Element::UInt8, "uint8");
    keeps<std::int8_t>(out, io::Element::Int8, "int8");
    keeps<std::uint16_t>(out, io::Element::UInt16, "uint16");
    keeps<std::int16_t>(out, io::Element::Int16, "int16");
    keeps<std::uint32_t>(out, io::Element::UInt32, "uint32");
    keeps<std::int32_t>(out, io::Element::Int32, "int32");
    keeps<std::uint64_t>(out, io::Element::UInt64, "uint64");
    keeps<std::int64_t>(out, io::Element::Int64, "int64");
    keeps<float>(out, io::Element::Float32, "float32");
    keeps<double>(out, io::Element::Float64, "float64");
    const float value = 1;
    const io::ArrayView view(io::Element::Float32, &value, {1});
    CHECK(view.element == io::Element::Float32 && view.data == &value && view.shape == Shape{1});
}

void stored_distances(const Folder& stored) {
    const io::Array distance = io::read_npy(stored / "site.distance.npy");
    const io::Array nearest = io::read_npy(stored / "site.nearest.npy");
    const io::Array squared = io::read_npy(stored / "site.squared.npy");
    CHECK(distance.shape == Shape{8, 16} && distance.count() == 128);
    CHECK(distance.bytes.size() == 512 && distance.data<double>() == nullptr);
    for (int i = 0; i < 128; ++i) {
        const int x = i % 16 - 1;
        const int y = i / 16 - 2;
        CHECK(about(distance.data<float>()[i], std::hypot(x, y)));
        CHECK(nearest.data<std::int32_t>()[i] == 2 * 16 + 1);
        CHECK(squared.data<std::int64_t>()[i] == x * x + y * y);
    }
}

/// The file holds 0, `step`, 2 `step` and so on. So does a copy that is written now.
void is_a_ramp(const Folder& stored, const Folder& out, const char* name, io::Element element,
               const Shape& shape, double step) {
    const io::Array old = io::read_netpbm(stored / name);
    io::write_netpbm(out / name, old.view());
    for (const io::Array& picture : {old, io::read_netpbm(out / name)}) {
        CHECK(picture.element == element && picture.shape == shape);
        const std::vector<double> values = picture.to_doubles();
        for (std::size_t i = 0; i < picture.count(); ++i) {
            CHECK(values.at(i) == step * static_cast<double>(i));
        }
    }
}

void pictures(const Folder& stored, const Folder& out) {
    is_a_ramp(stored, out, "ramp.pgm", io::Element::UInt16, {2, 3}, 1000);
    is_a_ramp(stored, out, "ramp.ppm", io::Element::UInt8, {2, 3, 3}, 1);
    is_a_ramp(stored, out, "ramp.pfm", io::Element::Float32, {2, 3}, 0.5);
    double white = 0;
    io::read_netpbm(stored / "ramp.pgm", &white);
    CHECK(white == 65535);
}

void clouds(const Folder& stored, const Folder& out) {
    const io::Cloud sheet = io::read_cloud(stored / "sheet.normals.ply");
    io::Cloud survey = io::read_cloud(stored / "survey.ply");
    CHECK(sheet.points.size() == 30 && sheet.colors.empty() && survey.normals.empty());
    for (int i = 0; i < 30; ++i) {
        const int row = i / 6;
        CHECK(sheet.points.at(i) == Triple{i % 6 * 0.25, row * 0.25, 2});
        CHECK(about(sheet.normals.at(i)[2], -1) && about(sheet.curvature.at(i), 0));
        CHECK(about(survey.points.at(i)[1], 4000000.002 + row * 0.25, 1e-6));
        CHECK(survey.colors.at(i)[0] == 3 * i && survey.colors[i][2] == 3 * i + 2);
    }
    survey.normals = sheet.normals;
    survey.curvature = std::vector<float>(30, 0.25F);
    io::write_ply(out / "a.ply", survey);
    const io::Cloud back = io::read_cloud(out / "a.ply");
    CHECK(back.points == survey.points && back.colors == survey.colors);
    CHECK(back.normals == survey.normals && back.curvature == survey.curvature);

    const io::Cloud organised = io::read_cloud(stored / "inputs/organised.pcd");
    CHECK(organised.width == 2 && organised.viewpoint == Triple{7, 8, 9});
    CHECK(back.width == 0 && !back.viewpoint);
}

void maps(const Folder& stored, const Folder& out) {
    const io::RosMap old = io::read_ros_map(stored / "small_map.yaml");
    io::write_ros_map(out / "map.yaml", old.states, old.extent);
    const std::vector<std::uint8_t> truth{kOccupied, kUnknown, kFree, kFree, kFree, kUnknown};
    for (const io::RosMap& map : {old, io::read_ros_map(out / "map.yaml")}) {
        CHECK(std::equal(truth.begin(), truth.end(), map.states.begin(), map.states.end()));
        CHECK(map.extent.size == Size{3, 2} && map.extent.cell_size == 0.25);
        CHECK(map.extent.origin_x == -1.5 && map.extent.origin_y == 2);
    }
    CHECK(about(io::read_ros_map(stored / "fused/map.yaml").extent.cell_size, 0.1));
}

void calibrations(const Folder& inputs) {
    const io::Calibration one = io::read_calibration(inputs / "camera.yaml");
    const io::Calibration::Camera raw = one.raw.value_or(io::Calibration::Camera{});
    CHECK(raw.intrinsics.fy == 131 && raw.size == Size{160, 120} && !one.source.empty());
    CHECK(one.depth_scale == 5000.0 && one.disparity_scale == 16.0 && !one.baseline);
    CHECK(one.intrinsics({160, 120}).distortion.k1 == 0.1);
    CHECK(throws<FileError>([&] { one.intrinsics({640, 480}); }));

    const std::vector<std::filesystem::path> files{inputs / "left.yaml", inputs / "right.yaml"};
    const io::Calibration two = io::read_calibration(files);
    CHECK(two.rectified && two.unit_note.empty() && about(two.disparity_offset, 2));
    const StereoCamera pair = two.stereo({160, 120});
    CHECK(pair.left.fx == 130 && about(pair.baseline, 0.1));

    io::CalibrationOptions options;
    CHECK(!options.baseline);
    options.baseline = 0.3;
    CHECK(io::read_calibration(files, options).baseline == 0.3);
    CHECK(io::read_calibration(files[0], options).baseline == 0.3);
}

void paths(const Folder& inputs) {
    const io::Trajectory tum = io::read_poses(inputs / "tum.txt");
    CHECK(tum.times == std::vector{10.0, 10.5} && tum.poses.at(1).translation == Triple{1, 2, 3});
    CHECK(about(tum.poses[1].rotation[0], -1));
    CHECK(tum.nearest(10.4, 0.2) == std::size_t{1} && !tum.nearest(11, 0.2));

    // One pose, at (1, 2, 3).
    const auto height = [&](std::optional<io::Axis> up) {
        return io::read_poses(inputs / "kitti.txt", up).poses.at(0).translation[2];
    };
    CHECK(height(io::Axis::X) == 1 && height(io::Axis::Y) == 2 && height(io::Axis::Z) == 3);
    CHECK(height(io::Axis::MinusX) == -1 && height(io::Axis::MinusZ) == -3);
    CHECK(height(io::Axis::MinusY) == -2 && height(std::nullopt) == -2);
}

} // namespace released

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    const released::Folder stored = argv[1];
    const released::Folder out = argv[2];
    std::filesystem::create_directories(out);
    released::whole_files(out);
    released::new_arrays(out);
    released::stored_distances(stored);
    released::pictures(stored, out);
    released::clouds(stored, out);
    released::maps(stored, out);
    released::calibrations(stored / "inputs");
    released::paths(stored / "inputs");
    return released::exit_status();
}
