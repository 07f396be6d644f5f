#include "primitives/color.hpp"

#include "runtime/operation.hpp"

namespace ocellus::detail {

Image<std::uint32_t> to_lab(Queue& queue, const PictureView& picture,
                            const ImageView<std::uint8_t>& mask) {
    constexpr int kGpuGroupSize = 128;
    const bool on_cpu = shape(queue) == Shape::Cpu;
    const int span = on_cpu ? 1 << 16 : 8 * kGpuGroupSize;
    auto lab = queue.image<std::uint32_t>(picture.size());
    const Program program(queue, "primitives/color.cl",
                          picture_defines(picture.format(), {{"SPAN", span}}),
                          on_cpu ? 1 : kGpuGroupSize);
    program.launch("to_lab", groups(picture.height(), ceil_div(picture.width(), span)), picture,
                   mask.empty() ? ImageView<std::uint8_t>() : mask, picture.width(), lab);
    return lab;
}

} // namespace ocellus::detail
