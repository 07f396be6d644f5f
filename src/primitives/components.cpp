#include "primitives/components.hpp"

namespace ocellus::detail {

Components connected_components(Queue& queue, const ImageView<std::int32_t>& image) {
    const auto per_run = [&] { return queue.buffer<std::int32_t>(image.size().area()); };
    Components components{image.size(), queue.buffer<std::int32_t>(image.height()),
                          per_run(),    per_run(),
                          per_run(),    per_run()};
    if (image.empty()) {
        queue.fill(components.counts, 0);
        return components;
    }
    const bool on_cpu = shape(queue) == Shape::Cpu;
    const Program program(queue,
                          on_cpu ? "primitives/components_cpu.cl" : "primitives/components_gpu.cl",
                          {}, on_cpu ? 1 : 256);
    components.launch(program, "find_runs", image);
    components.launch(program, "join_rows");
    components.launch(program, "size_components");
    return components;
}

} // namespace ocellus::detail
