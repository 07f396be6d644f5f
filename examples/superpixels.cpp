// Divides a photograph into superpixels.

#include <ocellus/opencv.hpp>
#include <ocellus/superpixels.hpp>

#include <opencv2/imgcodecs.hpp>

#include <iostream>

int main(int argc, char** argv) {
    const cv::Mat photo = cv::imread(argc > 1 ? argv[1] : "samples/coffee.jpg");
    ocellus::Context context; // OCELLUS_DEVICE, else the best device
    ocellus::Queue queue(context);
    ocellus::SuperpixelOptions options;
    options.size = 20;
    const auto picture = queue.upload(ocellus::view<ocellus::Bgr8>(photo));
    const auto result = ocellus::superpixels(queue, picture, options);
    const cv::Mat labels = ocellus::to_mat(queue, result.labels);
    std::cout << result.count() << " superpixels in " << labels.size() << '\n';
}
