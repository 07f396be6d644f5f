// Renders the inputs of the demo and the examples:  ocellus-samples PHOTO FOLDER

#include "scenes/freespace.hpp"
#include "scenes/sheets.hpp"
#include "scenes/stereo.hpp"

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
        write_room(argv[2]);
        write_street(argv[2]);
        write_desk(argv[2]);
        write_layers(argv[2], photo);
    } catch (const std::exception& error) {
        std::cerr << "ocellus-samples: " << error.what() << '\n';
        return 1;
    }
}
