// Renders the inputs of the demo, the guides and the examples:  ocellus-samples PHOTO FOLDER

#include "scenes/freespace.hpp"
#include "scenes/sheets.hpp"
#include "scenes/stereo.hpp"
#include "scenes/street.hpp"
#include "scenes/volumes.hpp"

#include <ocellus/io/cloud.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>

namespace {

using namespace ocellus;
using Folder = std::filesystem::path;

void save(const std::filesystem::path& file, const cv::Mat& picture) {
    std::filesystem::create_directories(file.parent_path());
    if (!cv::imwrite(file.string(), picture)) {
        throw FileError(file.string() + ": cannot be written");
    }
}

template <class T> cv::Mat as_mat(const HostView<T>& image) {
    return {image.height(), image.width(), kCvType<T>, image.data(), image.stride()};
}

void save(const std::filesystem::path& file, const HostImage<Rgb8>& picture) {
    cv::Mat bgr;
    cv::cvtColor(as_mat(picture), bgr, cv::COLOR_RGB2BGR);
    save(file, bgr);
}

std::string camera_text(const Intrinsics& camera) {
    return cv::format("fx: %g\nfy: %g\ncx: %g\ncy: %g\n", camera.fx, camera.fy, camera.cx,
                      camera.cy);
}

void copy_photos(const Folder& from, const Folder& folder) {
    std::filesystem::create_directories(folder / "photos");
    for (const auto& file : std::filesystem::directory_iterator(from)) {
        if (file.path().extension() == ".jpg") {
            std::filesystem::copy(file, folder / "photos",
                                  std::filesystem::copy_options::overwrite_existing);
        }
    }
}

/// A Kinect's view of a room: colour, depth in millimetres, the camera, and a noise-free cloud.
void write_room(const Folder& folder) {
    const scenes::Viewpoint viewpoint = scenes::room_viewpoint();
    const scenes::Rendering room = scenes::render(scenes::room_scene(), viewpoint);
    const auto depth = scenes::add_noise(room.depth, scenes::kinect_noise(), 1);
    save(folder / "room.png", scenes::add_noise(room.color, 2, 1));
    save(folder / "room_depth.png", as_mat(scenes::to_16_bit(depth, 1000)));
    io::write_file(folder / "room.yaml", camera_text(viewpoint.camera));

    io::Cloud cloud;
    for (int y = 0; y < depth.height(); y += 2) {
        for (int x = 0; x < depth.width(); x += 2) {
            const auto [right, down] = pixel_ray(viewpoint.camera, x, y);
            if (const double z = room.depth(x, y); z > 0) {
                cloud.points.push_back({z, -right * z, -down * z}); // forward, left, up
            }
        }
    }
    io::write_ply(folder / "room.ply", cloud);
}

/// Depth frames from a robot that looks around the room, and its poses in KITTI's form.
void write_walk(const Folder& folder) {
    std::string poses;
    for (int frame = 0; frame < 9; ++frame) {
        scenes::Viewpoint viewpoint = scenes::room_viewpoint();
        viewpoint.position = {0.1 * frame, -0.15 * frame + 0.6, 0.5};
        viewpoint.yaw = 8.0 * frame - 32;
        const auto depth = scenes::render(scenes::room_scene(), viewpoint).depth;
        save(folder / "walk" / cv::format("%03d.png", frame),
             as_mat(scenes::to_16_bit(scenes::add_noise(depth, scenes::kinect_noise(), 1), 1000)));
        const auto [turn, shift] = scenes::pose_of(viewpoint);
        for (std::size_t row = 0; row < 3; ++row) {
            poses += cv::format("%f %f %f %f ", turn.at(3 * row), turn.at(3 * row + 1),
                                turn.at(3 * row + 2), shift.at(row));
        }
        poses.back() = '\n';
    }
    io::write_file(folder / "walk.txt", poses);
}

/// A lidar's sweeps from a car that drives 0.8 m between them.
void write_sweeps(const Folder& folder) {
    std::filesystem::create_directories(folder / "sweeps");
    for (int sweep = 0; sweep < 4; ++sweep) {
        io::Cloud cloud;
        const Pose sensor = scenes::street_pose(0.8 * sweep, 0, sweep);
        for (const Float3 point : scenes::sweep_street(1, sensor, 900)) {
            cloud.points.push_back({point.x, point.y, point.z});
        }
        io::write_ply(folder / "sweeps" / cv::format("%03d.ply", sweep), cloud);
    }
}

/// A stack of cells whose slices are twice as far apart as its pixels: labels, and a noisy scan.
void write_stack(const Folder& folder) {
    const std::vector<std::size_t> shape{64, 128, 128};
    const auto labels = scenes::balls({128, 128, 64}, 150, 1, {1, 1, 2});
    io::write_npy(folder / "cells.npy", {labels.data(), shape});
    io::write_npy(folder / "stack.npy", {scenes::scan_of(labels, 6, 1).data(), shape});
}

/// A sketch of a house, on paper that a shadow darkens towards the right.
void write_sketch(const Folder& folder) {
    cv::Mat1f paper(480, 640, 1.0F);
    const std::vector<std::vector<cv::Point>> shapes{
        {{140, 230}, {140, 420}, {440, 420}, {440, 230}},
        {{110, 230}, {290, 80}, {470, 230}},
        {{190, 420}, {190, 310}, {250, 310}, {250, 420}},
        {{310, 280}, {400, 280}, {400, 350}, {310, 350}}};
    cv::polylines(paper, shapes, true, 0.3, 3);
    cv::circle(paper, {540, 100}, 45, 0.3, 3);
    for (int x = 0; x < paper.cols; ++x) {
        paper.col(x) *= 245 - 0.27 * x;
    }
    save(folder / "sketch.png", cv::Mat1b(paper));
}

/// A car's view of a street: colour, noisy disparity in KITTI's encoding, and the camera.
void write_street(const Folder& folder) {
    const scenes::Rig rig = scenes::car_rig(1, 0.5);
    const scenes::Scene street = scenes::street_scene();
    save(folder / "street.png", scenes::render(street, rig.viewpoint).color);
    save(folder / "street_disparity.png", as_mat(scenes::noisy_disparity(street, rig)));
    const scenes::StereoPair pair = scenes::street_pair();
    save(folder / "street_left.png", as_mat(pair.left));
    save(folder / "street_right.png", as_mat(pair.right));
    io::write_file(folder / "street.yaml",
                   camera_text(rig.viewpoint.camera) + cv::format("baseline: %g\n", rig.baseline));
}

/// A printed sheet on a cluttered desk.
void write_desk(const Folder& folder) {
    const Size size{960, 720};
    scenes::Random random(3);
    const Intrinsics camera = scenes::phone_camera(size);
    const auto desk = scenes::backdrop(random, size, scenes::Backdrop::Wood);
    scenes::paint_clutter(desk, random, 12);
    scenes::Sheet sheet = scenes::random_sheet(random, camera, size);
    sheet.printed = true;
    scenes::paint_sheet(desk, sheet, camera);
    save(folder / "desk.png", desk);
}

/// Three overlapping ovals of the photograph, each with its own exposure; and a mask of its light.
void write_layers(const Folder& folder, const cv::Mat& photo) {
    for (int i = 0; i < 3; ++i) {
        cv::Mat exposed;
        photo.convertTo(exposed, -1, 0.85 + 0.15 * i);
        cv::Mat alpha = cv::Mat::zeros(photo.size(), CV_8U);
        const cv::Point center(photo.cols * (i + 1) / 4, photo.rows * (i == 1 ? 9 : 11) / 20);
        cv::ellipse(alpha, center, {photo.cols / 4, photo.rows * 2 / 5}, 0, 0, 360, 255,
                    cv::FILLED);
        cv::Mat layer;
        cv::merge(std::vector{exposed, alpha}, layer);
        save(folder / "layers" / cv::format("layer%d.png", i), layer);
    }
    cv::Mat gray;
    cv::cvtColor(photo, gray, cv::COLOR_BGR2GRAY);
    save(folder / "mask.png", gray < 200);
}

} // namespace

int main(int argc, char** argv) {
    const cv::Mat photo = argc == 3 ? cv::imread(argv[1]) : cv::Mat();
    if (photo.empty()) {
        std::cerr << "usage: ocellus-samples PHOTO FOLDER\n";
        return 2;
    }
    try {
        copy_photos(std::filesystem::absolute(argv[1]).parent_path(), argv[2]);
        write_room(argv[2]);
        write_walk(argv[2]);
        write_street(argv[2]);
        write_sweeps(argv[2]);
        write_stack(argv[2]);
        write_sketch(argv[2]);
        write_desk(argv[2]);
        write_layers(argv[2], photo);
    } catch (const std::exception& error) {
        std::cerr << "ocellus-samples: " << error.what() << '\n';
        return 1;
    }
}
