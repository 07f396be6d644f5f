#pragma once

#include "runtime/program.hpp"

#include <cstdint>

namespace ocellus::detail {

/// The 4-connected regions of equal value in an image, as runs: stretches of a row with one value.
/// Run i of row y is element y * width + i. cl/common/runs.h is the kernels' side.
struct Components {
    Size size;
    Buffer<std::int32_t> counts;  ///< Of each row's runs.
    Buffer<std::int32_t> starts;  ///< A run's first column.
    Buffer<std::int32_t> values;  ///< A run's value.
    Buffer<std::int32_t> parents; ///< The first run of a run's component.
    Buffer<std::int32_t> tallies; ///< In that first run the component's pixels, in others 0.

    /// Launches a group for each row, with RUNS before `arguments`.
    template <class... Arguments>
    void launch(const Program& program, std::string_view kernel,
                const Arguments&... arguments) const {
        program.launch(kernel, groups(size.height), size.width, counts, starts, values, parents,
                       tallies, arguments...);
    }
};

/// Negative values are background, whose runs are not joined. Takes 16 bytes a pixel, of which it
/// touches only the runs'. Does not wait.
Components connected_components(Queue& queue, const ImageView<std::int32_t>& image);

} // namespace ocellus::detail
