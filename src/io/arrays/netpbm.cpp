// PGM, PPM and PAM (big-endian integers, top row first) and PFM (floats, bottom row first).
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "io/input_file.hpp"
#include "io/text.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::io {
namespace {

using detail::InputFile;

constexpr std::size_t kMaxHeaderBytes = 65536;
constexpr std::size_t kMax8Bit = std::numeric_limits<std::uint8_t>::max();
constexpr std::size_t kMax16Bit = std::numeric_limits<std::uint16_t>::max();

// The blank-separated words of a header or of a plain body, without # comments.
class Words {
public:
    Words(const InputFile& input, std::string text) : input_(&input), text_(std::move(text)) {}

    std::string_view next() {
        constexpr const char* kBlanks = " \t\r\n\v\f";
        std::size_t start = text_.find_first_not_of(kBlanks, end_);
        while (start != std::string::npos && text_[start] == '#') {
            start = text_.find_first_not_of(kBlanks, text_.find_first_of("\r\n", start));
        }
        if (start == std::string::npos) {
            input_->fail("is truncated: more values should follow");
        }
        end_ = std::min(text_.find_first_of(kBlanks, start), text_.size());
        return std::string_view(text_).substr(start, end_ - start);
    }

    std::size_t next_integer(const std::string& name, std::uint64_t least, std::uint64_t most) {
        const std::string_view word = next();
        const double value = detail::parse_number(word).value_or(-1);
        if (value != std::floor(value) || value < static_cast<double>(least) ||
            value > static_cast<double>(most)) {
            input_->fail("has a " + name + " of " + detail::excerpt(word) + "; the limits are " +
                         std::to_string(least) + " to " + std::to_string(most));
        }
        return static_cast<std::size_t>(value);
    }

    std::size_t consumed() const { return end_; }

private:
    const InputFile* input_;
    std::string text_;
    std::size_t end_ = 0;
};

void read_binary_body(InputFile& input, std::size_t count, bool little_endian, Array& picture) {
    const std::size_t item_bytes = element_bytes(picture.element);
    // One blank ends the header. A "\r\n" there shows as one byte too many.
    const bool crlf = input.peek(2) == "\r\n" && input.remaining() == count * item_bytes + 2;
    input.skip(crlf ? 2 : 1);
    input.require(count, item_bytes);
    picture.bytes.resize(count * item_bytes);
    input.read(picture.bytes.data(), picture.bytes.size());
    if (item_bytes > 1 && little_endian != detail::host_is_little_endian()) {
        detail::swap_bytes(picture.bytes.data(), count, item_bytes);
    }
}

template <class T> void read_plain_body(InputFile& input, std::size_t count, Array& picture) {
    input.require(count, 2); // a blank and a digit each, at least
    if (input.peek(kMaxHeaderBytes).find('\0') != std::string::npos) {
        input.fail("holds binary data, where its header promises text");
    }
    Words words(input, input.read(static_cast<std::size_t>(input.remaining())));
    picture.bytes.resize(count * sizeof(T));
    for (std::size_t i = 0; i < count; ++i) {
        const auto value =
            static_cast<T>(words.next_integer("value", 0, std::numeric_limits<T>::max()));
        std::memcpy(&picture.bytes[i * sizeof(T)], &value, sizeof(T));
    }
}

void flip_rows(Array& picture) {
    const std::size_t height = picture.shape[0];
    const std::size_t row_bytes = picture.bytes.size() / height;
    for (std::size_t y = 0; y < height / 2; ++y) {
        std::byte* upper = picture.bytes.data() + y * row_bytes;
        std::swap_ranges(upper, upper + row_bytes,
                         picture.bytes.data() + (height - 1 - y) * row_bytes);
    }
}

std::string header_for(const ArrayView& picture, bool color) {
    const std::string size =
        '\n' + std::to_string(picture.shape[1]) + ' ' + std::to_string(picture.shape[0]) + '\n';
    if (picture.element == Element::Float32) {
        return (color ? "PF" : "Pf") + size + (detail::host_is_little_endian() ? "-1\n" : "1\n");
    }
    const std::size_t most = picture.element == Element::UInt8 ? kMax8Bit : kMax16Bit;
    return (color ? "P6" : "P5") + size + std::to_string(most) + '\n';
}

struct Layout {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 0;
    std::size_t greatest = 0; ///< 0 for floats.
};

Layout read_pam_header(const InputFile& input, Words& header) {
    Layout layout;
    for (std::string_view key = header.next(); key != "ENDHDR"; key = header.next()) {
        if (key == "WIDTH") {
            layout.width = header.next_integer("width", 1, kMaxPicturePixels);
        } else if (key == "HEIGHT") {
            layout.height = header.next_integer("height", 1, kMaxPicturePixels);
        } else if (key == "DEPTH") {
            layout.channels = header.next_integer("depth", 1, 4);
        } else if (key == "MAXVAL") {
            layout.greatest = header.next_integer("greatest value", 1, kMax16Bit);
        } else if (key == "TUPLTYPE") {
            const std::string_view type = header.next();
            if (!detail::contains_any(type, "RGB GRAYSCALE BLACKANDWHITE")) {
                input.fail("holds " + detail::excerpt(type) + ", where grey or RGB is needed");
            }
        }
    }
    if (layout.width == 0 || layout.height == 0 || layout.channels == 0 || layout.greatest == 0) {
        input.fail("has a damaged header: it needs WIDTH, HEIGHT, DEPTH and MAXVAL");
    }
    return layout;
}

Layout read_header(const InputFile& input, std::string_view magic, Words& header) {
    if (magic == "P7") {
        return read_pam_header(input, header);
    }
    if (!detail::is_one_of(magic, "P2 P3 P5 P6 Pf PF")) {
        input.fail("is not PGM, PPM, PAM or PFM");
    }
    Layout layout;
    layout.width = header.next_integer("width", 1, kMaxPicturePixels);
    layout.height = header.next_integer("height", 1, kMaxPicturePixels);
    layout.channels = detail::is_one_of(magic, "P3 P6 PF") ? 3 : 1;
    if (detail::is_digit(magic[1])) {
        layout.greatest = header.next_integer("greatest value", 1, kMax16Bit);
    }
    return layout;
}

} // namespace

Array read_netpbm(const std::filesystem::path& file, double* white) {
    InputFile input(file);
    Words header(input, input.peek(kMaxHeaderBytes));
    const std::string_view magic = header.next();
    const auto [width, height, channels, greatest] = read_header(input, magic, header);
    detail::check_picture_size(file, width, height);
    Array picture{Element::Float32, {height, width}, {}};
    if (channels > 1) {
        picture.shape.push_back(channels);
    }
    const std::size_t count = width * height * channels;
    if (white != nullptr) {
        *white = static_cast<double>(std::max<std::size_t>(greatest, 1));
    }

    if (greatest == 0) {
        // Only the sign of the scale has an agreed meaning: the byte order.
        const double scale = detail::parse_number(header.next()).value_or(0);
        if (scale == 0 || std::isnan(scale)) {
            input.fail("has a damaged header: bad scale");
        }
        input.skip(header.consumed());
        read_binary_body(input, count, scale < 0, picture);
        flip_rows(picture);
        return picture;
    }
    const bool wide = greatest > kMax8Bit;
    picture.element = wide ? Element::UInt16 : Element::UInt8;
    input.skip(header.consumed());
    if (magic != "P2" && magic != "P3") {
        read_binary_body(input, count, false, picture);
    } else if (wide) {
        read_plain_body<std::uint16_t>(input, count, picture);
    } else {
        read_plain_body<std::uint8_t>(input, count, picture);
    }
    return picture;
}

void write_netpbm(const std::filesystem::path& file, const ArrayView& picture) {
    const auto& shape = picture.shape;
    const std::size_t channels = shape.size() == 3 ? shape[2] : 1;
    const bool floats = picture.element == Element::Float32;
    const bool wide = picture.element == Element::UInt16;
    if (shape.size() < 2 || shape.size() > 3 || (channels != 1 && channels != 3) || shape[0] == 0 ||
        shape[1] == 0 || !(floats || wide || picture.element == Element::UInt8)) {
        detail::fail(file,
                     "can only hold a picture with 1 or 3 channels of uint8, uint16 or float32");
    }
    OutputFile output(file);
    output.write(header_for(picture, channels == 3));
    const std::size_t height = shape[0];
    std::vector<std::byte> row(shape[1] * channels * element_bytes(picture.element));
    for (std::size_t y = 0; y < height; ++y) {
        const std::size_t source = floats ? height - 1 - y : y;
        std::copy_n(static_cast<const std::byte*>(picture.data) + source * row.size(), row.size(),
                    row.begin());
        if (wide && detail::host_is_little_endian()) {
            detail::swap_bytes(row.data(), row.size() / 2, 2);
        }
        output.write(row.data(), row.size());
    }
    output.commit();
}

} // namespace ocellus::io
