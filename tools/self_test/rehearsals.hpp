#pragma once

// What `ocellus devices --prepare` runs beside the checks. A driver may compile a kernel only at
// its first launch, so the operations are really called. A new operation gets a call here.

#include <ocellus/queue.hpp>

namespace ocellus::self_test {

void rehearse_superpixels(Queue& queue);
void rehearse_free_space(Queue& queue);
void rehearse_polylines(Queue& queue);
void rehearse_octree(Queue& queue);
void rehearse_voronoi(Queue& queue);
void rehearse_stereo(Queue& queue);
void rehearse_volumes(Queue& queue);
void rehearse_clouds(Queue& queue);

} // namespace ocellus::self_test
