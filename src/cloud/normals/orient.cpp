// Launches the rounds that cl/cloud/normals/orient.cl describes.
#include "cloud/normals/orient.hpp"

#include "cloud/search/neighborhoods.hpp"

namespace ocellus::detail {
namespace {

using std::int32_t;
using std::uint32_t;

// Enough to reach across the gaps of an uneven scan, the point itself among them.
constexpr int kEdgesPerPoint = 10;

Buffer<int32_t> list_edges(Queue& queue, const Program& program, const OctreeBody& tree) {
    constexpr std::size_t kBatchBytes = 8;
    auto ends = queue.buffer<int32_t>(std::size_t{tree.size} * kEdgesPerPoint);
    queue.fill(ends, -1);
    for_each_neighborhood(
        queue, tree, kEdgesPerPoint, kBatchBytes, [&](int first, int count, const Neighbors& rows) {
            program.launch("list_edges", items(static_cast<std::size_t>(count)), tree.planes,
                           tree.plane_size, first, count, rows.indices, ends);
        });
    return ends;
}

} // namespace

void orient_consistently(Queue& queue, const OctreeBody& tree, const Buffer<Float3>& normals) {
    const Program program(queue, "cloud/normals/orient.cl", {{"EDGES", kEdgesPerPoint}});
    const Buffer<int32_t> ends = list_edges(queue, program, tree);
    const Range points = items(tree.size);
    auto links = queue.buffer<int32_t>(tree.size);
    auto hooked = queue.buffer<int32_t>(tree.size);
    const auto least = queue.buffer<uint32_t>(tree.size);
    const auto chosen = queue.buffer<uint32_t>(tree.size);
    // 32-bit atomics find each patch's least key in one launch, and who has it in another.
    const auto choose = [&](std::string_view kernel, const auto&... arguments) {
        queue.fill(least, UINT32_MAX);
        queue.fill(chosen, UINT32_MAX);
        program.launch(kernel, points, tree.size, arguments..., links, least, Buffer<uint32_t>());
        program.launch(kernel, points, tree.size, arguments..., links, least, chosen);
    };

    program.launch("start_patches", points, tree.size, links);
    for (bool merging = true; merging;) {
        choose("choose_edges", ends, normals);
        const auto merges = zeros<int32_t>(queue, 1);
        program.launch("hook_patches", points, tree.size, ends, normals, links, chosen, hooked,
                       merges);
        program.launch("flatten_links", points, tree.size, hooked);
        std::swap(links, hooked);
        merging = read_value(queue, merges) != 0;
    }
    choose("choose_tops", tree.planes, tree.plane_size);
    program.launch("judge_tops", points, tree.size, normals, links, chosen, least);
    program.launch("turn_normals", points, tree.size, links, least, normals);
}

} // namespace ocellus::detail
