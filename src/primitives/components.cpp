#include "primitives/components.hpp"

namespace ocellus::detail {

Components connected_components(Queue& queue, const Program& program,
                                const ImageView<std::int32_t>& image, int pictures) {
    const auto per_run = [&] { return queue.buffer<std::int32_t>(image.size().area()); };
    const int band_rows = tuned(queue, tuning_table::kComponentBandRows);
    Components components{size_in_stack(image.size(), pictures),
                          band_rows,
                          queue.buffer<std::int32_t>(image.height()),
                          per_run(),
                          per_run(),
                          per_run(),
                          per_run(),
                          pictures};
    if (image.empty()) {
        queue.fill(components.counts, 0);
        return components;
    }
    components.on_bands(program, "find_runs", image);
    components.launch(program, "join_rows", groups((components.size.height - 1) / band_rows));
    components.on_bands(program, "size_components");
    return components;
}

} // namespace ocellus::detail
