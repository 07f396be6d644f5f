#include "image/distance/transform.hpp"

namespace ocellus::detail {
namespace {

/// Fills `bits` first if there is a mask.
Sites find_sites(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                 bool invert, const Buffer<std::uint32_t>& bits) {
    const Program program(queue, "image/distance/sites_*.cl");
    const int rows =
        on_cpu(queue) ? kTileRows : std::min<int>(kRowsPerSector, program.group_size());
    const int bands = surface.space.strip_pitch / rows;
    Sites sites{bits, queue.buffer<std::int32_t>(2 * surface.plane_words())};
    program.launch("find_sites", groups_or_tasks(queue, bands), mask, surface.space, invert,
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
