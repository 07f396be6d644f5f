// The median spacing of a cloud:  neighbors CLOUD.ply

#include <ocellus/io/cloud.hpp>
#include <ocellus/octree.hpp>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    const ocellus::io::Cloud cloud = ocellus::io::read_cloud(argv[1]);
    ocellus::Queue queue{ocellus::Context()};
    const ocellus::Octree tree(queue, cloud.points);

    ocellus::NearestOptions options;
    options.k = 2; // each point finds itself first
    auto distances =
        queue.download(ocellus::k_nearest(queue, tree, tree.points(queue), options).distances);
    std::sort(distances.begin(), distances.end()); // the first half are those zeros
    std::cout << "median spacing " << distances.at(distances.size() * 3 / 4) << '\n';
}
