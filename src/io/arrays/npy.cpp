// NumPy's .npy format, versions 1 to 3: a magic word, a Python dictionary, then the values.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <string>

#include "geometry/eigen.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::io {
namespace {

using detail::InputFile;

constexpr auto kNotFound = std::string_view::npos;
constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 65535;
constexpr std::size_t kMaxDimensions = 32;
constexpr std::size_t kHeaderAlignment = 64;
constexpr std::string_view kHalfCode = "f2";

struct TypeCode {
    std::string_view code;
    Element element;
};

// Writing takes the first code of an element. Half floats are read as their bits, then widened.
constexpr std::array<TypeCode, 12> kTypeCodes{{{"u1", Element::UInt8},
                                               {"i1", Element::Int8},
                                               {"u2", Element::UInt16},
                                               {"i2", Element::Int16},
                                               {"u4", Element::UInt32},
                                               {"i4", Element::Int32},
                                               {"u8", Element::UInt64},
                                               {"i8", Element::Int64},
                                               {"f4", Element::Float32},
                                               {"f8", Element::Float64},
                                               {"b1", Element::UInt8},
                                               {kHalfCode, Element::UInt16}}};

std::string read_dictionary(InputFile& input) {
    if (input.peek(kMagic.size()) != kMagic) {
        input.fail("is not a NumPy .npy file");
    }
    input.skip(kMagic.size());
    const bool first_version = input.read(2)[0] == 1;
    std::array<std::uint8_t, 4> digits{};
    input.read(digits.data(), first_version ? 2 : 4);
    std::size_t length = 0;
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
        length = length * 256 + *digit;
    }
    if (length > kMaxHeaderBytes) {
        input.fail("has a damaged header: it is too long");
    }
    return input.read(length);
}

// The dictionary from the value of `key` onward.
std::string_view value_of(const InputFile& input, std::string_view dictionary,
                          const std::string& key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    if (colon == kNotFound) {
        input.fail("has a damaged header: no " + key);
    }
    return detail::trim(dictionary.substr(colon + 1));
}

// `description` starts like '<f4'.
const TypeCode& parse_type(const InputFile& input, std::string_view description) {
    for (const TypeCode& type : kTypeCodes) {
        const bool quoted = description.size() > 4 && description[4] == description[0];
        if (quoted && description.substr(2, 2) == type.code) {
            return type;
        }
    }
    input.fail("holds values of type " +
               detail::excerpt(description.substr(0, description.find(','))) +
               "; save a plain array of integers or floats");
}

std::vector<std::size_t> parse_shape(const InputFile& input, std::string_view tuple) {
    const std::size_t close = tuple.find(')');
    if (close == kNotFound || tuple[0] != '(') {
        input.fail("has a damaged header: bad shape");
    }
    std::vector<std::size_t> shape;
    for (tuple = tuple.substr(1, close - 1); !(tuple = detail::trim(tuple)).empty();) {
        std::size_t extent = 0;
        const auto parsed = std::from_chars(tuple.data(), tuple.data() + tuple.size(), extent);
        if (parsed.ec != std::errc() || shape.size() == kMaxDimensions) {
            input.fail("has a damaged header: bad shape");
        }
        shape.push_back(extent);
        const std::size_t comma = tuple.find(',');
        tuple.remove_prefix(comma == kNotFound ? tuple.size() : comma + 1);
    }
    return shape;
}

std::size_t checked_count(const InputFile& input, const std::vector<std::size_t>& shape,
                          std::size_t item_bytes) {
    std::uint64_t count = 1;
    std::uint64_t span = 1; // as if empty axes had one item, so that no extent is absurd
    for (const std::size_t extent : shape) {
        if (extent > kMaxFileBytes / item_bytes / span) {
            input.fail("promises an array past the limit of " + std::to_string(kMaxFileBytes) +
                       " bytes");
        }
        span *= std::max<std::size_t>(extent, 1);
        count *= extent;
    }
    return static_cast<std::size_t>(count);
}

void to_row_major(Array& array) {
    const std::size_t item_bytes = element_bytes(array.element);
    std::vector<std::byte> reordered(array.bytes.size());
    for (std::size_t source = 0, count = array.count(); source < count; ++source) {
        std::size_t rest = source;
        std::size_t target = 0;
        for (const std::size_t extent : array.shape) {
            target = target * extent + rest % extent;
            rest /= extent;
        }
        std::memcpy(&reordered[target * item_bytes], &array.bytes[source * item_bytes], item_bytes);
    }
    array.bytes = std::move(reordered);
}

void widen_halves(Array& array) {
    const auto* halves = array.data<std::uint16_t>();
    std::vector<std::byte> floats(array.count() * sizeof(float));
    for (std::size_t i = 0, count = array.count(); i < count; ++i) {
        const float value = Eigen::numext::bit_cast<Eigen::half>(halves[i]);
        std::memcpy(&floats[i * sizeof(float)], &value, sizeof(float));
    }
    array.element = Element::Float32;
    array.bytes = std::move(floats);
}

char host_byte_order() {
    return detail::host_is_little_endian() ? '<' : '>';
}

std::string header_for(const ArrayView& array) {
    const auto* type =
        std::find_if(kTypeCodes.begin(), kTypeCodes.end(),
                     [&](const TypeCode& entry) { return entry.element == array.element; });
    std::string dictionary = "{'descr': '";
    dictionary += element_bytes(array.element) == 1 ? '|' : host_byte_order();
    const bool booleans = array.holds_booleans && array.element == Element::UInt8;
    dictionary +=
        std::string(booleans ? "b1" : type->code) + "', 'fortran_order': False, 'shape': (";
    for (const std::size_t extent : array.shape) {
        dictionary += std::to_string(extent) + ", ";
    }
    dictionary += "), }";

    std::string header = std::string(kMagic) + '\1' + '\0';
    const std::size_t unpadded = header.size() + 2 + dictionary.size() + 1;
    dictionary.append((kHeaderAlignment - unpadded % kHeaderAlignment) % kHeaderAlignment, ' ');
    dictionary += '\n';
    header += static_cast<char>(dictionary.size() % 256);
    header += static_cast<char>(dictionary.size() / 256);
    return header + dictionary;
}

} // namespace

std::vector<std::size_t> read_npy_shape(const std::filesystem::path& file) {
    InputFile input(file);
    const std::string dictionary = read_dictionary(input);
    std::vector<std::size_t> shape = parse_shape(input, value_of(input, dictionary, "shape"));
    checked_count(input, shape, 1);
    return shape;
}

Array read_npy(const std::filesystem::path& file) {
    InputFile input(file);
    const std::string dictionary = read_dictionary(input);
    const std::string_view description = value_of(input, dictionary, "descr");
    const TypeCode& type = parse_type(input, description);
    const bool column_major = value_of(input, dictionary, "fortran_order").substr(0, 1) == "T";

    Array array{type.element, parse_shape(input, value_of(input, dictionary, "shape")), {}};
    array.holds_booleans = type.code == "b1";
    const std::size_t count = checked_count(input, array.shape, element_bytes(array.element));
    input.require(count, element_bytes(array.element));
    array.bytes.resize(count * element_bytes(array.element));
    input.read(array.bytes.data(), array.bytes.size());

    const char order = description[1];
    if ((order == '<' || order == '>') && order != host_byte_order()) {
        detail::swap_bytes(array.bytes.data(), count, element_bytes(array.element));
    }
    if (column_major) {
        to_row_major(array);
    }
    if (type.code == kHalfCode) {
        widen_halves(array);
    }
    return array;
}

void write_npy(const std::filesystem::path& file, const ArrayView& array) {
    if (array.shape.size() > kMaxDimensions) {
        detail::fail(file, "cannot hold so many dimensions");
    }
    std::size_t bytes = element_bytes(array.element);
    for (const std::size_t extent : array.shape) {
        bytes *= extent;
    }
    OutputFile output(file);
    output.write(header_for(array));
    output.write(array.data, bytes);
    output.commit();
}

} // namespace ocellus::io
