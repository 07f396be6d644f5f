#include "catch.hpp"
#include "support/device.hpp"

#include <ocellus/depth.hpp>
#include <ocellus/opencv.hpp>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include <array>
#include <exception>
#include <thread>

using namespace ocellus;

namespace {

const Intrinsics kCamera{50, 50, 10, 10};
const cv::Rect kRegion(3, 2, 21, 13);

cv::Mat noise(int type) {
    cv::Mat matrix(19, 31, type);
    cv::RNG(1).fill(matrix, cv::RNG::UNIFORM, 1, 200);
    return matrix;
}

bool same(cv::InputArray a, cv::InputArray b) {
    cv::Mat first;
    cv::Mat second;
    a.copyTo(first);
    b.copyTo(second);
    return first.size() == second.size() && first.type() == second.type() &&
           cv::norm(first, second, cv::NORM_INF) == 0;
}

// OpenCV's context belongs to a thread, so each case gets a new one and starts afresh.
template <class Work> void on_new_thread(Work work) {
    std::exception_ptr failure;
    std::thread([&] {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
    }).join();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace

TEST_CASE("every kind of picture goes in and out, whole or as a region") {
    Queue& queue = test::queue();
    const int depth = GENERATE(CV_8U, CV_16U, CV_32F);
    const cv::Mat matrix = noise(CV_MAKETYPE(depth, GENERATE(1, 3, 4)));
    CHECK(same(to_mat(queue, upload_picture(queue, matrix)), matrix));
    CHECK(same(to_mat(queue, upload_picture(queue, matrix(kRegion))), matrix(kRegion)));
}

TEST_CASE("a typed view shows the matrix's own pixels") {
    Queue& queue = test::queue();
    const cv::Mat matrix = noise(CV_8UC3);
    const HostView<Bgr8> region = view<Bgr8>(matrix(kRegion));
    CHECK(&region(1, 1).r == &matrix.at<cv::Vec3b>(3, 4)[2]);
    CHECK(same(to_mat(queue, queue.upload(region)), matrix(kRegion)));
    CHECK(upload_picture(queue, matrix).format().order == ChannelOrder::Bgr);
    CHECK(to_mat(queue, queue.upload(view<float>(cv::Mat()))).empty());
    CHECK(upload_picture(queue, cv::Mat()).empty());
}

TEST_CASE("a wrong matrix type is named") {
    CHECK_THROWS_WITH(view<float>(noise(CV_8UC3)), mentions("is CV_8UC3, but CV_32FC1 is needed"));
    CHECK_THROWS_WITH(upload_picture(test::queue(), noise(CV_64FC2)), mentions("CV_64FC2"));
    const std::array<int, 3> sides{2, 2, 2};
    CHECK_THROWS_WITH(view<float>(cv::Mat(3, sides.data(), CV_32F)), mentions("3 dimensions"));
}

TEST_CASE("a UMat is read and written in place, between OpenCV's own operations") {
    on_new_thread([] {
        Queue queue = opencv_queue(Context());
        const cv::Mat depth = noise(CV_32FC1);
        cv::UMat input;
        depth.copyTo(input);
        cv::add(input, input, input);
        const cv::UMat output(depth.size(), CV_32FC1, cv::Scalar(-1));

        const Image<float> borrowed = borrow<float>(queue, input(kRegion));
        CHECK(borrowed.memory() == input.handle(cv::ACCESS_READ));
        depth_to_meters(queue, DepthView(borrowed, DepthEncoding::depth(4)), kCamera,
                        borrow<float>(queue, output(kRegion)));

        cv::Mat expected(depth.size(), CV_32FC1, cv::Scalar(-1));
        expected(kRegion) = depth(kRegion) / 2;
        CHECK(same(output, expected));
        CHECK(same(to_mat(queue, borrow_picture(queue, input(kRegion))), depth(kRegion) * 2));
    });
}

TEST_CASE("a result becomes a UMat without a copy, and the pool leaves its memory alone") {
    on_new_thread([] {
        Queue queue = opencv_queue(Context());
        const cv::Mat pixels = noise(CV_16UC1);
        cv::UMat shown;
        {
            const auto image = test::upload_padded(queue, view<std::uint16_t>(pixels));
            shown = to_umat(queue, image);
            CHECK(shown.handle(cv::ACCESS_READ) == image.memory());
        }
        queue.fill(test::padded_image<std::uint16_t>(queue, {pixels.cols, pixels.rows}), 0);
        CHECK(same(shown, pixels));
        shown.release();
        CHECK(queue.memory_use().in_use == 0);
    });
}

TEST_CASE("Ocellus can join the context that OpenCV already has") {
    on_new_thread([] {
        const Context first;
        opencv_queue(first);
        cv::UMat earlier;
        noise(CV_8UC1).copyTo(earlier);

        const Context joined = opencv_context();
        CHECK(joined.handle() == first.handle());
        Queue queue = opencv_queue(joined);
        CHECK(same(to_mat(queue, borrow<std::uint8_t>(queue, earlier)), noise(CV_8UC1)));
    });
}

TEST_CASE("a UMat that cannot be shared is refused by name") {
    on_new_thread([] {
        opencv_queue(Context());
        const cv::UMat foreign(4, 4, CV_8UC1);
        Queue queue = opencv_queue(Context());
        CHECK_THROWS_WITH(borrow<std::uint8_t>(queue, foreign), mentions("not in the queue's"));

        const cv::UMat matrix(4, 4, CV_8UC1);
        Queue separate(queue.context());
        CHECK_THROWS_WITH(borrow<std::uint8_t>(separate, matrix), mentions("opencv_queue"));
        CHECK_THROWS_WITH(borrow<float>(queue, matrix), mentions("CV_8UC1"));
        const cv::Mat mapped = matrix.getMat(cv::ACCESS_READ);
        CHECK_THROWS_WITH(borrow<std::uint8_t>(queue, matrix), mentions("still mapped"));
    });
}
