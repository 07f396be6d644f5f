// The operations on two groups of layers.

#include "image/distance/transform.hpp"
#include "image/seams/feather.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/seams.hpp>

#include <limits>

namespace ocellus {
namespace {

using detail::items;

/// A coverage image, and the transforms of its groups' sites.
class GroupSites {
public:
    GroupSites(Queue& queue, std::string_view operation, const ImageView<std::uint32_t>& coverage,
               LayerGroups groups, const DistanceGeometry& geometry, DistanceMethod method)
        : queue_(queue), coverage_(coverage), method_(method),
          surface_(queue, operation, coverage.size(), geometry),
          program_(queue, "image/seams/groups.cl") {
        detail::require(groups.from != 0, operation, "the group `from` has no layer");
        detail::require((groups.from & groups.to) == 0, operation,
                        "the groups `from` and `to` share a layer");
    }

    const detail::Surface& surface() const { return surface_; }
    const detail::Program& program() const { return program_; }

    /// To the pixels that `group` covers and `other` does not.
    Image<float> distances(std::uint32_t group, std::uint32_t other) const {
        return measure(group, other, {});
    }

    /// The nearest site of either group.
    Image<std::int32_t> nearest(LayerGroups groups) const {
        auto sites = queue_.image<std::int32_t>(coverage_.size());
        measure(groups.from, groups.to, sites);
        return sites;
    }

private:
    Image<float> measure(std::uint32_t group, std::uint32_t other,
                         const ImageView<std::int32_t>& nearest) const {
        const Size size = coverage_.size();
        auto distance = queue_.image<float>(size);
        if (!size.empty()) {
            const auto mask = queue_.image<std::uint8_t>(size);
            program_.launch("mark_sites", items(size), coverage_, size, group, other,
                            !nearest.empty(), mask);
            transform(queue_, surface_, method_, sites_of_mask(queue_, surface_, mask),
                      {surface_.whole_window(), distance, {}, nearest, {}});
        }
        return distance;
    }

    Queue& queue_;
    ImageView<std::uint32_t> coverage_;
    DistanceMethod method_;
    detail::Surface surface_;
    detail::Program program_;
};

detail::Transition transition_of(const detail::Surface& surface, const FeatherOptions& options) {
    detail::Transition transition(surface, options.feather);
    if (options.width) {
        transition.width = *options.width < std::numeric_limits<float>::max()
                               ? static_cast<float>(*options.width)
                               : std::numeric_limits<float>::infinity();
    }
    if (options.power) {
        transition.power = static_cast<float>(*options.power);
    }
    return transition;
}

} // namespace

Image<std::uint8_t> voronoi_mask(Queue& queue, const ImageView<std::uint32_t>& coverage,
                                 LayerGroups groups, const VoronoiMaskOptions& options,
                                 Image<std::uint8_t> reuse) {
    constexpr const char* kName = "voronoi_mask";
    detail::check_options(kName, options);
    const GroupSites sites(queue, kName, coverage, groups, options.geometry, options.method);
    const Size size = coverage.size();
    detail::reuse_or_allocate(queue, reuse, size);
    sites.program().launch("write_hard_mask", items(size), coverage, size, groups.from,
                           options.clip, sites.nearest(groups), reuse);
    return reuse;
}

Image<std::uint8_t> feather_mask(Queue& queue, const ImageView<std::uint32_t>& coverage,
                                 LayerGroups groups, const FeatherOptions& options,
                                 Image<std::uint8_t> reuse) {
    constexpr const char* kName = "feather_mask";
    detail::check_options(kName, options);
    const GroupSites sites(queue, kName, coverage, groups, options.geometry, options.method);
    const detail::Transition transition = transition_of(sites.surface(), options);
    const Size size = coverage.size();
    detail::reuse_or_allocate(queue, reuse, size);
    const auto from_depths = sites.distances(groups.to, groups.from);
    const auto to_depths = sites.distances(groups.from, groups.to);
    sites.program().launch("write_feather_mask", items(size), coverage, size, groups.from,
                           groups.to, from_depths, to_depths, transition.greatest_depth,
                           transition.width, transition.power, reuse);
    return reuse;
}

Image<std::uint8_t> distance_ramp(Queue& queue, const ImageView<std::uint32_t>& coverage,
                                  LayerGroups groups, const FeatherOptions& options,
                                  Image<std::uint8_t> reuse) {
    constexpr const char* kName = "distance_ramp";
    detail::check_options(kName, options);
    const GroupSites sites(queue, kName, coverage, groups, options.geometry, options.method);
    const detail::Transition transition = transition_of(sites.surface(), options);
    const Size size = coverage.size();
    detail::reuse_or_allocate(queue, reuse, size);
    sites.program().launch("write_ramp", items(size), sites.distances(groups.from, groups.to), size,
                           transition.width, transition.power, reuse);
    return reuse;
}

} // namespace ocellus
