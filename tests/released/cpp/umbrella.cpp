// The README's kind of program: one header gives the whole core library.

#include <ocellus/ocellus.hpp>

#include "check.hpp"

#include <type_traits>

// The trait does not compile for a type that is only declared.
template <class... Types> constexpr bool kAreComplete = (std::is_destructible_v<Types> && ...);

static_assert(kAreComplete<ocellus::Device, ocellus::Error, ocellus::Picture, ocellus::Intrinsics,
                           ocellus::DepthView, ocellus::Superpixels, ocellus::Planes,
                           ocellus::FreeSpace, ocellus::Polylines, ocellus::Quad, ocellus::Octree,
                           ocellus::Distances, ocellus::Seams, ocellus::Blender>);

int main() {
    const ocellus::Context context;
    ocellus::Queue queue(context);
    ocellus::HostImage<std::uint8_t> mask({5, 4}, 1);
    mask(0, 0) = 0;
    const auto found = ocellus::distance_transform(queue, queue.upload(mask));
    CHECK(queue.download(found.distance)(4, 3) == 5);
    return released::exit_status();
}
