#include "catch.hpp"
#include "image/chains/chains.hpp"
#include "image/polylines/outlines.hpp"

#include <numeric>

namespace ocellus::test {
namespace {

struct Chain {
    std::vector<int> points;
    bool closed = false;

    bool operator==(const Chain& other) const {
        return points == other.points && closed == other.closed;
    }
};

/// Chains of the given lengths over shuffled points, about half of them closed.
std::vector<Chain> random_chains(Random& random, const std::vector<int>& lengths) {
    std::vector<int> points(std::accumulate(lengths.begin(), lengths.end(), 0));
    for (int i = 0; i < static_cast<int>(points.size()); ++i) {
        points[i] = i;
        std::swap(points[i], points[random.integer(0, i)]);
    }
    std::vector<Chain> chains;
    auto next = points.begin();
    for (const int length : lengths) {
        chains.push_back({{next, next + length}, length >= 3 && random.chance(0.5)});
        next += length;
    }
    return chains;
}

/// The chains as a front end hands them over. A point's x is its index.
struct Tangle {
    Tangle(Random& random, const std::vector<Chain>& chains, std::size_t count)
        : points(count), links(count), strong(count), junctions(count) {
        for (const Chain& chain : chains) {
            const std::size_t length = chain.points.size();
            for (std::size_t i = 0; i < length; ++i) {
                const int point = chain.points[i];
                const int before =
                    i > 0 || chain.closed ? chain.points[(i + length - 1) % length] : -1;
                const int after =
                    i + 1 < length || chain.closed ? chain.points[(i + 1) % length] : -1;
                points[point].x = static_cast<float>(point);
                links[point] = random.chance(0.5) ? detail::Links{before, after}
                                                  : detail::Links{after, before};
                junctions[point] = random.chance(0.5) ? 1 : 0;
            }
            for (int left = random.integer(length > 100 ? 1 : 0, 4); left > 0; --left) {
                strong[chain.points[random.bits() % length]] = 1;
            }
        }
    }

    bool keeps(const Chain& chain, int min_length) const {
        const bool joins = !chain.closed && junctions[chain.points.front()] != 0 &&
                           junctions[chain.points.back()] != 0;
        return (joins || static_cast<int>(chain.points.size()) >= min_length) &&
               std::any_of(chain.points.begin(), chain.points.end(),
                           [&](int point) { return strong[point] != 0; });
    }

    /// The lowest strong point of a chain that is kept.
    int leader(const Chain& chain) const {
        return *std::min_element(chain.points.begin(), chain.points.end(), [&](int a, int b) {
            return std::pair(strong[a] == 0, a) < std::pair(strong[b] == 0, b);
        });
    }

    /// Turns a chain to the start and direction that order_chains documents.
    Chain oriented(Chain chain) const {
        std::vector<int>& order = chain.points;
        if (chain.closed) {
            std::rotate(order.begin(), std::find(order.begin(), order.end(), leader(chain)),
                        order.end());
            if (order[1] != links[order[0]].one) {
                std::reverse(order.begin() + 1, order.end());
            }
        } else if (order.back() < order.front()) {
            std::reverse(order.begin(), order.end());
        }
        return chain;
    }

    std::vector<EdgePoint> points;
    std::vector<detail::Links> links;
    std::vector<std::uint8_t> strong;
    std::vector<std::uint8_t> junctions;
};

std::vector<Chain> untangle(const Tangle& tangle, int min_length) {
    Queue& on = queue();
    const Edges found = detail::order_chains(on,
                                             {{1, 1},
                                              on.upload(tangle.points),
                                              on.upload(tangle.links),
                                              on.upload(tangle.strong),
                                              on.upload(tangle.junctions)},
                                             min_length, {});
    const std::vector<EdgePoint> points = on.download(found.points);
    std::vector<Chain> chains;
    for (const Path path : on.download(found.chains)) {
        chains.push_back({{}, path.closed != 0});
        for (int i = 0; i < path.count; ++i) {
            chains.back().points.push_back(static_cast<int>(points.at(path.first + i).x));
        }
    }
    return chains;
}

void check_ordering(Random& random, const std::vector<int>& lengths, int min_length) {
    const std::vector<Chain> chains = random_chains(random, lengths);
    const Tangle tangle(random, chains, std::accumulate(lengths.begin(), lengths.end(), 0));
    std::vector<Chain> expected;
    for (const Chain& chain : chains) {
        if (tangle.keeps(chain, min_length)) {
            expected.push_back(tangle.oriented(chain));
        }
    }
    std::sort(expected.begin(), expected.end(),
              [&](const Chain& a, const Chain& b) { return tangle.leader(a) < tangle.leader(b); });
    CHECK((untangle(tangle, min_length) == expected));
}

TEST_CASE("short chains and loops come out in order", "[small]") {
    Random random(1);
    check_ordering(random, {1, 1, 2, 2, 3, 3, 3, 4, 7, 8, 9, 33}, 3);
}

TEST_CASE("random chains and loops come out in order") {
    Random random(2);
    for (int round = 0; round < 20; ++round) {
        std::vector<int> lengths(random.integer(1, 40));
        std::generate(lengths.begin(), lengths.end(),
                      [&] { return random.integer(1, 1 << random.integer(1, 9)); });
        check_ordering(random, lengths, random.integer(0, 12));
    }
}

TEST_CASE("one chain may hold every point") {
    Random random(3);
    for (const int length : {1, 3, 7, 8, 9, 32, 33, 127, 128, 129, 2048, 2049, 40000}) {
        for (int round = 0; round < 4; ++round) {
            check_ordering(random, {length}, 1);
        }
    }
}

} // namespace
} // namespace ocellus::test
