#include "image/distance/transform.hpp"
#include "primitives/batch.hpp"

namespace ocellus::detail {
namespace {

/// Fills `bits` first if there is a mask.
Sites find_sites(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                 bool invert, const Buffer<std::uint32_t>& bits) {
    const Program program(queue, "image/distance/sites_*.cl",
                          batch_defines(queue, surface.pictures));
    const int rows =
        on_cpu(queue) ? kTileRows : std::min<int>(kRowsPerSector, program.group_size());
    const int bands = surface.space.strip_pitch / rows;
    Sites sites{bits, queue.buffer<std::int32_t>(2 * surface.plane_words() * surface.pictures)};
    program.launch("find_sites", for_each_of(surface.pictures, groups_or_tasks(queue, bands)), mask,
                   surface.space, invert, sites.bits, sites.gaps);
    return sites;
}

} // namespace

Sites sites_of_mask(Queue& queue, const Surface& surface, const ImageView<std::uint8_t>& mask,
                    bool invert) {
    return find_sites(queue, surface, mask, invert,
                      queue.buffer<std::uint32_t>(surface.plane_words() * surface.pictures));
}

Sites sites_of_plane(Queue& queue, const Surface& surface, const Buffer<std::uint32_t>& bits) {
    return find_sites(queue, surface, {}, false, bits);
}

} // namespace ocellus::detail
