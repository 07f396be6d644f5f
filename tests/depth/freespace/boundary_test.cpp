#include "catch.hpp"
#include "depth/freespace/boundary.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

using namespace ocellus;
using namespace ocellus::detail::freespace;

namespace {

using Path = std::vector<std::int32_t>;
using Costs = std::vector<std::vector<int>>; // by column, then state

int move_cost(int from, int to) {
    return std::min<int>(std::abs(from - to) * kStepCost, kJumpCost);
}

int cost_of(const Costs& costs, const Path& path) {
    int total = 0;
    for (std::size_t column = 0; column < costs.size(); ++column) {
        total += costs[column].at(path[column]);
        total += column > 0 ? move_cost(path[column - 1], path[column]) : 0;
    }
    return total;
}

/// Counts through every path as an odometer does.
int least_cost_of_all_paths(const Costs& costs) {
    const auto states = static_cast<int>(costs[0].size());
    Path path(costs.size(), 0);
    int least = INT_MAX;
    for (std::size_t turned = 0; turned < path.size();) {
        least = std::min(least, cost_of(costs, path));
        for (turned = 0; turned < path.size() && ++path[turned] == states; ++turned) {
            path[turned] = 0;
        }
    }
    return least;
}

/// The textbook recurrence over all pairs of states.
int least_cost_by_recurrence(const Costs& costs) {
    std::vector<int> totals = costs[0];
    const auto states = static_cast<int>(totals.size());
    for (std::size_t column = 1; column < costs.size(); ++column) {
        std::vector<int> next(states, INT_MAX);
        for (int to = 0; to < states; ++to) {
            for (int from = 0; from < states; ++from) {
                next[to] =
                    std::min(next[to], totals[from] + move_cost(from, to) + costs[column][to]);
            }
        }
        totals = next;
    }
    return *std::min_element(totals.begin(), totals.end());
}

Costs random_costs(test::Random& random, int columns, int states, int greatest) {
    Costs costs(columns, std::vector<int>(states));
    for (std::vector<int>& column : costs) {
        std::generate(column.begin(), column.end(), [&] { return random.integer(0, greatest); });
    }
    return costs;
}

Path solve(Queue& queue, const Costs& costs) {
    const auto states = static_cast<int>(costs[0].size());
    std::vector<std::uint16_t> table;
    for (const std::vector<int>& column : costs) {
        table.insert(table.end(), column.begin(), column.end());
        table.resize(table.size() + state_stride(states) - states);
    }
    const auto path = queue.buffer<std::int32_t>(costs.size());
    cheapest_path(queue, queue.upload(table), states, path);
    return queue.download(path);
}

/// Two distant states cost nothing all along, so only the two ends tell which is the better.
Costs long_tie(int columns, int states, bool decided_at_start) {
    Costs costs(columns, std::vector<int>(states, kJumpCost));
    for (std::vector<int>& column : costs) {
        column.front() = column.back() = 0;
    }
    (decided_at_start ? costs.front() : costs.back()).back() = 1;
    return costs;
}

} // namespace

TEST_CASE("Viterbi finds the cheapest of all paths") {
    test::Random random(1);
    for (const auto& [columns, states] : {Size{1, 40}, {2, 300}, {4, 24}, {7, 5}, {18, 2}}) {
        for (const int greatest : {3, 200, int{kMaxCost}}) {
            CAPTURE(columns, states, greatest);
            const Costs costs = random_costs(random, columns, states, greatest);
            CHECK(cost_of(costs, solve(test::queue(), costs)) == least_cost_of_all_paths(costs));
        }
    }
}

TEST_CASE("Viterbi is exact on large tables, and breaks ties alike in both shapes") {
    test::Random random(2);
    for (int trial = 0; trial < 24; ++trial) {
        const int columns = trial == 0 ? 3 : random.integer(1, 200);
        const int states = trial == 0 ? kMaxCells + 1 : random.integer(1, trial < 4 ? 300 : 70);
        // Small costs are remembered for long, which is what makes a GPU redo chunks.
        const int greatest = std::array<int, 4>{1, 20, 300, kMaxCost}[trial % 4];
        CAPTURE(columns, states, greatest);
        const Costs costs = random_costs(random, columns, states, greatest);
        const Path path = solve(test::queue(Tuning::Gpu), costs);
        CHECK(cost_of(costs, path) == least_cost_by_recurrence(costs));
        CHECK(path == solve(test::queue(Tuning::Cpu), costs));
    }
}

TEST_CASE("a GPU joins a wide table in several launches, and its ends still decide the path") {
    constexpr int kColumns = 4200;
    Queue counting = test::counting_queue(Tuning::Gpu);
    CHECK(solve(counting, long_tie(kColumns, 18, GENERATE(true, false))) == Path(kColumns, 0));
    CHECK(test::launches(counting, "freespace/join_chunks") == 5);

    test::Random random(3);
    const Costs costs = random_costs(random, kColumns, 20, 20);
    CHECK(solve(counting, costs) == solve(test::queue(Tuning::Cpu), costs));
}

TEST_CASE("one column at either end decides the whole path", "[small]") {
    const bool decided_at_start = GENERATE(true, false);
    CHECK(solve(test::queue(), long_tie(51, 18, decided_at_start)) == Path(51, 0));
}
