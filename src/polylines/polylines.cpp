#include "polylines/constants.h"
#include "primitives/scan.hpp"
#include "runtime/operation.hpp"

#include <ocellus/polylines.hpp>

#include <array>
#include <utility>

namespace ocellus {
namespace {

using namespace detail;

/// As in cl/polylines/vertex.h.
using Vertex = std::array<std::uint32_t, 4>;

/// Takes the polylines of some chains through the steps of their refinement.
class Refinement {
public:
    Refinement(Queue& queue, const Edges& edges, float tolerance)
        : queue_(queue), edges_(edges), tolerance_(tolerance),
          uses_teams_(tuning(queue).warp_instructions && shape(queue) == Shape::Gpu),
          refit_(queue, "polylines/refit.cl", {{"TEAMS", uses_teams_}}) {}

    /// Douglas-Peucker. Waits for the number of vertices.
    void split() {
        const std::size_t points = edges_.points.size();
        const auto chains = static_cast<int>(edges_.chains.size());
        const auto is_vertex = queue_.buffer<std::uint32_t>(points);
        const bool on_gpu = shape(queue_) == Shape::Gpu;
        Program(queue_, on_gpu ? "polylines/split_gpu.cl" : "polylines/split_cpu.cl")
            .launch("split_chains",
                    on_gpu ? groups(ceil_div(points, kPieceLength))
                           : tasks(ceil_div(points, kCpuSplitWindow)),
                    edges_.points, static_cast<int>(points), edges_.chains, chains, tolerance_,
                    is_vertex);

        const auto starts = queue_.buffer<std::uint32_t>(points);
        vertices_ = queue_.buffer<Vertex>(read_value(queue_, compact(queue_, is_vertex, starts)));
        paths_ = queue_.buffer<Path>(edges_.chains.size());
        refit_.launch("list_vertices", items(count()), edges_.points, edges_.chains, chains, starts,
                      count(), vertices_, paths_);
    }

    void refit() {
        const auto lines = queue_.buffer<Float4>(count());
        const auto moved = queue_.buffer<Vertex>(count());
        const auto refitted = queue_.buffer<Vertex>(count());
        launch_teams(refit_, "fit_sides", lines);
        refit_.launch("move_vertices", items(count()), edges_.points, edges_.chains, paths_,
                      vertices_, count(), lines, moved, refitted);
        launch_teams(refit_, "keep_tolerance", tolerance_, moved, refitted);
        vertices_ = refitted;
    }

    /// Waits for the number of vertices that are left.
    void prune() {
        const Program program(queue_, "polylines/prune.cl", {{"TEAMS", uses_teams_}});
        const auto loose = queue_.buffer<std::uint8_t>(count());
        const auto kept = queue_.buffer<std::uint32_t>(std::size_t{count()} + 1);
        const auto sharpened = queue_.buffer<Vertex>(count());
        launch_teams(program, "sharpen_corners", tolerance_, sharpened);
        vertices_ = sharpened;
        program.launch("find_loose_vertices", items(count()), paths_, vertices_, count(),
                       tolerance_, loose, kept);
        launch_teams(program, "prune_rows", tolerance_, loose, kept);

        const auto total = exclusive_scan(queue_, kept.first(count()), kept);
        const auto vertices = queue_.buffer<Vertex>(count());
        const auto paths = queue_.buffer<Path>(paths_.size());
        program.launch("gather_vertices", items(count()), paths_, vertices_, count(), kept, paths,
                       vertices);
        vertices_ = vertices.first(read_value(queue_, total));
        paths_ = paths;
    }

    Polylines finish(Polylines reuse) const {
        reuse_or_allocate(queue_, reuse.vertices, count());
        reuse_or_allocate(queue_, reuse.vertex_points, count());
        refit_.launch("export_vertices", items(count()), vertices_, count(), reuse.vertices,
                      reuse.vertex_points);
        // If the edges are those of a result that was moved into `reuse`, only that owns them.
        if (reuse.edges.points.memory() != edges_.points.memory() ||
            reuse.edges.chains.memory() != edges_.chains.memory()) {
            reuse.edges = edges_;
        }
        reuse.paths = paths_;
        return reuse;
    }

private:
    std::uint32_t count() const { return static_cast<std::uint32_t>(vertices_.size()); }

    /// Launches a team for each vertex, with the arguments that all such kernels begin with.
    template <class... Values>
    void launch_teams(const Program& program, const char* kernel, const Values&... values) const {
        const std::size_t team_size = uses_teams_ ? 8 : 1;
        program.launch(kernel, items(count() * team_size), edges_.points, edges_.chains, paths_,
                       vertices_, count(), values...);
    }

    Queue& queue_;
    const Edges& edges_;
    float tolerance_;
    bool uses_teams_; ///< See cl/polylines/point_lanes.h.
    Program refit_;
    Buffer<Path> paths_;
    Buffer<Vertex> vertices_;
};

void check(const PolylineOptions& options) {
    constexpr double kMaxTolerance = 1e6; // far beyond use, and its square is still a plain float
    require_between("polylines", "tolerance", options.tolerance, 0, kMaxTolerance);
}

} // namespace

Polylines polylines(Queue& queue, const Edges& edges, const PolylineOptions& options,
                    Polylines reuse) {
    check(options);
    require(edges.chains.empty() == edges.points.empty() &&
                edges.chains.size() <= edges.points.size(),
            "polylines", "the chains do not match the points");
    if (edges.chains.empty()) {
        return {edges, {}, {}, {}};
    }
    Refinement refinement(queue, edges, options.tolerance);
    refinement.split();
    refinement.refit();
    refinement.prune();
    refinement.refit();
    return refinement.finish(std::move(reuse));
}

Polylines polylines(Queue& queue, const PictureView& picture, const PolylineOptions& options,
                    Polylines reuse) {
    check(options);
    const Edges found = edges(queue, picture, options.edges, std::exchange(reuse.edges, {}));
    return polylines(queue, found, options, std::move(reuse));
}

} // namespace ocellus
