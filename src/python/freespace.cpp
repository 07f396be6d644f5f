#include "freespace.hpp"

#include "depth.hpp"
#include "keywords.hpp"

#include <cstring>

namespace ocellus::python {
namespace {

FreeSpaceOptions read_with_preset(const nb::dict& given) {
    Keywords keywords(given);
    FreeSpaceOptions options;
    std::optional<std::array<double, 2>> plain_rule;
    keywords
        .choose("preset", options,
                {{"road", FreeSpaceOptions::road()}, {"indoor", FreeSpaceOptions::indoor()}})
        .read(option_table(options))
        .read("plain_rule", plain_rule)
        .finish();
    if (plain_rule) {
        options.plain_rule = PlainObstacleRule{(*plain_rule)[0], (*plain_rule)[1]};
    }
    return options;
}

std::pair<Arrays, ExtentFields> find_free_space(const Session& session, const DepthInput& depth,
                                                const nb::dict& keywords) {
    const FreeSpaceOptions options = read_with_preset(keywords);
    const FreeSpace found = session.run(
        [&](Queue& queue) { return free_space(queue, depth.view(), depth.camera, options); });
    return {{found.ground, found.mask, found.free, found.stixels, found.polar, found.map},
            from_extent(found.extent)};
}

std::optional<std::string> preset_for(const Session& session, const DepthInput& depth,
                                      const nb::dict& keywords) {
    const auto known = read_options<FreeSpaceOptions>(keywords);
    const std::optional<FreeSpacePreset> preset = session.run(
        [&](Queue& queue) { return choose_preset(queue, depth.view(), depth.camera, known); });
    if (!preset) {
        return std::nullopt;
    }
    return *preset == FreeSpacePreset::Road ? "road" : "indoor";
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

const Binding kFreespaceCalls([](nb::module_& module) {
    publish_options<FreeSpaceOptions>(module, "FreeSpaceOptions");
    publish_options<OccupancyOptions>(module, "OccupancyOptions");
    module.def("free_space", find_free_space);
    module.def("choose_preset", preset_for);
    module.def("describe_ground", describe_ground);
    module.def("extent_covering", cover_path);
    nb::class_<Map>(module, "OccupancyMap")
        .def(nb::init<const Session&, const ExtentFields&, const nb::dict&>())
        .def("integrate", &Map::integrate)
        .def("states", &Map::states)
        .def("log_odds", &Map::log_odds);
});

} // namespace ocellus::python
