#include "image/chains/launches.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/polylines.hpp>

#include <array>
#include <utility>

namespace ocellus {
namespace {

using namespace detail;

/// As in cl/image/polylines/vertex.h.
using Vertex = std::array<std::uint32_t, 4>;

/// kSteps of cl/image/polylines/point_lanes.h.
constexpr std::size_t kTeamSize = 8;

/// Takes the polylines of some chains through the steps of their refinement.
class Refinement {
public:
    Refinement(Queue& queue, const Edges& edges, float tolerance)
        : queue_(queue), edges_(edges), tolerance_(tolerance), program_(polylines_program(queue)) {}

    /// Douglas-Peucker. Waits for the number of vertices.
    void split() {
        const std::size_t points = edges_.points.size();
        const auto chains = static_cast<int>(edges_.chains.size());
        const auto marks = queue_.buffer<std::uint32_t>(points);
        program_.launch("split_chains",
                        groups_or_tasks(queue_, ceil_div(points, on_cpu(queue_) ? kCpuSplitWindow
                                                                                : kPieceLength)),
                        edges_.points, static_cast<int>(points), edges_.chains, chains, tolerance_,
                        marks);

        const auto starts = queue_.buffer<std::uint32_t>(points);
        vertices_ = queue_.buffer<Vertex>(read_value(queue_, compact(queue_, marks, starts)));
        paths_ = queue_.buffer<Path>(edges_.chains.size());
        program_.launch("list_vertices", items(count()), edges_.points, edges_.chains, marks,
                        starts, count(), vertices_, paths_);
    }

    /// Leaves the vertex at `pin` in every kPinInterval of a polyline where it is.
    void refit(int pin) {
        const auto lines = queue_.buffer<Float4>(count());
        const auto moved = queue_.buffer<Vertex>(count());
        const auto refitted = queue_.buffer<Vertex>(count());
        launch(along_sides(), "fit_sides", lines);
        launch(at_vertices(), "move_vertices", pin, lines, moved, refitted);
        launch(along_sides(), "keep_tolerance", tolerance_, moved, refitted);
        vertices_ = refitted;
    }

    /// Waits for the number of vertices that are left.
    void prune() {
        const auto loose = queue_.buffer<std::uint8_t>(count());
        const auto kept = queue_.buffer<std::uint32_t>(std::size_t{count()} + 1);
        const auto sharpened = queue_.buffer<Vertex>(count());
        launch(at_vertices(), "sharpen_corners", tolerance_, sharpened);
        vertices_ = sharpened;
        program_.launch("find_loose_vertices", items(count()), paths_, vertices_, count(),
                        tolerance_, loose, kept);
        launch(along_sides(), "prune_rows", tolerance_, loose, kept);

        const auto total = exclusive_scan(queue_, kept.first(count()), kept);
        const auto vertices = queue_.buffer<Vertex>(count());
        const auto paths = queue_.buffer<Path>(paths_.size());
        program_.launch("gather_vertices", items(count()), paths_, vertices_, count(), kept, paths,
                        vertices);
        vertices_ = vertices.first(read_value(queue_, total));
        paths_ = paths;
    }

    Polylines finish(Polylines reuse) const {
        reuse_or_allocate(queue_, reuse.vertices, count());
        reuse_or_allocate(queue_, reuse.vertex_points, count());
        program_.launch("export_vertices", items(count()), vertices_, count(), reuse.vertices,
                        reuse.vertex_points);
        reuse.edges = edges_;
        release_unless_shared(reuse.paths);
        deliver(queue_, paths_, reuse.paths);
        return reuse;
    }

private:
    std::uint32_t count() const { return static_cast<std::uint32_t>(vertices_.size()); }

    /// A program, and how many of its work-items take each vertex.
    struct Teams {
        Program program;
        std::size_t size;
    };

    Teams at_vertices() const { return {program_, uses_teams(queue_) ? kTeamSize : 1}; }

    /// For a kernel that reads whole sides. Few work-items would leave a GPU waiting for the
    /// longest side, so where a sub-group has no teams, each side then gets a work-group.
    Teams along_sides() const {
        if (!on_cpu(queue_) && !uses_teams(queue_) &&
            count() <= tuned_for_all_units(queue_, tuning_table::kMostSideGroupsPerUnit)) {
            const Program program(queue_, "image/polylines/sides_gpu.cl", {{"LANES", 1}},
                                  int{kTeamSize});
            if (program.group_size() == int{kTeamSize}) {
                return {program, kTeamSize};
            }
        }
        return at_vertices();
    }

    /// Launches a team for each vertex, with the arguments that all such kernels begin with.
    template <class... Values>
    void launch(const Teams& teams, const char* kernel, const Values&... values) const {
        teams.program.launch(kernel, items(count() * teams.size), edges_.points, edges_.chains,
                             paths_, vertices_, count(), values...);
    }

    Queue& queue_;
    const Edges& edges_;
    float tolerance_;
    Program program_;
    Buffer<Path> paths_;
    Buffer<Vertex> vertices_;
};

} // namespace

// `edges` has a table of its own, and is checked only where it is used.
OptionTable option_table(PolylineOptions& options) {
    constexpr double kMaxTolerance = 1e6; // far beyond use, and its square is still a plain float
    return {
        OptionInfo("tolerance", &options.tolerance,
                   "Greatest distance from an edge to its polyline")
            .in("pixels")
            .range(0, kMaxTolerance),
    };
}

Polylines polylines(Queue& queue, const Edges& edges, const PolylineOptions& options,
                    Polylines reuse) {
    check_options("polylines", options);
    require(edges.chains.empty() == edges.points.empty() &&
                edges.chains.size() <= edges.points.size(),
            "polylines", "the chains do not match the points");
    if (edges.chains.empty()) {
        return {edges, {}, {}, {}};
    }
    Refinement refinement(queue, edges, options.tolerance);
    refinement.split();
    refinement.refit(kPinInterval / 2);
    refinement.prune();
    refinement.refit(kPinInterval - 1);
    return refinement.finish(std::move(reuse));
}

Polylines polylines(Queue& queue, const PictureView& picture, const PolylineOptions& options,
                    Polylines reuse) {
    check_options("polylines", options);
    const Edges found = edges(queue, picture, options.edges, std::exchange(reuse.edges, {}));
    return polylines(queue, found, options, std::move(reuse));
}

} // namespace ocellus
