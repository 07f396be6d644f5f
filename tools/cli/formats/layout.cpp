// From the order in which a file stores pixels and channels to that in which the command uses them.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <memory>
#include <new>
#include <string>

#include <libexif/exif-data.h>
#include <opencv2/core.hpp>

#include "cli/formats/formats.hpp"

namespace ocellus::cli {
namespace {

template <class Integer> cv::Mat converted(const cv::Mat& stored) {
    CV_Assert(stored.isContinuous());
    const auto* first = reinterpret_cast<const Integer*>(stored.data);
    const auto* last = first + stored.total() * static_cast<std::size_t>(stored.channels());
    const bool fits = std::all_of(
        first, last, [](Integer value) { return std::abs(static_cast<double>(value)) <= INT_MAX; });
    cv::Mat values(stored.size(), CV_MAKETYPE(fits ? CV_32S : CV_64F, stored.channels()));
    if (fits) {
        std::copy(first, last, values.ptr<int>());
    } else {
        std::copy(first, last, values.ptr<double>());
    }
    return values;
}

} // namespace

int depth_for(io::Element element) {
    // In the order of the enumeration.
    constexpr std::array kDepths{CV_8U,  CV_8S,  CV_16U, CV_16S, CV_32S,
                                 CV_32S, CV_64F, CV_64F, CV_32F, CV_64F};
    return kDepths.at(static_cast<std::size_t>(element));
}

cv::Mat with_true_values(const cv::Mat& stored, io::Element element) {
    switch (element) {
    case io::Element::UInt32:
        return converted<std::uint32_t>(stored);
    case io::Element::UInt64:
        return converted<std::uint64_t>(stored);
    case io::Element::Int64:
        return converted<std::int64_t>(stored);
    default:
        return stored;
    }
}

int exif_orientation(std::string_view exif) {
    // libexif wants the prefix that JPEG has, and that PNG and WebP leave out.
    constexpr std::string_view kPrefix("Exif\0\0", 6);
    constexpr int kLastOrientation = 8;
    std::string block(exif.substr(0, kPrefix.size()) == kPrefix ? "" : kPrefix);
    block += exif;
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                                static_cast<unsigned>(block.size())),
        exif_data_unref);
    if (!data) {
        throw std::bad_alloc();
    }
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->size < sizeof(ExifShort)) {
        return kUpright;
    }
    const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
    return orientation >= kUpright && orientation <= kLastOrientation ? orientation : kUpright;
}

cv::Mat turn_upright(const cv::Mat& pixels, int orientation) {
    // Orientations 5 to 8 are 1 to 4 after a transposition. These are cv::flip's codes for 2 to 4.
    constexpr std::array<int, 3> kFlips{1, -1, 0};
    cv::Mat upright = orientation > 4 ? cv::Mat(pixels.t()) : pixels;
    const int flip = (orientation - 1) % 4;
    if (flip > 0) {
        cv::flip(upright, upright, kFlips.at(static_cast<std::size_t>(flip - 1)));
    }
    return upright;
}

cv::Mat from_rgb_order(const cv::Mat& pixels) {
    if (pixels.channels() == 1) {
        return pixels;
    }
    constexpr std::array<int, 8> kFromGreyAlpha{0, 0, 0, 1, 0, 2, 1, 3};
    constexpr std::array<int, 8> kFromRgba{2, 0, 1, 1, 0, 2, 3, 3};
    const int channels = pixels.channels() == 3 ? 3 : 4;
    cv::Mat ordered(pixels.size(), CV_MAKETYPE(pixels.depth(), channels));
    cv::mixChannels(&pixels, 1, &ordered, 1,
                    pixels.channels() == 2 ? kFromGreyAlpha.data() : kFromRgba.data(),
                    static_cast<std::size_t>(channels));
    return ordered;
}

} // namespace ocellus::cli
