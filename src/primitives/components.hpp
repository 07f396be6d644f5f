#pragma once

#include "primitives/batch.hpp"

#include <cstdint>

namespace ocellus::detail {

/// The 4-connected regions of equal value in an image, as runs: stretches of a row with one value.
/// Run i of row y is element y * width + i. cl/common/runs.h is the kernels' side.
struct Components {
    Size size;                    ///< Of one picture of a stack.
    int band_rows;                ///< How many rows suit one group.
    Buffer<std::int32_t> counts;  ///< Of each row's runs.
    Buffer<std::int32_t> starts;  ///< A run's first column.
    Buffer<std::int32_t> values;  ///< A run's value.
    Buffer<std::int32_t> parents; ///< The first run of a run's component.
    Buffer<std::int32_t> tallies; ///< In that first run the component's pixels, in others 0.
    int pictures = 1;

    /// Launches a kernel that takes the members of Runs before `arguments`, for each picture.
    template <class... Arguments>
    void launch(const Program& program, std::string_view kernel, const Range& range,
                const Arguments&... arguments) const {
        program.launch(kernel, for_each_of(pictures, range), size.width, size.height, band_rows,
                       counts, starts, values, parents, tallies, arguments...);
    }
    /// The same with a group for each band of rows.
    template <class... Arguments>
    void on_bands(const Program& program, std::string_view kernel,
                  const Arguments&... arguments) const {
        launch(program, kernel, groups(ceil_div(size.height, band_rows)), arguments...);
    }
};

/// Negative values are background, whose runs are not joined. Takes 16 bytes a pixel, of which it
/// touches only the runs'. Does not wait.
///
/// `program` includes primitives/components_gpu.cl, or primitives/components_cpu.cl with a group
/// size of 1. The caller's kernels on the runs can thus share it, which saves a compilation.
/// For a stack of `pictures` it needs batch_defines.
Components connected_components(Queue& queue, const Program& program,
                                const ImageView<std::int32_t>& image, int pictures = 1);

} // namespace ocellus::detail
