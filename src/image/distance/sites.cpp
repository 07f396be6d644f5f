#include "image/distance/transform.hpp"

namespace ocellus::detail {
namespace {

/// On a GPU, eight rows of 16 runs. More runs take longer to join than they save.
constexpr int kGroupSize = 128;

/// Fills `bits` first if there is a mask.
Sites find_sites(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                 bool invert, const Buffer<std::uint32_t>& bits) {
    const bool on_cpu = shape(queue) == Shape::Cpu;
    const Program program(queue,
                          on_cpu ? "image/distance/sites_cpu.cl" : "image/distance/sites_gpu.cl",
                          {}, kGroupSize);
    const int rows = on_cpu ? kTileRows : std::min<int>(kRowsPerSector, program.group_size());
    const int bands = surface.space.strip_pitch / rows;
    Sites sites{bits, queue.buffer<std::int32_t>(2 * surface.plane_words())};
    program.launch("find_sites", on_cpu ? tasks(bands) : groups(bands), mask, surface.space, invert,
                   sites.bits, sites.gaps);
    return sites;
}

} // namespace

Sites sites_of_mask(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                    bool invert) {
    return find_sites(queue, surface, mask, invert,
                      queue.buffer<std::uint32_t>(surface.plane_words()));
}

Sites sites_of_plane(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& bits) {
    return find_sites(queue, surface, {}, false, bits);
}

} // namespace ocellus::detail
