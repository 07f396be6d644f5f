// The readers of ocellus::io.
#include "fuzz.hpp"

#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"
#include "runtime/pocl_cache.hpp"

#include <ocellus/io/array.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/poses.hpp>
#include <ocellus/io/rectification.hpp>
#include <ocellus/io/ros_map.hpp>

#include <cmath>

namespace ocellus::fuzz {
namespace {

void fuzz_text(const Path& file) {
    using namespace io::detail;
    const std::string text = read_text(file);
    for (TextReader reader(file, text); reader.next();) {
        expect(!reader.fields().empty(), "a line has fields");
        for (const double value : parse_numbers(reader.line()).value_or(std::vector<double>())) {
            expect(std::isnan(value) || parse_number(format_number(value)) == value,
                   "a number reads back as written");
        }
        if (reader.is_number(0)) {
            expect(static_cast<double>(reader.integer(0)) == reader.numbers()[0],
                   "integers are exact");
        }
    }
}

void check_array(const io::Array& array) {
    std::size_t count = 1;
    for (const std::size_t extent : array.shape) {
        count *= extent;
    }
    expect(array.to_doubles().size() == count, "an array has as many values as its shape says");
}

void fuzz_npy(const Path& file) {
    check_array(io::read_npy(file));
}

void fuzz_netpbm(const Path& file) {
    check_array(io::read_netpbm(file));
}

// A form feed divides the input into a left and a right file.
void fuzz_calibration(const Path& file) {
    const std::string text = io::detail::read_text(file);
    std::vector<Path> files = {file};
    if (const std::size_t split = text.find('\f'); split != std::string::npos) {
        files.emplace_back("right.yaml");
        write(files[0], text.substr(0, split));
        write(files[1], text.substr(split + 1));
    }
    const io::Calibration calibration = io::read_calibration(files);
    expect(std::isnormal(calibration.depth_scale.value_or(1)), "the depth scale is a number");
    validate(calibration.intrinsics({640, 480}));
    const StereoCamera stereo = calibration.stereo({640, 480});
    expect(stereo.baseline > 0 && std::isfinite(stereo.baseline), "the baseline is positive");
    expect(std::isfinite(stereo.disparity_offset), "the disparity offset is finite");
    if (const auto rectification = io::read_rectification(files, {640, 480})) {
        validate(rectification->camera.left);
    }
}

void fuzz_cloud(const Path& file) {
    const io::Cloud cloud = io::read_cloud(file);
    const std::size_t count = cloud.points.size();
    for (const std::size_t size :
         {cloud.normals.size(), cloud.colors.size(), cloud.curvature.size()}) {
        expect(size == 0 || size == count, "an attribute is absent or covers every point");
    }
    expect(cloud.width == 0 || count % cloud.width == 0, "an organised cloud has whole rows");
}

void fuzz_poses(const Path& file) {
    const io::Trajectory trajectory = io::read_poses(file);
    expect(trajectory.times.empty() || trajectory.times.size() == trajectory.poses.size(),
           "times are absent or cover every pose");
    expect(trajectory.names.empty() || trajectory.names.size() == trajectory.poses.size(),
           "names are absent or cover every pose");
    expect(trajectory.nearest(1, 1).value_or(0) < trajectory.poses.size(), "nearest gives a pose");
}

// The picture is the fixed one that the seeds name; fuzz_netpbm covers its reader.
void fuzz_ros_map(const Path& file) {
    write("map.pgm", "P2 3 1 255 0 205 254\n");
    const io::RosMap map = io::read_ros_map(file);
    expect(map.extent.cell_size > 0 && std::isfinite(map.extent.cell_size), "cells have a size");
}

// The input stands for an entry of our cache, for our note in POCL's, and for POCL's own files.
void fuzz_program_cache(const Path& file) {
    namespace fs = std::filesystem;
    const std::string bytes = io::read_file(file);
    const detail::DiskCache::Binary binary(bytes.begin(), bytes.end());
    const detail::DiskCache ours("programs");
    ours.store("key", binary);
    expect(ours.load("key") == binary, "an entry reads back as stored");
    if (!binary.empty()) {
        write(fs::directory_iterator("programs")->path(), bytes);
        expect(ours.load("key").size() < bytes.size(), "a binary is a part of its entry");
    }
    fs::remove_all("programs");

    fs::create_directories("pocl/AB/HASH/idle/1-1-1");
    write("pocl/AB/HASH/program.bc", bytes);
    write("pocl/AB/HASH/idle/1-1-1/idle.so", bytes);
    detail::PoclCache("pocl").remove_damaged_files(binary);
    expect(fs::exists(file), "nothing outside the cache is removed");
}

} // namespace

std::vector<Target> library_targets() {
    return {{"text", "input.txt", fuzz_text},
            {"npy", "input.npy", fuzz_npy},
            {"netpbm", "input.pgm", fuzz_netpbm},
            {"calibration", "input.yaml", fuzz_calibration},
            {"las", "input.las", fuzz_cloud},
            {"pcd", "input.pcd", fuzz_cloud},
            {"ply", "input.ply", fuzz_cloud},
            {"xyz", "input.xyz", fuzz_cloud},
            {"bin", "input.bin", fuzz_cloud},
            {"cloud_npy", "input.npy", fuzz_cloud},
            {"poses", "input.txt", fuzz_poses},
            {"ros_map", "input.yaml", fuzz_ros_map},
            {"program_cache", "input", fuzz_program_cache}};
}

} // namespace ocellus::fuzz
