// Runs the target that OCELLUS_FUZZ_TARGET names.
#include "fuzz.hpp"

#include <ocellus/error.hpp>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <new>

namespace ocellus::fuzz {
namespace {

Target chosen_target() {
    const char* name = std::getenv("OCELLUS_FUZZ_TARGET");
    for (const auto& targets : {library_targets(), command_targets()}) {
        for (const Target& target : targets) {
            if (name != nullptr && target.name == name) {
                return target;
            }
        }
    }
    std::cerr << "OCELLUS_FUZZ_TARGET must name a target\n";
    std::abort();
}

} // namespace

void expect(bool holds, const char* promise) {
    if (!holds) {
        std::cerr << "broken promise: " << promise << '\n';
        std::abort();
    }
}

void write(const Path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

} // namespace ocellus::fuzz

// Where memory is refused, AddressSanitizer's own operators end the process. These throw.
void* operator new(std::size_t bytes) {
    void* block = std::malloc(bytes);
    return block != nullptr ? block : throw std::bad_alloc();
}
void* operator new[](std::size_t bytes) {
    return operator new(bytes);
}

// Writes the input as a file in the current folder.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ocellus::fuzz;
    static const Target target = chosen_target();
    write(target.file, {reinterpret_cast<const char*>(data), size});
    try {
        target.read(target.file);
    } catch (const ocellus::FileError& error) {
        expect(std::string_view(error.what()).find(": ") != std::string_view::npos,
               "an error names a file and a cause");
    }
    return 0;
}
