#include <ocellus/distance.hpp>
#include <ocellus/opencv.hpp>

int main() {
    cv::Mat mask(8, 8, CV_8U, cv::Scalar(1));
    mask.at<std::uint8_t>(0, 0) = 0;
    ocellus::Queue queue{ocellus::Context()};
    const auto result =
        ocellus::distance_transform(queue, queue.upload(ocellus::view<std::uint8_t>(mask)));
    return ocellus::to_mat(queue, result.distance).at<float>(3, 4) == 5 ? 0 : 1;
}
