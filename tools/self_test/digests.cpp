// ocellus-digests [--rehearse] [FAMILY...]: prints the self-test's digests on the device in use.
// With --rehearse it also does what `ocellus devices --prepare` does, and names each program.

#include "self_test/self_test.hpp"

#include <algorithm>
#include <iostream>
#include <set>

namespace {

using namespace ocellus;

void print_digests(std::set<std::string> names) {
    const bool rehearses = names.erase("--rehearse") != 0;
    const bool takes_all = names.empty();
    ContextOptions options;
    options.cache_programs = !rehearses;
    if (rehearses) {
        options.on_compile = [](const std::string& name) { std::cout << "program " + name + '\n'; };
    }
    Queue queue{Context(options)};
    std::cerr << "device: " << queue.context().device().name << '\n';
    for (const self_test::Family& family : self_test::kFamilies) {
        if (takes_all || names.erase(family.name) != 0) {
            const std::uint32_t digest = family.run(queue, {});
            std::cout << family.name << ' ' << std::hex << digest << '\n' << std::flush;
            if (rehearses) {
                family.rehearse(queue);
            }
        }
    }
    if (!names.empty()) {
        throw InvalidArgument("no family is named " + *names.begin());
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        print_digests({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
