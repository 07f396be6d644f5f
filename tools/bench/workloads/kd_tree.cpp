#include "bench/workloads/kd_tree.hpp"

#include <stdexcept>

#ifdef OCELLUS_HAS_NANOFLANN

#include <nanoflann.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfloat>
#include <numeric>
#include <thread>

namespace ocellus::bench {
namespace {

struct Dataset {
    const scenes::Points& points;

    std::size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(std::size_t index, std::size_t axis) const {
        return (&points[index].x)[axis];
    }
    template <class Box> bool kdtree_get_bbox(Box& /*box*/) const { return false; }
};

using Index = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Dataset>,
                                                  Dataset, 3, std::uint32_t>;

#if NANOFLANN_VERSION >= 0x150
using Match = nanoflann::ResultItem<std::uint32_t, float>;
using Parameters = nanoflann::SearchParameters;
#else
using Match = std::pair<std::uint32_t, float>;
using Parameters = nanoflann::SearchParams;
#endif

// Calls `work(begin, end)` on all cores, for runs of the numbers below `count`.
template <class Work> void on_all_cores(std::size_t count, const Work& work) {
    constexpr std::size_t kRun = 1024;
    std::atomic<std::size_t> next{0};
    std::vector<std::thread> threads(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            for (std::size_t begin = 0; (begin = next.fetch_add(kRun)) < count;) {
                work(begin, std::min(begin + kRun, count));
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

// The queries' numbers: as given, or by a counting sort of their cells along a Morton curve.
std::vector<std::uint32_t> numbers_in(KdTree::Order order, const scenes::Points& queries) {
    std::vector<std::uint32_t> numbers(queries.size());
    if (order == KdTree::Order::Given || queries.empty()) {
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }
    constexpr int kSide = 64;
    std::array<std::uint32_t, kSide> spread{};
    for (std::uint32_t i = 1; i < kSide; ++i) {
        spread[i] = spread[i / 2] << 3U | (i & 1U);
    }
    std::vector<std::uint32_t> cells(queries.size());
    for (const auto axis : {&Float3::x, &Float3::y, &Float3::z}) {
        const auto [least, most] = std::minmax_element(
            queries.begin(), queries.end(),
            [&](const Float3& a, const Float3& b) { return a.*axis < b.*axis; });
        const float low = (*least).*axis;
        const float scale = (kSide - 0.5F) / std::max((*most).*axis - low, FLT_EPSILON);
        for (std::size_t q = 0; q < queries.size(); ++q) {
            cells[q] = cells[q] << 1U | spread[static_cast<int>((queries[q].*axis - low) * scale)];
        }
    }
    std::vector<std::uint32_t> starts(kSide * kSide * kSide + 1);
    for (const std::uint32_t cell : cells) {
        ++starts[cell + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t q = 0; q < cells.size(); ++q) {
        numbers[starts[cells[q]]++] = q;
    }
    return numbers;
}

} // namespace

struct KdTree::Body {
    explicit Body(const scenes::Points& points) : dataset{points}, index(3, dataset) {
#if NANOFLANN_VERSION < 0x142
        index.buildIndex(); // later versions build in the constructor
#endif
    }

    Dataset dataset;
    Index index;
};

bool KdTree::available() {
    return true;
}

KdTree::KdTree(const scenes::Points& points) : body_(std::make_shared<Body>(points)) {}

void KdTree::nearest(const scenes::Points& queries, std::size_t k, scenes::NeighborTable& result,
                     Order order) const {
    const auto numbers = numbers_in(order, queries);
    result.indices.resize(queries.size() * k);
    result.distances.resize(queries.size() * k);
    on_all_cores(queries.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t turn = begin; turn < end; ++turn) {
            const std::size_t q = numbers[turn];
            void* indices = &result.indices[q * k];
            body_->index.knnSearch(&queries[q].x, k, static_cast<std::uint32_t*>(indices),
                                   &result.distances[q * k]);
        }
    });
}

std::size_t KdTree::within(const scenes::Points& queries, float radius, Order order) const {
    const auto numbers = numbers_in(order, queries);
    std::atomic<std::size_t> total{0};
    on_all_cores(queries.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<Match> matches;
        std::size_t found = 0;
        for (std::size_t turn = begin; turn < end; ++turn) {
            const std::size_t q = numbers[turn];
            found +=
                body_->index.radiusSearch(&queries[q].x, radius * radius, matches, Parameters());
        }
        total += found;
    });
    return total;
}

} // namespace ocellus::bench

#else

namespace ocellus::bench {

bool KdTree::available() {
    return false;
}

KdTree::KdTree(const scenes::Points& /*points*/) {
    throw std::logic_error("this benchmark was built without nanoflann");
}

void KdTree::nearest(const scenes::Points& /*queries*/, std::size_t /*k*/,
                     scenes::NeighborTable& /*result*/, Order /*order*/) const {}

std::size_t KdTree::within(const scenes::Points& /*queries*/, float /*radius*/,
                           Order /*order*/) const {
    return 0;
}

} // namespace ocellus::bench

#endif
