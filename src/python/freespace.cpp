#include "freespace.hpp"

#include "depth.hpp"
#include "keywords.hpp"

#include <cstring>

namespace ocellus::python {
namespace {

FreeSpaceOptions read_options(const nb::dict& given) {
    Keywords keywords(given);
    FreeSpaceOptions options;
    std::optional<std::array<double, 2>> plain_rule;
    keywords
        .choose("preset", options,
                {{"road", FreeSpaceOptions::road()}, {"indoor", FreeSpaceOptions::indoor()}})
        .read("max_range", options.max_range)
        .read("half_width", options.half_width)
        .read("cell_size", options.cell_size)
        .read("min_obstacle_height", options.min_obstacle_height)
        .read("clearance", options.clearance)
        .read("sill_height", options.sill_height)
        .read("min_drop", options.min_drop)
        .read("cross_fall", options.cross_fall)
        .read("min_obstacle_pixels", options.min_obstacle_pixels)
        .read("min_hanging_area", options.min_hanging_area)
        .read("max_gap", options.max_gap)
        .read("disparity_noise", options.disparity_noise)
        .read("depth_noise", options.depth_noise)
        .read("camera_height", options.camera_height)
        .read("pitch", options.pitch)
        .read("roll", options.roll)
        .read("min_camera_height", options.min_camera_height)
        .read("max_camera_height", options.max_camera_height)
        .read("max_pitch", options.max_pitch)
        .read("max_roll", options.max_roll)
        .choose("method", options.method,
                {{"viterbi", BoundaryMethod::Viterbi}, {"threshold", BoundaryMethod::Threshold}})
        .read("plain_rule", plain_rule)
        .finish();
    if (plain_rule) {
        options.plain_rule = PlainObstacleRule{(*plain_rule)[0], (*plain_rule)[1]};
    }
    return options;
}

std::pair<Arrays, ExtentFields> find_free_space(const Session& session, const DepthInput& depth,
                                                const nb::dict& keywords) {
    const FreeSpaceOptions options = read_options(keywords);
    const FreeSpace found = session.run(
        [&](Queue& queue) { return free_space(queue, depth.view(), depth.camera, options); });
    return {{found.ground, found.mask, found.free, found.stixels, found.polar, found.map},
            from_extent(found.extent)};
}

std::string describe_ground(const nb::bytes& record) {
    Ground ground{};
    if (record.size() != sizeof(ground)) {
        throw InvalidArgument("this is not the record of a ground plane");
    }
    std::memcpy(&ground, record.c_str(), sizeof(ground));
    return describe(ground);
}

ExtentFields cover_path(const std::vector<PoseFields>& poses, const nb::dict& keywords) {
    std::vector<Pose> path;
    path.reserve(poses.size());
    for (const auto& [rotation, translation] : poses) {
        path.push_back({rotation, translation});
    }
    return from_extent(extent_covering(path, read_options(keywords)));
}

class Map {
public:
    Map(const Session& session, const ExtentFields& extent, const nb::dict& keywords)
        : session_(session) {
        OccupancyOptions options;
        Keywords(keywords)
            .read("hit", options.hit)
            .read("miss", options.miss)
            .read("min_probability", options.min_probability)
            .read("max_probability", options.max_probability)
            .finish();
        map_ = session.run(
            [&](Queue& queue) { return share(OccupancyMap(queue, to_extent(extent), options)); });
    }

    void integrate(const Memory& ground, const Memory& cells, const ExtentFields& extent,
                   const PoseFields& pose) {
        FreeSpace frame;
        frame.ground = ground.buffer<Ground>();
        frame.map = cells.image<std::uint8_t>();
        frame.extent = to_extent(extent);
        session_.run([&](Queue& queue) {
            map_->integrate(queue, frame, {pose.first, pose.second});
        });
    }

    Memory states() const {
        return session_.run([&](Queue& queue) { return map_->states(queue); });
    }

    Memory log_odds() const {
        return session_.run([&](Queue& queue) { return map_->log_odds(queue); });
    }

private:
    Session session_;
    std::shared_ptr<OccupancyMap> map_;
};

} // namespace

void bind_freespace(nb::module_& module) {
    module.def("free_space", find_free_space);
    module.def("describe_ground", describe_ground);
    module.def("extent_covering", cover_path);
    nb::class_<Map>(module, "OccupancyMap")
        .def(nb::init<const Session&, const ExtentFields&, const nb::dict&>())
        .def("integrate", &Map::integrate)
        .def("states", &Map::states)
        .def("log_odds", &Map::log_odds);
}

} // namespace ocellus::python
