// Connectivity alone, on made-up clusters, against a statement of its rules by flood fill.

#include "catch.hpp"
#include "image/superpixels/stages.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/superpixel_checks.hpp"
#include "support/device.hpp"

using namespace ocellus;
using namespace ocellus::test;
namespace stages = detail::clustering;

namespace {

/// Each pixel's cluster, from square cells, and each cluster's lightness.
struct Clustering {
    int cell_size;
    Size cells;
    Labels chosen;
    std::vector<int> lightness;
};

/// A `stray` share of the pixels take any cluster within reach, and a `masked` share none.
Clustering random_clustering(Random& random, int cell_size, Size cells, double stray,
                             double masked) {
    Clustering made{
        cell_size, cells, Labels({cells.width * cell_size, cells.height * cell_size}), {}};
    for_each_pixel(cells, [&](int, int) { made.lightness.push_back(random.integer(0, 20)); });
    for_each_pixel(made.chosen.size(), [&](int x, int y) {
        const int reach = random.chance(stray) ? 1 : 0;
        const int column =
            std::clamp(x / cell_size + random.integer(-reach, reach), 0, cells.width - 1);
        const int row =
            std::clamp(y / cell_size + random.integer(-reach, reach), 0, cells.height - 1);
        made.chosen(x, y) = random.chance(masked) ? kNoSuperpixel : row * cells.width + column;
    });
    return made;
}

/// Each cluster's largest piece of at least half a cell's side in pixels, or -1.
std::vector<int> kept_pieces(const Clustering& made, const Pieces& pieces) {
    std::vector<int> kept(made.cells.area(), -1);
    for (int piece = 0; piece < static_cast<int>(pieces.sizes.size()); ++piece) {
        int& best = kept[made.chosen.data()[pieces.first_pixels[piece]]];
        if (pieces.sizes[piece] >= made.cell_size / 2 &&
            (best < 0 || pieces.sizes[piece] > pieces.sizes[best])) {
            best = piece;
        }
    }
    return kept;
}

/// The piece that one without a kept neighbour joins, or itself.
int earlier_piece(const Clustering& made, const Pieces& pieces, const std::vector<int>& kept,
                  int piece) {
    const int x = pieces.first_pixels[piece] % made.chosen.width();
    const int y = pieces.first_pixels[piece] / made.chosen.width();
    const bool on_top = y % made.cell_size == 0;
    if (on_top && x % made.cell_size == 0 &&
        kept[y / made.cell_size * made.cells.width + x / made.cell_size] < 0) {
        return piece;
    }
    const int left = x > 0 ? pieces.of_pixel(x - 1, y) : -1;
    const int above = y > 0 ? pieces.of_pixel(x, y - 1) : -1;
    const auto [first, second] = on_top ? std::pair{left, above} : std::pair{above, left};
    return first >= 0 ? first : second >= 0 ? second : piece;
}

Labels stated_labels(const Clustering& made) {
    const Pieces pieces = flood_pieces(made.chosen);
    const std::vector<int> kept = kept_pieces(made, pieces);
    const Size size = made.chosen.size();
    // For each piece, the difference in lightness to the best kept one beside it, and its cluster.
    std::vector<std::pair<int, int>> votes(pieces.sizes.size(), {INT32_MAX, -1});
    for_each_pixel(size, [&](int x, int y) {
        for_each_side(size, x, y, [&](int other_x, int other_y) {
            const int own = made.chosen(x, y);
            const int other = made.chosen(other_x, other_y);
            if (own >= 0 && other >= 0 && kept[other] == pieces.of_pixel(other_x, other_y)) {
                auto& vote = votes[pieces.of_pixel(x, y)];
                vote =
                    std::min(vote, {std::abs(made.lightness[own] - made.lightness[other]), other});
            }
        });
    });
    std::vector<int> joins;
    std::vector<int> heads_before{0};
    for (int piece = 0; piece < static_cast<int>(votes.size()); ++piece) {
        const bool is_kept = kept[made.chosen.data()[pieces.first_pixels[piece]]] == piece;
        const int vote = votes[piece].second;
        joins.push_back(is_kept     ? piece
                        : vote >= 0 ? kept[vote]
                                    : earlier_piece(made, pieces, kept, piece));
        heads_before.push_back(heads_before.back() + (joins.back() == piece ? 1 : 0));
    }
    Labels labels(size);
    std::transform(pieces.of_pixel.begin(), pieces.of_pixel.end(), labels.begin(), [&](int piece) {
        while (piece >= 0 && joins[piece] != piece) {
            piece = joins[piece];
        }
        return piece < 0 ? kNoSuperpixel : heads_before[piece];
    });
    return labels;
}

Labels connected(Queue& queue, const Clustering& made, bool has_gaps) {
    SuperpixelOptions options;
    options.size = made.cell_size;
    std::vector<stages::Features> center_features(made.lightness.size());
    std::transform(made.lightness.begin(), made.lightness.end(), center_features.begin(),
                   [](int lightness) {
                       return stages::Features{{static_cast<float>(lightness), 0, 0, 0}, {}};
                   });
    const auto labels = upload_padded(queue, made.chosen);
    stages::connect(queue,
                    {stages::make_grid(labels.size(), options),
                     {},
                     queue.upload(center_features),
                     queue.upload(std::vector<int>(center_features.size(), -1))},
                    has_gaps, labels);
    return queue.download(labels);
}

} // namespace

TEST_CASE("stray pieces join the neighbours that the rules name") {
    Random random(1);
    for (int trial = 0; trial < 60; ++trial) {
        const Size cells{random.integer(1, trial % 10 == 0 ? 150 : 12), random.integer(1, 6)};
        const double masked = trial % 2 == 0 ? 0 : random.uniform(0, 0.5);
        const Clustering made = random_clustering(random, random.integer(4, 24), cells,
                                                  std::min(random.uniform(0, 1.3), 1.0), masked);
        const Labels expected = stated_labels(made);
        CAPTURE(trial);
        CHECK(same_bits(connected(queue(Tuning::Gpu), made, masked > 0), expected));
        CHECK(same_bits(connected(queue(Tuning::Cpu), made, masked > 0), expected));
    }
}

TEST_CASE("pictures on both sides of the height that needs a scan are numbered alike") {
    Random random(2);
    const int rows = stages::kMaxUnscannedRows / 4 + GENERATE(0, 1);
    const Clustering made = random_clustering(random, 4, {2, rows}, 0.3, 0);
    const Tuning tuning = GENERATE(Tuning::Gpu, Tuning::Cpu);
    CHECK(same_bits(connected(queue(tuning), made, false), stated_labels(made)));
}
