#include "cli/picture_range.hpp"

#include <opencv2/imgproc.hpp>

#include "cli/engine/console.hpp"
#include "cli/pictures.hpp"
#include "cli/tables.hpp"

namespace ocellus::cli {
namespace {

/// Of a grey or BGR picture.
ValueRange range_by_rule(const cv::Mat& picture) {
    PixelFormat format{ChannelType::Float32,
                       picture.channels() == 1 ? ChannelOrder::Gray : ChannelOrder::Bgr};
    if (picture.depth() != CV_32F) {
        format.type = picture.depth() == CV_8U ? ChannelType::Uint8 : ChannelType::Uint16;
    }
    return value_range(format, picture.data, {picture.cols, picture.rows}, picture.step);
}

cv::Mat stretched(const cv::Mat& picture, ValueRange range, int depth) {
    const double white = white_of(cv::Mat(0, 0, depth));
    if (depth != CV_32F && depth == picture.depth() && range.black == 0 && range.white == white) {
        return picture;
    }
    const double gain = white / (range.white - range.black);
    cv::Mat result;
    picture.convertTo(result, depth, gain, -range.black * gain);
    if (depth == CV_32F) {
        cv::Mat values = result.reshape(1);
        cv::patchNaNs(values, 0);
        cv::threshold(values, values, 1, 0, cv::THRESH_TRUNC);
        cv::threshold(values, values, 0, 0, cv::THRESH_TOZERO);
    }
    return result;
}

/// The 8-bit picture that one of 10 to 14 bits was scaled up from, if there is one.
std::optional<cv::Mat> eight_bit_original(const cv::Mat& picture, ValueRange range) {
    if (picture.depth() != CV_16U || range.black != 0 || range.white <= UINT8_MAX ||
        range.white > UINT16_MAX / 4) {
        return std::nullopt;
    }
    const cv::Mat bytes = stretched(picture, range, CV_8U);
    cv::Mat back;
    cv::Mat values;
    bytes.convertTo(back, CV_32F, range.white / UINT8_MAX);
    picture.convertTo(values, CV_32F);
    constexpr double kUnderOneStep = 0.998;
    return cv::norm(back, values, cv::NORM_INF) < kUnderOneStep ? std::optional(bytes)
                                                                : std::nullopt;
}

cv::Mat fit_colors(const cv::Mat& colors, std::optional<ValueRange> stated) {
    const std::optional<ValueRange> known = given_range().range ? given_range().range : stated;
    const ValueRange range = known ? *known : range_by_rule(colors);
    if (range.black != 0 || range.white != white_of(colors)) {
        console().add_reading("values from " + number_text(static_cast<float>(range.black)) +
                              " to " + number_text(static_cast<float>(range.white)) +
                              (known ? "" : " (--range says otherwise)"));
    }
    if (const std::optional<cv::Mat> original = eight_bit_original(colors, range)) {
        return *original;
    }
    // In 16 bits, the library's rule would brighten a picture that is known to be dark.
    return stretched(colors, range, known && colors.depth() == CV_16U ? CV_32F : colors.depth());
}

} // namespace

GivenRange& given_range() {
    static GivenRange given;
    return given;
}

cv::Mat fit_to_range(const cv::Mat& picture, double stated_white) {
    // Programs state the type's own white whatever the picture holds.
    const bool is_stated = stated_white != 0 && stated_white != white_of(picture);
    const auto stated = is_stated ? std::optional(ValueRange{0, stated_white}) : std::nullopt;
    if (picture.channels() != 4) {
        return fit_colors(picture, stated);
    }
    if (picture.depth() == CV_8U && !stated && !given_range().range) {
        return picture;
    }
    cv::Mat colors;
    cv::Mat alpha;
    cv::cvtColor(picture, colors, cv::COLOR_BGRA2BGR);
    cv::extractChannel(picture, alpha, 3);
    cv::Mat fitted;
    cv::cvtColor(fit_colors(colors, stated), fitted, cv::COLOR_BGR2BGRA);
    cv::insertChannel(stretched(alpha, stated ? *stated : range_by_rule(alpha), fitted.depth()),
                      fitted, 3);
    return fitted;
}

} // namespace ocellus::cli
