#include "session.hpp"

#include <ocellus/range.hpp>

namespace ocellus::python {

const Binding kRangeCalls([](nb::module_& module) {
    module.def(
        "fit_range",
        [](const Session& session, const Memory& image,
           std::optional<std::array<double, 2>> given) {
            const auto range =
                given ? std::optional(ValueRange{given->front(), given->back()}) : std::nullopt;
            const PictureView picture = image.picture();
            return Memory(
                session.run([&](Queue& queue) { return fit_range(queue, picture, range); }));
        },
        nb::arg("session"), nb::arg("image"), nb::arg("range").none());
});

} // namespace ocellus::python
