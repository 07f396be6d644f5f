// Carries a cloud's attributes along when its points are picked, merged or moved.
#include "io/clouds/assemble.hpp"
#include "io/text.hpp"
#include <ocellus/error.hpp>
#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ocellus::io {
namespace {

using Indices = std::vector<std::int32_t>;

// What holds for any part of the cloud.
Cloud without_points(const Cloud& cloud) {
    Cloud part;
    part.viewpoint = cloud.viewpoint;
    part.las = cloud.las;
    return part;
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const Indices& indices,
                      std::size_t length = 1) {
    std::vector<T> result;
    result.reserve(values.empty() ? 0 : indices.size() * length);
    for (std::size_t i = 0; i < indices.size() && !values.empty(); ++i) {
        const T* first = &values[static_cast<std::size_t>(indices[i]) * length];
        result.insert(result.end(), first, first + length);
    }
    return result;
}

CloudAttribute picked(const CloudAttribute& attribute, const Indices& indices) {
    const Array& values = attribute.values;
    return {attribute.name,
            {values.element,
             {indices.size()},
             picked(values.bytes, indices, element_bytes(values.element))}};
}

// The members of each group, one group after the other.
class Groups {
public:
    explicit Groups(const Indices& groups) {
        const auto last = std::max_element(groups.begin(), groups.end());
        starts_.resize(last == groups.end() || *last < 0 ? 1 : static_cast<std::size_t>(*last) + 2);
        for (const std::int32_t group : groups) {
            starts_[static_cast<std::size_t>(std::max(group + 1, 0))] += group >= 0 ? 1 : 0;
        }
        if (std::count(starts_.begin() + 1, starts_.end(), 0) > 0) {
            throw InvalidArgument("merge_points: a group has no point");
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        members_.resize(starts_.back());
        std::vector<std::size_t> next = starts_;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (groups[i] >= 0) {
                members_[next[static_cast<std::size_t>(groups[i])]++] = i;
            }
        }
    }

    std::size_t size() const { return starts_.size() - 1; }

    /// Of `value(member)` over the members where it is not NaN.
    template <class Value> double mean(std::size_t group, const Value& value) const {
        double mean = NAN;
        double count = 0;
        for (std::size_t i = starts_[group]; i < starts_[group + 1]; ++i) {
            if (const double own = value(members_[i]); !std::isnan(own)) {
                // A running mean stays exact at survey coordinates, where a sum would not.
                mean = ++count == 1 ? own : mean + (own - mean) / count;
            }
        }
        return mean;
    }

    /// For each group, a member with its commonest value; of several such values, the lowest.
    Indices commonest(const std::vector<double>& values) const {
        Indices chosen;
        std::vector<std::size_t> sorted = members_;
        const auto lower = [&](std::size_t a, std::size_t b) { return values[a] < values[b]; };
        for (std::size_t group = 0; group < size(); ++group) {
            std::size_t* run = sorted.data() + starts_[group];
            std::size_t* end = sorted.data() + starts_[group + 1];
            std::sort(run, end, lower);
            chosen.emplace_back();
            for (std::ptrdiff_t longest = 0; run != end;) {
                std::size_t* next = std::upper_bound(run, end, *run, lower);
                if (next - run > longest) {
                    longest = next - run;
                    chosen.back() = static_cast<std::int32_t>(*run);
                }
                run = next;
            }
        }
        return chosen;
    }

private:
    std::vector<std::size_t> starts_;
    std::vector<std::size_t> members_;
};

template <class T>
std::vector<std::array<T, 3>> mean_triples(const std::vector<std::array<T, 3>>& triples,
                                           const Groups& groups) {
    std::vector<std::array<T, 3>> means(triples.empty() ? 0 : groups.size());
    for (std::size_t group = 0; group < means.size(); ++group) {
        for (std::size_t part = 0; part < 3; ++part) {
            const double mean = groups.mean(group, [&](std::size_t i) { return triples[i][part]; });
            means[group][part] = static_cast<T>(std::is_integral_v<T> ? std::round(mean) : mean);
        }
    }
    return means;
}

// Whole numbers are codes, such as a class or a ring, unless their name says that they measure.
bool is_code(const std::string& name, const std::vector<double>& values) {
    const std::string lower = detail::to_lower(name);
    constexpr std::array kWholeNames{"red", "green", "blue", "nir", "alpha", "i", "t"};
    constexpr std::array kParts{"intens", "reflect", "ambient", "amplitude",
                                "time",   "stamp",   "angle",   "range"};
    const auto mentions = [&](const char* part) { return lower.find(part) != std::string::npos; };
    return std::count(kWholeNames.begin(), kWholeNames.end(), lower) == 0 &&
           std::none_of(kParts.begin(), kParts.end(), mentions) &&
           std::all_of(values.begin(), values.end(),
                       [](double value) { return value == std::floor(value); });
}

CloudAttribute merged(const CloudAttribute& attribute, const Groups& groups) {
    const std::vector<double> values = attribute.values.to_doubles();
    if (is_code(attribute.name, values)) {
        return picked(attribute, groups.commonest(values));
    }
    std::vector<double> means(groups.size());
    for (std::size_t group = 0; group < means.size(); ++group) {
        means[group] = groups.mean(group, [&](std::size_t i) { return values[i]; });
    }
    return detail::make_column(attribute.name, means, attribute.values.element);
}

template <class T>
std::array<T, 3> moved(const Pose& pose, const std::array<T, 3>& v, double shift) {
    const auto along = [&](std::size_t axis) {
        const double* row = &pose.rotation.at(3 * axis);
        return static_cast<T>(row[0] * v[0] + row[1] * v[1] + row[2] * v[2] +
                              shift * pose.translation.at(axis));
    };
    return {along(0), along(1), along(2)};
}

} // namespace

Cloud select_points(const Cloud& cloud, const Indices& indices) {
    detail::check_lengths("select_points", cloud);
    for (const std::int32_t index : indices) {
        if (index < 0 || static_cast<std::size_t>(index) >= cloud.points.size()) {
            throw InvalidArgument("select_points: there is no point " + std::to_string(index));
        }
    }
    Cloud part = without_points(cloud);
    part.points = picked(cloud.points, indices);
    part.normals = picked(cloud.normals, indices);
    part.colors = picked(cloud.colors, indices);
    part.curvature = picked(cloud.curvature, indices);
    for (const CloudAttribute& attribute : cloud.attributes) {
        part.attributes.push_back(picked(attribute, indices));
    }
    return part;
}

Cloud merge_points(const Cloud& cloud, const Indices& labels) {
    detail::check_lengths("merge_points", cloud);
    const auto is_too_high = [&](std::int32_t label) {
        return label >= 0 && static_cast<std::size_t>(label) >= labels.size();
    };
    if (labels.size() != cloud.points.size() ||
        std::any_of(labels.begin(), labels.end(), is_too_high)) {
        throw InvalidArgument(
            "merge_points: there must be one group for each point, below their number");
    }
    const Groups groups(labels);
    Cloud result = without_points(cloud);
    result.points = mean_triples(cloud.points, groups);
    result.colors = mean_triples(cloud.colors, groups);
    result.normals = mean_triples(cloud.normals, groups);
    for (auto& [x, y, z] : result.normals) {
        const float length = std::sqrt(x * x + y * y + z * z);
        x /= length;
        y /= length;
        z /= length;
    }
    for (std::size_t group = 0; group < groups.size() && !cloud.curvature.empty(); ++group) {
        result.curvature.push_back(static_cast<float>(
            groups.mean(group, [&](std::size_t i) { return cloud.curvature[i]; })));
    }
    for (const CloudAttribute& attribute : cloud.attributes) {
        result.attributes.push_back(merged(attribute, groups));
    }
    return result;
}

Cloud move_points(Cloud cloud, const Pose& pose) {
    for (auto& point : cloud.points) {
        point = moved(pose, point, 1);
    }
    for (auto& normal : cloud.normals) {
        normal = moved(pose, normal, 0);
    }
    if (cloud.viewpoint) {
        cloud.viewpoint = moved(pose, *cloud.viewpoint, 1);
    }
    return cloud;
}

} // namespace ocellus::io
