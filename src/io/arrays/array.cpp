#include <ocellus/io/array.hpp>

#include <array>

namespace ocellus::io {
namespace {

struct ElementTraits {
    const char* name;
    std::size_t bytes;
    std::vector<double> (*to_doubles)(const Array&);
};

template <class T> constexpr ElementTraits describe(const char* name) {
    return {name, sizeof(T), [](const Array& array) {
                return std::vector<double>(array.data<T>(), array.data<T>() + array.count());
            }};
}

const ElementTraits& traits(Element element) {
    // In the order of the enumeration.
    static constexpr std::array kTraits{
        describe<std::uint8_t>("uint8"),   describe<std::int8_t>("int8"),
        describe<std::uint16_t>("uint16"), describe<std::int16_t>("int16"),
        describe<std::uint32_t>("uint32"), describe<std::int32_t>("int32"),
        describe<std::uint64_t>("uint64"), describe<std::int64_t>("int64"),
        describe<float>("float32"),        describe<double>("float64")};
    return kTraits.at(static_cast<std::size_t>(element));
}

} // namespace

std::size_t element_bytes(Element element) {
    return traits(element).bytes;
}

const char* element_name(Element element) {
    return traits(element).name;
}

std::vector<double> Array::to_doubles() const {
    return traits(element).to_doubles(*this);
}

} // namespace ocellus::io
