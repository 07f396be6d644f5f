#include "scenes/volumes.hpp"

#include "scenes/random.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <map>
#include <thread>

namespace ocellus::scenes {
namespace {

/// Lowers each of `length` costs, `stride` apart, to the least of the others plus the way to them.
class Envelope {
public:
    Envelope(int length, std::size_t stride, double spacing)
        : length_(length), stride_(stride), weight_(spacing * spacing) {}

    void apply(double* line) {
        parabolas_.clear();
        for (int i = 0; i < length_; ++i) {
            if (std::isfinite(line[i * stride_])) {
                push({static_cast<double>(i), line[i * stride_], -HUGE_VAL});
            }
        }
        auto lowest = parabolas_.begin();
        for (int i = 0; i < length_ && !parabolas_.empty(); ++i) {
            while (lowest + 1 != parabolas_.end() && (lowest + 1)->start < i) {
                ++lowest;
            }
            line[i * stride_] = lowest->cost + weight_ * (i - lowest->at) * (i - lowest->at);
        }
    }

private:
    struct Parabola {
        double at;
        double cost;
        double start; ///< From where it is the lowest.
    };

    void push(Parabola next) {
        for (; !parabolas_.empty(); parabolas_.pop_back()) {
            const Parabola& last = parabolas_.back();
            next.start =
                ((next.cost - last.cost) / weight_ / (next.at - last.at) + next.at + last.at) / 2;
            if (next.start > last.start) {
                break;
            }
        }
        parabolas_.push_back(next);
    }

    int length_;
    std::size_t stride_;
    double weight_;
    std::vector<Parabola> parabolas_;
};

/// Sets the region around voxel `first` that has its label to -1.
void erase_region(std::vector<std::int32_t>& labels, Size3 size, std::size_t first) {
    const std::int32_t label = std::exchange(labels[first], -1);
    const std::array<std::size_t, 4> strides{1, static_cast<std::size_t>(size.width),
                                             size.slice().area(), size.voxels()};
    std::vector<std::size_t> open{first};
    const auto visit = [&](bool is_inside, std::size_t voxel) {
        if (is_inside && labels[voxel] == label) {
            labels[voxel] = -1;
            open.push_back(voxel);
        }
    };
    while (!open.empty()) {
        const std::size_t voxel = open.back();
        open.pop_back();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::size_t within = voxel % strides[axis + 1];
            visit(within >= strides[axis], voxel - strides[axis]);
            visit(within + strides[axis] < strides[axis + 1], voxel + strides[axis]);
        }
    }
}

} // namespace

std::vector<std::uint8_t> random_voxels(Size3 size, double density, std::uint64_t seed) {
    Random random(seed);
    std::vector<std::uint8_t> mask(size.voxels());
    std::generate(mask.begin(), mask.end(), [&] { return random.chance(density) ? 0 : 255; });
    return mask;
}

std::vector<std::int32_t> balls(Size3 size, int count, std::uint64_t seed, Spacing spacing) {
    Random random(seed);
    const double longest =
        std::max({size.width * spacing.x, size.height * spacing.y, size.depth * spacing.z});
    std::vector<std::int32_t> labels(size.voxels());
    for (int label = 1; label <= count; ++label) {
        const double radius = random.uniform(longest / 32, longest / 8);
        const double middle_x = random.uniform(0, size.width - 1);
        const double middle_y = random.uniform(0, size.height - 1);
        const double middle_z = random.uniform(0, size.depth - 1);
        for (int row = 0; row < size.height * size.depth; ++row) {
            const int slice = row / size.height;
            const double y = (row % size.height - middle_y) * spacing.y;
            const double z = (slice - middle_z) * spacing.z;
            const double left = radius * radius - y * y - z * z;
            const double reach = left > 0 ? std::sqrt(left) / spacing.x : -1;
            const int last =
                std::min(static_cast<int>(std::floor(middle_x + reach)), size.width - 1);
            for (int x = std::max(static_cast<int>(std::ceil(middle_x - reach)), 0); x <= last;
                 ++x) {
                labels[Size{size.width, row}.area() + x] = label;
            }
        }
    }
    return labels;
}

std::vector<double> squared_distances(const std::vector<std::uint8_t>& mask, Size3 size,
                                      Spacing spacing) {
    std::vector<double> costs(mask.size());
    std::transform(mask.begin(), mask.end(), costs.begin(),
                   [](std::uint8_t voxel) { return voxel == 0 ? 0 : HUGE_VAL; });
    std::size_t stride = 1;
    for (const auto& [length, step] :
         {std::pair(size.width, spacing.x), {size.height, spacing.y}, {size.depth, spacing.z}}) {
        const std::size_t lines = costs.size() / length;
        const std::size_t threads = std::max(std::thread::hardware_concurrency(), 1U);
        const auto apply_share = [&, length = length, step = step](std::size_t share) {
            Envelope envelope(length, stride, step);
            for (std::size_t i = share * lines / threads; i < (share + 1) * lines / threads; ++i) {
                envelope.apply(&costs[i / stride * stride * length + i % stride]);
            }
        };
        std::vector<std::future<void>> shares(threads);
        for (std::size_t share = 0; share < threads; ++share) {
            shares[share] = std::async(std::launch::async, apply_share, share);
        }
        std::for_each(shares.begin(), shares.end(), std::mem_fn(&std::future<void>::get));
        stride *= length;
    }
    return costs;
}

std::vector<std::uint8_t> scan_of(const std::vector<std::int32_t>& tissues, double noise,
                                  std::uint64_t seed) {
    Random random(seed);
    std::vector<std::uint8_t> scan(tissues.size());
    std::transform(tissues.begin(), tissues.end(), scan.begin(), [&](std::int32_t tissue) {
        return static_cast<std::uint8_t>(
            std::clamp(30 + 60 * (tissue % 4) + random.normal(noise), 0.0, 255.0));
    });
    return scan;
}

bool are_connected(const std::vector<std::int32_t>& labels, Size3 size, int count) {
    std::vector<std::int32_t> left = labels;
    std::vector<int> regions(count);
    for (std::size_t voxel = 0; voxel < left.size(); ++voxel) {
        if (left[voxel] >= count) {
            return false;
        }
        if (left[voxel] >= 0) {
            ++regions[left[voxel]];
            erase_region(left, size, voxel);
        }
    }
    return std::count(regions.begin(), regions.end(), 1) == count;
}

double share_astray(const std::vector<std::int32_t>& labels,
                    const std::vector<std::int32_t>& tissues) {
    std::vector<std::map<std::int32_t, double>> shares(
        *std::max_element(labels.begin(), labels.end()) + 1);
    for (std::size_t voxel = 0; voxel < labels.size(); ++voxel) {
        if (labels[voxel] >= 0) {
            ++shares[labels[voxel]][tissues[voxel]];
        }
    }
    double all = 0;
    double commonest = 0;
    for (const auto& share : shares) {
        double most = 0;
        for (const auto& [tissue, voxels] : share) {
            all += voxels;
            most = std::max(most, voxels);
        }
        commonest += most;
    }
    return 1 - commonest / all;
}

} // namespace ocellus::scenes
