// Prints the outline of a square.

#include <ocellus/polylines.hpp>

#include <cmath>
#include <iostream>

int main() {
    ocellus::Queue queue{ocellus::Context()};
    const auto picture = queue.image<std::uint8_t>({100, 100});
    queue.fill(picture, 255);
    queue.fill(picture.region({20, 30, 50, 50}), 0);

    const auto lines = ocellus::polylines(queue, picture);
    for (const ocellus::Float2 vertex : queue.download(lines.vertices)) {
        std::cout << '(' << std::round(2 * vertex.x) / 2 << ", " << std::round(2 * vertex.y) / 2
                  << ") ";
    }
    std::cout << '\n';
}
