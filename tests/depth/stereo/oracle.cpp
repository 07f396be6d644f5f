#include "oracle.hpp"

#include "scenes/image_checks.hpp"

#include <bitset>
#include <cmath>
#include <vector>

namespace ocellus::test {
namespace {

using scenes::for_each_pixel;
using Grey = HostImage<std::uint8_t>;
using Census = HostImage<std::bitset<30>>;
using Volume = HostImage<std::vector<int>>;

struct Match {
    int cell = 0;
    int sum = 0;
    int sixteenths = 0;
    bool is_trusted = false;
    bool is_clear = false;
};

/// Disparity in 256ths of a pixel above the least.
struct Smoothed {
    int value = -1; ///< Negative for none.
    bool is_clear = false;
};

bool is_inside(Size size, int x, int y) {
    return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

template <class T> const T& nearest(const HostImage<T>& image, int x, int y) {
    return image(std::clamp(x, 0, image.width() - 1), std::clamp(y, 0, image.height() - 1));
}

Census census_of(const Grey& grey) {
    const std::vector<std::string> pattern = {"..x.x.x..", ".x.x.x.x.", "x.x.x.x.x", ".xxx.xxx.",
                                              "x.x.x.x.x", ".x.x.x.x.", "..x.x.x.."};
    Census census(grey.size());
    for_each_pixel(grey.size(), [&](int x, int y) {
        std::size_t bit = 0;
        for_each_pixel({9, 7}, [&](int i, int j) {
            if (pattern[j][i] == 'x') {
                census(x, y).set(bit++, nearest(grey, x + i - 4, y + j - 3) < grey(x, y));
            }
        });
    });
    return census;
}

Volume costs_of(const Census& left, const Census& right, const StereoOptions& options) {
    Volume costs(left.size());
    for_each_pixel(left.size(), [&](int x, int y) {
        for (int d = options.min_disparity; d < options.max_disparity; ++d) {
            costs(x, y).push_back(is_inside(left.size(), x - d, y)
                                      ? static_cast<int>((left(x, y) ^ right(x - d, y)).count())
                                      : 10);
        }
    });
    return costs;
}

/// Hirschmueller's L for the path that steps by (dx, dy).
Volume follow(const Volume& costs, const Grey& grey, const StereoOptions& options, int dx, int dy) {
    const Size size = grey.size();
    Volume totals(size);
    for_each_pixel(size, [&](int i, int j) {
        const int x = dx < 0 ? size.width - 1 - i : i;
        const int y = dy < 0 ? size.height - 1 - j : j;
        totals(x, y) = costs(x, y);
        if (!is_inside(size, x - dx, y - dy)) {
            return;
        }
        const std::vector<int>& last = totals(x - dx, y - dy);
        const int least = *std::min_element(last.begin(), last.end());
        const int edge = std::abs(grey(x, y) - grey(x - dx, y - dy));
        const int jump = std::max(options.small_penalty, options.large_penalty * 10 / (10 + edge));
        for (std::size_t d = 0; d < last.size(); ++d) {
            const int beside =
                std::min(last[d > 0 ? d - 1 : d], last[std::min(d + 1, last.size() - 1)]);
            totals(x, y)[d] +=
                std::min({last[d], beside + options.small_penalty, least + jump}) - least;
        }
    });
    return totals;
}

/// Over the paths both ways along (dx, dy) and at right angles to it.
Volume sum_of_four(const Volume& costs, const Grey& grey, const StereoOptions& options, int dx,
                   int dy) {
    const std::array paths{
        follow(costs, grey, options, dx, dy), follow(costs, grey, options, -dx, -dy),
        follow(costs, grey, options, -dy, dx), follow(costs, grey, options, dy, -dx)};
    Volume sums(grey.size());
    for_each_pixel(grey.size(), [&](int x, int y) {
        for (std::size_t d = 0; d < costs(x, y).size(); ++d) {
            int sum = -2 * costs(x, y)[d];
            for (const Volume& path : paths) {
                sum += path(x, y)[d];
            }
            sums(x, y).push_back(std::min(sum, 255));
        }
    });
    return sums;
}

Volume sums_of(const Volume& costs, const Grey& grey, const StereoOptions& options) {
    Volume sums = sum_of_four(costs, grey, options, 1, 0);
    if (options.paths == 8) {
        const Volume diagonal = sum_of_four(costs, grey, options, 1, 1);
        for_each_pixel(grey.size(), [&](int x, int y) {
            std::transform(sums(x, y).begin(), sums(x, y).end(), diagonal(x, y).begin(),
                           sums(x, y).begin(), [](int a, int b) { return (a + b + 1) / 2; });
        });
    }
    return sums;
}

Match winner_of(const std::vector<int>& sums, const StereoOptions& options) {
    const int cell = static_cast<int>(std::min_element(sums.begin(), sums.end()) - sums.begin());
    const int count = static_cast<int>(sums.size());
    int rival = 255;
    for (int d = 0; d < count; ++d) {
        rival = std::abs(d - cell) > 1 ? std::min(rival, sums[d]) : rival;
    }
    double offset = 0;
    if (cell > 0 && cell < count - 1) {
        offset = 8.0 * (sums[cell - 1] - sums[cell + 1]) /
                 (std::max(sums[cell - 1], sums[cell + 1]) - sums[cell]);
    }
    const double margin = std::round(options.uniqueness * 1024) / 1024;
    return {cell, sums[cell], 16 * cell + static_cast<int>(std::floor(offset + 0.5)),
            sums[cell] < rival * (1 - margin), 2 * sums[cell] < rival};
}

void check_row(const HostImage<Match>& matches, const Grey& grey, int y,
               const StereoOptions& options) {
    const auto column_of = [&](int x) { return x - options.min_disparity - matches(x, y).cell; };
    for (int x = 0; x < matches.width(); ++x) {
        Match& match = matches(x, y);
        std::pair best(match.sum, match.cell);
        for (int other = 0; other < matches.width(); ++other) {
            if (column_of(other) == column_of(x)) {
                best = std::min(best, {matches(other, y).sum, matches(other, y).cell});
            }
        }
        const auto step = [&](int dx) { return std::abs(grey(x, y) - nearest(grey, x + dx, y)); };
        const bool is_blank = std::max({step(-16), step(-8), step(8), step(16)}) < 2;
        match.is_clear = match.is_clear && std::max(step(-2), step(2)) >= 4;
        match.is_trusted = match.is_trusted && !is_blank && column_of(x) >= 2 &&
                           column_of(x) < matches.width() &&
                           std::abs(best.second - match.cell) <= options.left_right_tolerance;
    }
}

int median(std::array<int, 5> values) {
    std::sort(values.begin(), values.end());
    return values[2];
}

Smoothed smooth(const HostImage<Match>& matches, int x, int y) {
    std::array<std::array<int, 5>, 5> rows{};
    for_each_pixel({5, 5}, [&](int i, int j) {
        rows.at(j).at(i) = nearest(matches, x + i - 2, y + j - 2).sixteenths;
    });
    std::array<int, 5> medians{};
    std::transform(rows.begin(), rows.end(), medians.begin(), median);
    const int middle = median(medians);
    int count = 0;
    int sum = 0;
    for_each_pixel({5, 5}, [&](int i, int j) {
        const Match& match = nearest(matches, x + i - 2, y + j - 2);
        if (match.is_trusted && std::abs(match.sixteenths - middle) <= 16) {
            ++count;
            sum += 16 * match.sixteenths;
        }
    });
    return {count >= 8 ? (sum + count / 2) / count : -1,
            matches(x, y).is_trusted && matches(x, y).is_clear};
}

HostImage<float> without_speckles(const HostImage<Smoothed>& smoothed,
                                  const StereoOptions& options) {
    const Size size = smoothed.size();
    HostImage<float> disparity(size, std::nanf(""));
    HostImage<bool> is_seen(size, false);
    for_each_pixel(size, [&](int seed_x, int seed_y) {
        if (is_seen(seed_x, seed_y) || smoothed(seed_x, seed_y).value < 0) {
            return;
        }
        is_seen(seed_x, seed_y) = true;
        std::vector<std::pair<int, int>> patch = {{seed_x, seed_y}};
        int clear = 0;
        for (std::size_t next = 0; next < patch.size(); ++next) {
            const auto [x, y] = patch[next];
            clear += smoothed(x, y).is_clear ? 1 : 0;
            for (const auto& [u, v] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
                if (is_inside(size, u, v) && !is_seen(u, v) && smoothed(u, v).value >= 0 &&
                    std::abs(smoothed(u, v).value - smoothed(x, y).value) <=
                        256 * options.speckle_range) {
                    is_seen(u, v) = true;
                    patch.emplace_back(u, v);
                }
            }
        }
        for (const auto& [x, y] : patch) {
            if (clear >= options.speckle_size) {
                disparity(x, y) = options.min_disparity + smoothed(x, y).value / 256.0F;
            }
        }
    });
    return disparity;
}

} // namespace

HostImage<float> match_plainly(const Grey& left, const Grey& right, const StereoOptions& options) {
    const Size size = left.size();
    const Volume sums =
        sums_of(costs_of(census_of(left), census_of(right), options), left, options);
    HostImage<Match> matches(size);
    for_each_pixel(size, [&](int x, int y) { matches(x, y) = winner_of(sums(x, y), options); });
    for (int y = 0; y < size.height; ++y) {
        check_row(matches, left, y, options);
    }
    HostImage<Smoothed> smoothed(size);
    for_each_pixel(size, [&](int x, int y) { smoothed(x, y) = smooth(matches, x, y); });
    return without_speckles(smoothed, options);
}

} // namespace ocellus::test
