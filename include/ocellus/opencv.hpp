// cv::Mat and cv::UMat in and out. Link with ocellus::opencv.
#pragma once

#include <ocellus/queue.hpp>

#include <opencv2/core/mat.hpp>

#include <memory>
#include <type_traits>

namespace ocellus {

namespace detail {

template <class T, class = void>
struct CvType : std::integral_constant<int, cv::DataType<T>::type> {};
template <class C, int N>
struct CvChannels : std::integral_constant<int, CV_MAKETYPE(cv::DataType<C>::depth, N)> {};
template <class C> struct CvType<Rgb<C>> : CvChannels<C, 3> {};
template <class C> struct CvType<Bgr<C>> : CvChannels<C, 3> {};
template <class C> struct CvType<Rgba<C>> : CvChannels<C, 4> {};
template <class C> struct CvType<Bgra<C>> : CvChannels<C, 4> {};
template <> struct CvType<Float2> : CvChannels<float, 2> {};
template <> struct CvType<Float3> : CvChannels<float, 3> {};
template <> struct CvType<Float4> : CvChannels<float, 4> {};
/// OpenCV has no unsigned 32-bit type, so such pixels keep their bits in a signed one.
template <> struct CvType<std::uint32_t> : CvChannels<int, 1> {};

/// Throws InvalidArgument, naming both types, unless the matrix is a 2D one of the needed type.
OCELLUS_OPENCV_API void check_matrix(int dimensions, int type, int needed_type);

struct BorrowedRows {
    cl_mem memory = nullptr;
    std::size_t pitch = 0;
    std::size_t offset = 0;
    std::shared_ptr<void> owner;
};

OCELLUS_OPENCV_API BorrowedRows borrow_rows(Queue& queue, const cv::UMat& matrix);
OCELLUS_OPENCV_API cv::UMat wrap_rows(Queue& queue, const DeviceRows& rows, int type,
                                      const std::shared_ptr<void>& owner);

} // namespace detail

/// OpenCV's code for a pixel type, such as CV_8UC3 for Bgr8.
template <class T> constexpr int kCvType = detail::CvType<std::remove_const_t<T>>::value;

/// The pixels of a matrix, or of a region of one, without a copy. Throws InvalidArgument if they
/// are not of type T.
template <class T> HostView<T> view(const cv::Mat& matrix) {
    if (matrix.empty()) {
        return {};
    }
    detail::check_matrix(matrix.dims, matrix.type(), kCvType<T>);
    void* pixels = matrix.data;
    return {static_cast<T*>(pixels), {matrix.cols, matrix.rows}, matrix.step[0]};
}

/// Uploads a grey, BGR or BGRA matrix of 8 bits, 16 bits or floats.
OCELLUS_OPENCV_API Picture upload_picture(Queue& queue, const cv::Mat& matrix);

/// Waits and downloads. The channels keep their order.
template <class T> cv::Mat to_mat(Queue& queue, const ImageView<T>& image) {
    cv::Mat matrix(image.height(), image.width(), kCvType<T>);
    if (!image.empty()) {
        queue.download(image, view<T>(matrix));
    }
    return matrix;
}
OCELLUS_OPENCV_API cv::Mat to_mat(Queue& queue, const PictureView& picture);

// cv::UMat without copies. OpenCV and Ocellus then work through one OpenCL queue, so their calls
// can be mixed freely and neither has to wait for the other.

/// The context that OpenCV uses on this thread. Throws NoDevice if OpenCV runs without OpenCL.
OCELLUS_OPENCV_API Context opencv_context(const ContextOptions& options = {});

/// The queue that OpenCV uses on this thread. If that is in another context, OpenCV is first moved
/// to `context`, on this thread; a cv::UMat made before that cannot be borrowed.
OCELLUS_OPENCV_API Queue opencv_queue(const Context& context, const QueueOptions& options = {});

/// The memory of a matrix or region, to read, or to pass as `reuse` and so to write. The image
/// keeps the matrix alive. Borrow it anew after each cv::UMat::getMat. Throws InvalidArgument if
/// the type is wrong, `queue` is not from opencv_queue, or the matrix is in another context or is
/// still mapped by a cv::Mat.
template <class T> Image<T> borrow(Queue& queue, const cv::UMat& matrix) {
    if (matrix.empty()) {
        return {};
    }
    detail::check_matrix(matrix.dims, matrix.type(), kCvType<T>);
    const detail::BorrowedRows rows = detail::borrow_rows(queue, matrix);
    return Image<T>({rows.memory, {matrix.cols, matrix.rows}, rows.pitch, rows.offset}, rows.owner);
}
OCELLUS_OPENCV_API Picture borrow_picture(Queue& queue, const cv::UMat& matrix);

/// A matrix on the image's memory, which it keeps alive. `queue` must be from opencv_queue.
template <class T> cv::UMat to_umat(Queue& queue, const Image<T>& image) {
    return detail::wrap_rows(queue, image.bytes(), kCvType<T>, image.owner());
}

} // namespace ocellus
