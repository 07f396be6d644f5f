#include "opencv/picture_format.hpp"

#include <ocellus/opencv.hpp>

#include <opencv2/core/check.hpp>

#include <string>

namespace ocellus {
namespace {

void check_dimensions(int dimensions) {
    if (dimensions > 2) {
        throw InvalidArgument("the matrix has " + std::to_string(dimensions) +
                              " dimensions, but an image has 2");
    }
}

int cv_depth(ChannelType type) {
    if (type == ChannelType::Uint8) {
        return CV_8U;
    }
    return type == ChannelType::Uint16 ? CV_16U : CV_32F;
}

} // namespace

void detail::check_matrix(int dimensions, int type, int needed_type) {
    check_dimensions(dimensions);
    if (type != needed_type) {
        throw InvalidArgument("the matrix is " + cv::typeToString(type) + ", but " +
                              cv::typeToString(needed_type) + " is needed");
    }
}

PixelFormat detail::picture_format(int dimensions, int type) {
    check_dimensions(dimensions);
    for (const auto channel : {ChannelType::Uint8, ChannelType::Uint16, ChannelType::Float32}) {
        for (const auto order : {ChannelOrder::Gray, ChannelOrder::Bgr, ChannelOrder::Bgra}) {
            const PixelFormat format{channel, order};
            if (type == CV_MAKETYPE(cv_depth(channel), format.channels())) {
                return format;
            }
        }
    }
    throw InvalidArgument("the matrix is " + cv::typeToString(type) +
                          ", but a picture is CV_8U, CV_16U or CV_32F with 1, 3 or 4 channels");
}

Picture upload_picture(Queue& queue, const cv::Mat& matrix) {
    const PixelFormat format = detail::picture_format(matrix.dims, matrix.type());
    if (matrix.empty()) {
        return queue.picture(format, {});
    }
    return queue.upload(format, matrix.data, {matrix.cols, matrix.rows}, matrix.step[0]);
}

cv::Mat to_mat(Queue& queue, const PictureView& picture) {
    const PixelFormat format = picture.format();
    cv::Mat matrix(picture.height(), picture.width(),
                   CV_MAKETYPE(cv_depth(format.type), format.channels()));
    if (!picture.empty()) {
        queue.download(picture, matrix.data, matrix.step[0]);
    }
    return matrix;
}

} // namespace ocellus
