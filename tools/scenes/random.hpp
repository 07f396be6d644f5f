#pragma once

#include <cmath>
#include <cstdint>

namespace ocellus::scenes {

/// Seeded random numbers (SplitMix64). Unlike the standard distributions, they are the same with
/// every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    /// From `low` to `high`, both included.
    int integer(int low, int high) {
        const auto span = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
        return static_cast<int>(low + static_cast<std::int64_t>(bits() % span));
    }

    /// From `low` up to, but not including, `high`.
    double uniform(double low = 0, double high = 1) {
        return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
    }

    bool chance(double probability) { return uniform() < probability; }

    /// Gaussian with mean 0, by the Box-Muller transform.
    double normal(double sigma = 1) {
        constexpr double kTurn = 6.283185307179586;
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return sigma * radius * std::cos(kTurn * uniform());
    }

private:
    std::uint64_t state_;
};

} // namespace ocellus::scenes
