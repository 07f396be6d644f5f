#include "scenes/street.hpp"

#include "scenes/angles.hpp"
#include "scenes/random.hpp"

#include <algorithm>

namespace ocellus::scenes {
namespace {

using Vector = std::array<double, 3>;

constexpr double kRoad = -1.7;
constexpr double kReach = 80;

struct Block {
    Vector low;
    Vector high;
};

std::vector<Block> build_street(Random& random) {
    std::vector<Block> blocks{
        {{-2 * kReach, -2 * kReach, kRoad - 1}, {2 * kReach, 2 * kReach, kRoad}}};
    // A row on each side, of blocks so long, so far from the middle, so deep and so high.
    const auto line = [&](double length, double gap, double side, double depth, double height) {
        for (const double sign : {-1, 1}) {
            double x = -kReach / 2;
            while (x < kReach / 2) {
                const double end = x + length * random.uniform(0.7, 1.3);
                const double near = sign * side * random.uniform(0.8, 1.2);
                const double far = near + sign * depth;
                blocks.push_back(
                    {{x, std::min(near, far), kRoad}, {end, std::max(near, far), kRoad + height}});
                x = end + gap * random.uniform(0.5, 1.5);
            }
        }
    };
    line(12, 5, 11, 10, 8);
    line(4.5, 10, 4, 1.8, 1.5);
    line(0.3, 15, 7, 0.3, 5);
    return blocks;
}

double distance_to(const Block& block, const Vector& from, const Vector& direction) {
    double enters = 0;
    double leaves = HUGE_VAL;
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        const double low = (block.low[axis] - from[axis]) / direction[axis];
        const double high = (block.high[axis] - from[axis]) / direction[axis];
        enters = std::max(enters, std::min(low, high));
        leaves = std::min(leaves, std::max(low, high));
    }
    return enters < leaves ? enters : HUGE_VAL;
}

} // namespace

Pose street_pose(double x, double y, double yaw) {
    const double c = std::cos(yaw * kDegree);
    const double s = std::sin(yaw * kDegree);
    return {{c, -s, 0, s, c, 0, 0, 0, 1}, {x, y, 0}};
}

Points sweep_street(std::uint64_t street, const Pose& sensor, int steps_per_turn) {
    constexpr int kBeams = 64;
    Random random(street);
    const std::vector<Block> blocks = build_street(random);
    Random noise(street +
                 static_cast<std::uint64_t>(std::llround(1000 * std::abs(sensor.translation[0]))));
    Points points;
    for (int ray = 0; ray < kBeams * steps_per_turn; ++ray) {
        const int beam = ray / steps_per_turn;
        const double pitch = (2 - 0.42 * beam) * kDegree;
        const double yaw = (ray % steps_per_turn + 0.5) * 360 / steps_per_turn * kDegree;
        const Vector own{std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw),
                         std::sin(pitch)};
        Vector direction{};
        for (std::size_t i = 0; i < sensor.rotation.size(); ++i) {
            direction.at(i / 3) += sensor.rotation.at(i) * own.at(i % 3);
        }
        double range = HUGE_VAL;
        for (const Block& block : blocks) {
            range = std::min(range, distance_to(block, sensor.translation, direction));
        }
        if (range < kReach) {
            range += noise.normal(0.01);
            points.push_back({static_cast<float>(range * own[0]),
                              static_cast<float>(range * own[1]),
                              static_cast<float>(range * own[2])});
        }
    }
    return points;
}

} // namespace ocellus::scenes
