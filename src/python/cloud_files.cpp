// Clouds cross to Python as tuples of bytes, in the order of ocellus.io.Cloud's fields.
#include "session.hpp"

#include <ocellus/error.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/io/cloud.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>

#include <cstring>

namespace ocellus::python {
namespace {

using FilePath = std::filesystem::path;
using Triple = std::array<double, 3>;
using Attribute = std::tuple<std::string, std::string, nb::bytes>; // name, NumPy's type, values
using Las = std::tuple<Triple, Triple, int, std::uint16_t, std::vector<nb::bytes>>;
using Fields = std::tuple<nb::bytes, nb::bytes, nb::bytes, nb::bytes, std::size_t,
                          std::optional<Triple>, std::vector<Attribute>, std::optional<Las>>;

template <class T> std::vector<T> from_bytes(const nb::bytes& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) {
        std::memcpy(values.data(), bytes.c_str(), values.size() * sizeof(T));
    }
    return values;
}

io::Element element_named(const std::string& type) {
    for (int i = 0; i <= static_cast<int>(io::Element::Float64); ++i) {
        if (type == io::element_name(static_cast<io::Element>(i))) {
            return static_cast<io::Element>(i);
        }
    }
    throw InvalidArgument("a cloud's attribute cannot be of the type " + type);
}

io::Cloud from_fields(const Fields& fields) {
    const auto& [points, normals, colors, curvature, width, viewpoint, attributes, las] = fields;
    io::Cloud cloud{from_bytes<Triple>(points),
                    from_bytes<std::array<float, 3>>(normals),
                    from_bytes<std::array<std::uint8_t, 3>>(colors),
                    from_bytes<float>(curvature),
                    width,
                    viewpoint};
    for (const auto& [name, type, values] : attributes) {
        cloud.attributes.push_back(
            {name, {element_named(type), {cloud.points.size()}, from_bytes<std::byte>(values)}});
    }
    if (las) {
        const auto& [scale, offset, format, encoding, records] = *las;
        cloud.las = io::LasHeader{scale, offset, format, encoding, {}};
        for (const nb::bytes& record : records) {
            cloud.las->records.emplace_back(record.c_str(), record.size());
        }
    }
    return cloud;
}

// A file's names need not be UTF-8.
nb::object text_of(const std::string& bytes) {
    return nb::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace");
}

nb::tuple to_fields(const io::Cloud& cloud) {
    nb::list attributes;
    for (const auto& [name, values] : cloud.attributes) {
        attributes.append(nb::make_tuple(text_of(name), io::element_name(values.element),
                                         to_bytes(values.bytes)));
    }
    std::optional<Las> las;
    if (cloud.las) {
        std::vector<nb::bytes> records;
        for (const std::string& record : cloud.las->records) {
            records.emplace_back(record.data(), record.size());
        }
        las.emplace(cloud.las->scale, cloud.las->offset, cloud.las->point_format,
                    cloud.las->global_encoding, records);
    }
    return nb::make_tuple(to_bytes(cloud.points), to_bytes(cloud.normals), to_bytes(cloud.colors),
                          to_bytes(cloud.curvature), cloud.width, cloud.viewpoint, attributes, las,
                          text_of(cloud.reading));
}

} // namespace

const Binding kCloudFileCalls([](nb::module_& module) {
    module.def("read_cloud", [](const FilePath& file, const std::vector<std::string>& columns) {
        return to_fields(without_gil([&] { return io::read_cloud(file, columns); }));
    });
    module.def("write_cloud", [](const FilePath& file, const Fields& fields) {
        const io::Cloud cloud = from_fields(fields);
        return without_gil([&] { return io::write_cloud(file, cloud); });
    });
    module.def("write_ply", [](const FilePath& file, const Fields& fields) {
        const io::Cloud cloud = from_fields(fields);
        without_gil([&] { io::write_ply(file, cloud); });
    });
    module.def("select_points", [](const Fields& fields, const nb::bytes& indices) {
        return to_fields(io::select_points(from_fields(fields), from_bytes<std::int32_t>(indices)));
    });
    module.def("merge_points", [](const Fields& fields, const nb::bytes& groups) {
        return to_fields(io::merge_points(from_fields(fields), from_bytes<std::int32_t>(groups)));
    });
    module.def("move_points", [](const Fields& fields, const std::array<double, 9>& rotation,
                                 const Triple& translation) {
        return to_fields(io::move_points(from_fields(fields), {rotation, translation}));
    });
});

} // namespace ocellus::python
