// How far a car can drive:  freespace DISPARITY.png CAMERA.yaml

#include <ocellus/freespace.hpp>
#include <ocellus/io/calibration.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/imgcodecs.hpp>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) {
        return 2;
    }
    ocellus::Queue queue{ocellus::Context()};
    const cv::Mat file = cv::imread(argv[1], cv::IMREAD_UNCHANGED);
    const auto disparity = queue.upload(ocellus::view<std::uint16_t>(file));
    const auto stereo = ocellus::io::read_calibration(argv[2]).stereo(disparity.size());

    const auto space = ocellus::free_space(
        queue, {disparity, ocellus::DepthEncoding::disparity(stereo)}, stereo.left);
    const ocellus::Stixel ahead = queue.download(space.stixels).at(disparity.width() / 2);
    std::cout << "camera height " << queue.download(space.ground).at(0).camera.height
              << " m; free for " << ahead.free_range << " m ahead\n";
}
