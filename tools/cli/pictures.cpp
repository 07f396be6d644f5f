#include "cli/pictures.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "cli/engine/console.hpp"
#include "cli/file_kind.hpp"
#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/picture_range.hpp"
#include "cli/text.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using io::Element;
using namespace std::string_view_literals;

// In the order of OpenCV's depths, from CV_8U.
constexpr std::array kElementOfDepth{Element::UInt8,  Element::Int8,  Element::UInt16,
                                     Element::Int16,  Element::Int32, Element::Float32,
                                     Element::Float64};
constexpr double kWhite8 = std::numeric_limits<std::uint8_t>::max();
constexpr double kWhite16 = std::numeric_limits<std::uint16_t>::max();

void check_array_shape(const fs::path& file, const std::vector<std::size_t>& shape) {
    const bool is_empty = std::count(shape.begin(), shape.end(), 0) != 0;
    if (shape.size() < 2 || shape.size() > 3 || (shape.size() == 3 && shape[2] > 4) || is_empty) {
        fail(file,
             "is not a picture: its shape must be (height, width) or (height, width, 1 to 4)");
    }
    check_picture_size(file, shape[1], shape[0]);
}

cv::Mat from_array(const io::Array& array) {
    const std::vector<std::size_t>& shape = array.shape;
    cv::Mat stored(
        static_cast<int>(shape[0]), static_cast<int>(shape[1]),
        CV_MAKETYPE(depth_for(array.element), shape.size() == 3 ? static_cast<int>(shape[2]) : 1));
    std::memcpy(stored.data, array.bytes.data(), array.bytes.size());
    return from_rgb_order(with_true_values(stored, array.element));
}

Decoded decode_by_content(const fs::path& file) {
    constexpr std::size_t kSignatureBytes = 6;
    const std::string start = first_bytes(file, kSignatureBytes);
    const auto begins = [&](std::string_view magic) { return start.rfind(magic, 0) == 0; };
    if (starts_as_tiff(start)) {
        return decode_tiff(file);
    }
    if (begins("\x93NUMPY")) {
        check_array_shape(file, io::read_npy_shape(file));
        const io::Array array = io::read_npy(file);
        return {from_array(array), kUpright, array.holds_booleans ? 1.0 : 0.0};
    }
    if (start[0] == 'P' && "23567fF"sv.find(start[1]) != std::string_view::npos) {
        double white = 0;
        const cv::Mat pixels = from_array(io::read_netpbm(file, &white));
        return {pixels, kUpright, white};
    }
    if (is_video(file)) {
        fail(file, "is a video, where a picture is needed");
    }
    if (begins("\xFF\xD8\xFF")) {
        return decode_jpeg(file);
    }
    return begins("\x89PNG") ? decode_png(file) : decode_other(file);
}

void note_on(const fs::path& file, const std::string& text) {
    console().message_once(file.u8string() + ' ' + text);
}

Decoded decode(const fs::path& file) {
    Decoded picture = decode_by_content(file);
    for (const std::string& text : picture.notes) {
        note_on(file, text);
    }
    return picture;
}

// NumPy and Pillow often keep 16-bit depth in wider or signed integers. It stays in the unit that
// 16 bits imply, and negative values, which mean no measurement, become 0.
bool fits_16_bits(const cv::Mat& pixels) {
    if (pixels.depth() != CV_16S && pixels.depth() != CV_32S) {
        return false;
    }
    double greatest = 0;
    cv::minMaxLoc(pixels.reshape(1), nullptr, &greatest);
    return greatest <= kWhite16;
}

// With 8-bit, 16-bit or float channels.
Decoded upright(Decoded picture) {
    const int depth = picture.pixels.depth();
    if (depth != CV_8U && depth != CV_16U && depth != CV_32F) {
        picture.pixels.convertTo(picture.pixels, CV_32F);
    }
    picture.pixels = turn_upright(picture.pixels, picture.orientation);
    return picture;
}

/// A band that the file does not call alpha may be padding, or infrared.
Decoded without_unknown_band(const fs::path& file, Decoded picture) {
    if (picture.has_unknown_band) {
        if (cv::sum(picture.pixels)[3] != 0) {
            note_on(file, "has a band that it does not call alpha, which is left out");
        }
        cv::cvtColor(picture.pixels, picture.pixels, cv::COLOR_BGRA2BGR);
    }
    return picture;
}

/// The picture, inverted if its file has white at 0. A `white` of 0 is that of its type.
cv::Mat positive(const fs::path& file, const Decoded& picture) {
    if (!picture.is_negative) {
        return picture.pixels;
    }
    note_on(file, kNegativeNote);
    const double white = picture.white != 0 ? picture.white : white_of(picture.pixels);
    cv::Mat inverted;
    cv::absdiff(picture.pixels, cv::Scalar(white, white, white, 0), inverted);
    return inverted;
}

Decoded fitted(Decoded picture) {
    picture.pixels = fit_to_range(picture.pixels, std::exchange(picture.white, 0));
    return picture;
}

template <class Channel> void blend_over_white(const cv::Mat& bgra, const cv::Mat& bgr) {
    const auto white = static_cast<float>(white_of(bgra));
    const cv::Mat_<cv::Vec<Channel, 4>> source = bgra;
    cv::Mat_<cv::Vec<Channel, 3>> target = bgr;
    std::transform(source.begin(), source.end(), target.begin(), [&](const auto& pixel) {
        const float cover = static_cast<float>(pixel[3]) / white;
        const cv::Vec3f color(pixel[0], pixel[1], pixel[2]);
        return cv::Vec<Channel, 3>(color * cover + cv::Vec3f::all(white * (1 - cover)));
    });
}

std::vector<cv::Mat> planes_of(const cv::Mat& picture) {
    if (picture.channels() == 1) {
        return {picture};
    }
    std::vector<cv::Mat> planes;
    cv::split(picture, planes);
    return planes;
}

/// 255 where any colour is not zero, or with --range not black.
cv::Mat not_black(const std::vector<cv::Mat>& planes) {
    const GivenRange& given = given_range();
    cv::Mat mask;
    for (std::size_t i = 0; i < std::min<std::size_t>(planes.size(), 3); ++i) {
        cv::Mat lit;
        if (given.range && given.is_for_masks) {
            const auto [black, white] = *given.range;
            cv::compare(planes[i], black, lit, white > black ? cv::CMP_GT : cv::CMP_LT);
        } else {
            lit = planes[i] != 0;
        }
        mask = i == 0 ? lit : cv::Mat(mask | lit);
    }
    return mask;
}

/// A label picture's background is index 0, which its palette may give any colour.
cv::Mat by_palette(const fs::path& file, const cv::Mat& pixels, const cv::Scalar& first_color,
                   const cv::Mat& by_color) {
    cv::Mat background;
    cv::inRange(pixels, first_color, first_color + cv::Scalar(0, 0, 0, kWhite8), background);
    if (cv::countNonZero(background & by_color) == 0 || cv::countNonZero(~background) == 0) {
        return by_color;
    }
    if (cv::countNonZero(~by_color) != 0) {
        note_on(file, "has a palette whose black is not index 0; it is read by its colours");
        return by_color;
    }
    note_on(file, "has a palette and no black pixel, so it is read by its indices");
    return ~background;
}

io::ArrayView array_view(const cv::Mat& packed) {
    std::vector<std::size_t> shape{static_cast<std::size_t>(packed.rows),
                                   static_cast<std::size_t>(packed.cols)};
    if (packed.channels() > 1) {
        shape.push_back(static_cast<std::size_t>(packed.channels()));
    }
    return {kElementOfDepth.at(static_cast<std::size_t>(packed.depth())), packed.data, shape};
}

} // namespace

double white_of(const cv::Mat& picture) {
    if (picture.depth() == CV_8U) {
        return kWhite8;
    }
    return picture.depth() == CV_16U ? kWhite16 : 1;
}

cv::Mat without_alpha(const cv::Mat& picture) {
    if (picture.channels() != 4) {
        return picture;
    }
    cv::Mat alpha;
    cv::extractChannel(picture, alpha, 3);
    cv::Mat bgr;
    cv::cvtColor(picture, bgr, cv::COLOR_BGRA2BGR);
    if (cv::countNonZero(alpha < white_of(picture)) == 0) {
        return bgr;
    }
    if (picture.depth() == CV_8U) {
        blend_over_white<std::uint8_t>(picture, bgr);
    } else if (picture.depth() == CV_16U) {
        blend_over_white<std::uint16_t>(picture, bgr);
    } else {
        blend_over_white<float>(picture, bgr);
    }
    return bgr;
}

cv::Mat read_stored(const fs::path& file) {
    const Decoded picture = upright(decode(file));
    const bool has_own_scale = picture.white != 0 && picture.white != white_of(picture.pixels);
    const bool is_fitted = given_range().range || (has_own_scale && picture.pixels.channels() == 4);
    return positive(file, is_fitted ? fitted(picture) : picture);
}

cv::Mat read_picture(const fs::path& file) {
    return without_alpha(positive(file, fitted(without_unknown_band(file, upright(decode(file))))));
}

cv::Mat read_mask(const fs::path& file) {
    const Decoded picture = without_unknown_band(file, upright(decode(file)));
    const std::vector<cv::Mat> planes = planes_of(positive(file, picture));
    cv::Mat mask = not_black(planes);
    if (planes.size() == 4) {
        cv::Mat opaque =
            planes[3] >= (picture.white != 0 ? picture.white : white_of(planes[3])) / 2;
        mask &= opaque;
        // A black shape on a transparent ground is all in the alpha channel.
        if (cv::countNonZero(mask) == 0 && cv::countNonZero(~opaque) != 0) {
            return opaque;
        }
    }
    return picture.first_color ? by_palette(file, picture.pixels, *picture.first_color, mask)
                               : mask;
}

cv::Mat read_depth(const fs::path& file) {
    Decoded map = decode(file);
    if (fits_16_bits(map.pixels)) {
        map.pixels.convertTo(map.pixels, CV_16U);
    }
    const std::vector<cv::Mat> planes = planes_of(upright(map).pixels);
    const auto equals_first = [&](const cv::Mat& plane) {
        return std::equal(plane.datastart, plane.dataend, planes[0].datastart);
    };
    if (planes.size() > 1 && !(equals_first(planes[1]) && equals_first(planes[2]))) {
        fail(file, "is a colour picture or a colour rendering, not a depth or disparity map; "
                   "give the sensor's one-channel 16-bit or float file");
    }
    return planes[0];
}

void require_same_size(const cv::Mat& first, const fs::path& first_file, const cv::Mat& second,
                       const fs::path& second_file) {
    if (first.size() != second.size()) {
        fail(first_file, "is " + size_text(first.size()) + ", but " + second_file.u8string() +
                             " is " + size_text(second.size()) + "; they must have the same size");
    }
}

void write_picture(const fs::path& file, const cv::Mat& picture) {
    const fs::path extension = file.extension();
    if (extension == ".npy") {
        const cv::Mat packed = picture.isContinuous() ? picture : picture.clone();
        io::write_npy(file, array_view(packed));
    } else if (extension == ".tiff") {
        io::write_file(file, encode_tiff(file, picture));
    } else if (extension == ".jpg") {
        io::write_file(file, encode_jpeg(file, picture));
    } else if (picture.depth() == CV_32F) {
        cv::Mat whole_numbers;
        picture.convertTo(whole_numbers, CV_16U, kWhite16);
        io::write_file(file, encode_png(file, whole_numbers));
    } else {
        io::write_file(file, encode_png(file, picture));
    }
}

} // namespace ocellus::cli
