// The device's part of registration: it matches points, and adds up what the host then solves.
#pragma once

#include "cloud/octree/body.hpp"
#include "cloud/register/layout.h"

#include <ocellus/registration.hpp>

namespace ocellus::detail {

/// Where most of a cloud lies, whatever its strays do.
struct Bulk {
    std::array<double, 3> middle{};
    double spread = 0;
};

/// From a sample of the points. Waits.
Bulk measure_bulk(Queue& queue, const PointsView& points);

/// A cloud with its tree and its normals.
struct Scan {
    /// A `voxel` of 0 keeps all the points.
    Scan(Queue& queue, const PointsView& points, double voxel);

    Octree tree;
    Buffer<Float3> normals;
};

class Matcher {
public:
    Matcher(Queue& queue, const Scan& source, const Scan& target);

    /// Each matches the points anew, waits, and returns the sums of cl/cloud/register/layout.h.
    std::vector<double> equations(const IcpStep& step, RegisterMethod method) const;
    std::vector<double> fit(const IcpStep& step) const;

private:
    template <class... Rest>
    void match_and_sum(std::string_view kernel, const IcpStep& step, const Rest&... rest) const;
    std::vector<double> read_sums(const Buffer<std::int64_t>& sums) const;

    Queue& queue_;
    const Scan& source_;
    const Scan& target_;
    Buffer<Float3> targets_;
    Buffer<std::int32_t> matches_;
};

} // namespace ocellus::detail
