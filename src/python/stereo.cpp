#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/io/rectification.hpp>

#include <nanobind/stl/filesystem.h>

namespace ocellus::python {
namespace {

/// The disparity, and the check's warning.
std::pair<Memory, std::string> match(const Session& session, const Memory& left,
                                     const Memory& right,
                                     const std::optional<Rectification>& rectification,
                                     const nb::dict& keywords) {
    StereoOptions options;
    bool bgr = false;
    bool check = true;
    Keywords(keywords).read("bgr", bgr).read("check", check).read(option_table(options)).finish();
    return session.run([&](Queue& queue) {
        RectifiedPair pair{Picture(left.picture(bgr)), Picture(right.picture(bgr)), {}, {}};
        if (rectification) {
            pair = rectify_pair(queue, pair.left, pair.right, *rectification);
        }
        const std::string warning = check ? check_pair(queue, pair.left, pair.right, options) : "";
        return std::pair(Memory(rectification ? stereo(queue, pair, options)
                                              : stereo(queue, pair.left, pair.right, options)),
                         warning);
    });
}

Arrays rectify_both(const Session& session, const Memory& left, const Memory& right,
                    const Rectification& rectification) {
    return session.run([&](Queue& queue) {
        const RectifiedPair pair =
            rectify_pair(queue, left.picture(), right.picture(), rectification);
        return Arrays{pair.left, pair.right};
    });
}

// Python holds a Rectification as its fields, so that it can be read, made by hand and pickled.

nb::tuple to_fields(const Rectification& how) {
    return nb::make_tuple(from_intrinsics(how.left.raw), how.left.rotation,
                          from_intrinsics(how.right.raw), how.right.rotation,
                          from_intrinsics(how.camera.left), how.camera.baseline,
                          how.camera.disparity_offset, how.size.height, how.size.width);
}

Rectification from_fields(nb::handle left, const std::array<double, 9>& left_rotation,
                          nb::handle right, const std::array<double, 9>& right_rotation,
                          nb::handle rectified, double baseline, double offset, int height,
                          int width) {
    return {{to_intrinsics(left), left_rotation},
            {to_intrinsics(right), right_rotation},
            {to_intrinsics(rectified), baseline, offset},
            {width, height}};
}

nb::tuple of_rig(nb::handle left, nb::handle right, const std::array<double, 9>& rotation,
                 const std::array<double, 3>& translation, int height, int width) {
    return to_fields(rectification_of(
        {to_intrinsics(left), to_intrinsics(right), rotation, translation}, {width, height}));
}

/// Nullopt, or the fields; and the note on the baseline's unit.
std::pair<std::optional<nb::tuple>, std::string>
of_files(const std::vector<std::filesystem::path>& files, int height, int width,
         const nb::dict& keywords) {
    io::CalibrationOptions options;
    Keywords(keywords).read("baseline", options.baseline).finish();
    std::string note;
    const auto found = without_gil([&] {
        return io::read_rectification(files, {width, height}, options, &note);
    });
    return {found ? std::optional(to_fields(*found)) : std::nullopt, note};
}

const Binding kStereoCalls([](nb::module_& module) {
    publish_options<StereoOptions>(module, "StereoOptions");
    const nb::class_<Rectification> native(module, "Rectification");
    module.def("describe_rectification", from_fields);
    module.def("rectification_of", of_rig);
    module.def("read_rectification", of_files);
    module.def("rectify_pair", rectify_both);
    module.def("stereo", match, nb::arg("session"), nb::arg("left"), nb::arg("right"),
               nb::arg("rectification").none(), nb::arg("keywords"));
});

} // namespace
} // namespace ocellus::python
