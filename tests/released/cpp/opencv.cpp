// cv::Mat and cv::UMat in and out.

#include <ocellus/distance.hpp>
#include <ocellus/opencv.hpp>

#include "check.hpp"

#include <opencv2/core.hpp>

namespace released {
using namespace ocellus;

static_assert(kCvType<std::uint8_t> == CV_8UC1 && kCvType<const float> == CV_32FC1);
static_assert(kCvType<Bgr8> == CV_8UC3 && kCvType<Rgb16> == CV_16UC3);
static_assert(kCvType<Bgra8> == CV_8UC4 && kCvType<Rgba32f> == CV_32FC4);
static_assert(kCvType<Float2> == CV_32FC2 && kCvType<Float3> == CV_32FC3);
static_assert(kCvType<Float4> == CV_32FC4 && kCvType<std::uint32_t> == CV_32SC1);

void matrices(Queue& queue) {
    const cv::Mat colour(4, 6, CV_8UC3, cv::Scalar(1, 2, 3));
    const HostView<Bgr8> part = view<Bgr8>(colour(cv::Rect(1, 1, 3, 2)));
    CHECK(part.size() == Size{3, 2} && &part(0, 0).b == colour.ptr(1, 1) && part(0, 0).r == 3);
    CHECK(throws<InvalidArgument>([&] { view<float>(colour); }));
    CHECK(to_mat(queue, queue.upload(part)).at<cv::Vec3b>(1, 2) == cv::Vec3b(1, 2, 3));

    const Picture picture = upload_picture(queue, colour);
    CHECK(picture.format().order == ChannelOrder::Bgr);
    CHECK(cv::norm(to_mat(queue, picture), colour) == 0);
}

void shared_memory(Queue& queue) {
    cv::Mat host(4, 5, CV_8UC1, cv::Scalar(1));
    host.at<std::uint8_t>(0, 0) = 0;
    cv::UMat mask;
    host.copyTo(mask);
    const Distances found = distance_transform(queue, borrow<std::uint8_t>(queue, mask));
    const cv::UMat shown = to_umat(queue, found.distance);
    cv::Mat back;
    shown.copyTo(back);
    CHECK(back.at<float>(3, 4) == 5 && shown.handle(cv::ACCESS_READ) == found.distance.memory());
    CHECK(cv::norm(to_mat(queue, borrow_picture(queue, mask)), host) == 0);
}

} // namespace released

int main() {
    const ocellus::Context context;
    ocellus::Queue queue = ocellus::opencv_queue(context);
    CHECK(ocellus::opencv_queue(context, ocellus::QueueOptions{}).handle() == queue.handle());
    CHECK(ocellus::opencv_context().handle() == context.handle());
    CHECK(ocellus::opencv_context(ocellus::ContextOptions{}).handle() == context.handle());
    released::matrices(queue);
    released::shared_memory(queue);
    return released::exit_status();
}
