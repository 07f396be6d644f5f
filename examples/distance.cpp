// Great-circle distances on a map of the world with one pixel for each degree.

#include <ocellus/distance.hpp>

#include <iostream>

int main() {
    ocellus::HostImage<std::uint8_t> world({360, 180}, 1);
    world(0, 10) = 0; // the one site, 10.5 degrees from the north pole

    ocellus::Queue queue{ocellus::Context()};
    ocellus::DistanceOptions options;
    options.geometry.metric = ocellus::DistanceMetric::Sphere;
    const auto result = ocellus::distance_transform(queue, queue.upload(world), options);
    const float radians = queue.download(result.distance)(180, 10);
    std::cout << "across the pole: " << radians * 57.29578F << " degrees\n";
}
