#include "freespace.hpp"

#include "depth.hpp"
#include "keywords.hpp"

#include <ocellus/io/ros_map.hpp>

#include <nanobind/stl/filesystem.h>

#include <cstring>

namespace ocellus::python {
namespace {

/// The dictionary keeps the mask alive.
FreeSpaceOptions read_with_preset(const nb::dict& given) {
    Keywords keywords(given);
    FreeSpaceOptions options;
    std::optional<std::array<double, 2>> plain_rule;
    std::optional<Memory> mask;
    keywords
        .choose("preset", options,
                {{"road", FreeSpaceOptions::road()}, {"indoor", FreeSpaceOptions::indoor()}})
        .read(option_table(options))
        .read("plain_rule", plain_rule)
        .read("mask", mask)
        .finish();
    if (mask) {
        options.mask = mask->image<std::uint8_t>();
    }
    if (plain_rule) {
        options.plain_rule = PlainObstacleRule{(*plain_rule)[0], (*plain_rule)[1]};
    }
    return options;
}

using Found = std::tuple<Arrays, ExtentFields, int>;

Found fields_of(const FreeSpace& found) {
    return {{found.ground, found.mask, found.free, found.stixels, found.polar, found.map,
             found.scan, found.labels},
            from_extent(found.extent),
            found.quarter_turns};
}

/// `cloud` has a row for each point, which starts with x, y and z.
PointsView points_of(const Memory& cloud) {
    return {cloud.buffer<float>().view(), cloud.shape.back() * sizeof(float)};
}

Found frame_space(const Session& session, const DepthInput& depth, const nb::dict& keywords) {
    const FreeSpaceOptions options = read_with_preset(keywords);
    return fields_of(session.run(
        [&](Queue& queue) { return free_space(queue, depth.view(), depth.camera, options); }));
}

Found sweep_space(const Session& session, const Memory& cloud, const nb::dict& keywords) {
    const FreeSpaceOptions options = read_with_preset(keywords);
    return fields_of(
        session.run([&](Queue& queue) { return free_space(queue, points_of(cloud), options); }));
}

std::optional<std::string> name_of(std::optional<FreeSpacePreset> preset) {
    if (!preset) {
        return std::nullopt;
    }
    return *preset == FreeSpacePreset::Road ? "road" : "indoor";
}

std::optional<std::string> frame_preset(const Session& session, const DepthInput& depth,
                                        const nb::dict& keywords) {
    const FreeSpaceOptions known = read_with_preset(keywords);
    return name_of(session.run(
        [&](Queue& queue) { return choose_preset(queue, depth.view(), depth.camera, known); }));
}

std::optional<std::string> sweep_preset(const Session& session, const Memory& cloud,
                                        const nb::dict& keywords) {
    const FreeSpaceOptions known = read_with_preset(keywords);
    return name_of(
        session.run([&](Queue& queue) { return choose_preset(queue, points_of(cloud), known); }));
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
    return from_extent(extent_covering(path, read_with_preset(keywords)));
}

class Map {
public:
    Map(const Session& session, const ExtentFields& extent, const nb::dict& keywords)
        : session_(session) {
        const auto options = read_options<OccupancyOptions>(keywords);
        map_ = session.run(
            [&](Queue& queue) { return share(OccupancyMap(queue, to_extent(extent), options)); });
    }

    Map(const Session& session, const std::filesystem::path& file, const nb::dict& keywords)
        : session_(session) {
        const auto options = read_options<OccupancyOptions>(keywords);
        const io::RosMap stored = without_gil([&] { return io::read_ros_map(file); });
        frame_ = stored.frame;
        map_ = session.run([&](Queue& queue) {
            OccupancyMap map(queue, stored.extent, options);
            map.set_log_odds(queue, queue.upload(stored.log_odds));
            map.set_floor(stored.floor);
            return share(std::move(map));
        });
    }

    void save(const std::filesystem::path& file) const {
        const io::RosMap stored = session_.run([&](Queue& queue) {
            return io::RosMap{queue.download(map_->states(queue)),
                              map_->extent(),
                              queue.download(map_->log_odds(queue)),
                              true,
                              map_->floor(),
                              frame_};
        });
        without_gil([&] { io::write_ros_map(file, stored); });
    }

    ExtentFields extent() const {
        return from_extent(session_.run([&](Queue& /*queue*/) { return map_->extent(); }));
    }

    Found observe(const DepthInput& depth, const PoseFields& pose, const nb::dict& keywords) {
        const FreeSpaceOptions options = read_with_preset(keywords);
        return fields_of(session_.run([&](Queue& queue) {
            return map_->observe(queue, depth.view(), depth.camera, {pose.first, pose.second},
                                 options);
        }));
    }

    void center_on(const PoseFields& pose) {
        session_.run([&](Queue& queue) { map_->center_on(queue, {pose.first, pose.second}); });
    }

    void cover(const ExtentFields& area) {
        session_.run([&](Queue& queue) { map_->cover(queue, to_extent(area)); });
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
    std::string frame_;
};

} // namespace

const Binding kFreespaceCalls([](nb::module_& module) {
    publish_options<FreeSpaceOptions>(module, "FreeSpaceOptions");
    publish_options<OccupancyOptions>(module, "OccupancyOptions");
    module.def("frame_space", frame_space);
    module.def("sweep_space", sweep_space);
    module.def("frame_preset", frame_preset);
    module.def("sweep_preset", sweep_preset);
    module.def("describe_ground", describe_ground);
    module.def("extent_covering", cover_path);
    nb::class_<Map>(module, "OccupancyMap")
        .def(nb::init<const Session&, const ExtentFields&, const nb::dict&>())
        .def(nb::init<const Session&, const std::filesystem::path&, const nb::dict&>())
        .def("save", &Map::save)
        .def("extent", &Map::extent)
        .def("observe", &Map::observe)
        .def("center_on", &Map::center_on)
        .def("cover", &Map::cover)
        .def("integrate", &Map::integrate)
        .def("states", &Map::states)
        .def("log_odds", &Map::log_odds);
});

} // namespace ocellus::python
