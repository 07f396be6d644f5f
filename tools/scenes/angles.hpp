#pragma once

namespace ocellus::scenes {

constexpr double kPi = 3.14159265358979323846;
constexpr double kDegree = kPi / 180;

} // namespace ocellus::scenes
