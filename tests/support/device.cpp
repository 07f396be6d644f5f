#include "support/device.hpp"

#include "runtime/poison.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>

namespace ocellus::test {
namespace {

std::map<Tuning, std::shared_ptr<Queue>>& open_queues() {
    static std::map<Tuning, std::shared_ptr<Queue>> queues;
    return queues;
}

std::filesystem::path data_folder() {
    const char* folder = std::getenv("OCELLUS_DATA");
    return folder != nullptr ? folder : "";
}

/// The file in which the checks of .ci/ learn what was compiled and launched; null if none asks.
const char* record_file() {
    return std::getenv("OCELLUS_TEST_RECORD");
}

void record(const std::string& line) {
    if (record_file() != nullptr) {
        std::ofstream(record_file(), std::ios::app) << line + '\n';
    }
}

} // namespace

Queue& queue() {
    return queue(Tuning::Automatic);
}

Queue& queue(Tuning tuning) {
    auto& queues = open_queues();
    if (queues.count(tuning) == 0) {
        ContextOptions options;
        options.tuning = tuning;
        // Only a program built from source is sure to have its launches checked for their types.
        // A step that repeats the tests on a slow compiler may ask for the cache.
        options.cache_programs = std::getenv("OCELLUS_TEST_CACHE") != nullptr;
        options.on_compile = [](const std::string& program) { record("program " + program); };
        const Context context(options);
        auto& shaped = queues[context.tuning()];
        if (!shaped) {
            shaped = std::make_shared<Queue>(context, QueueOptions{record_file() != nullptr});
            detail::poison_new_memory(*shaped);
        }
        queues[tuning] = shaped;
    }
    return *queues[tuning];
}

void close_queues() {
    if (!open_queues().empty()) {
        const Context& context = open_queues().begin()->second->context();
        std::cout << "device: " << context.device().name << " (" << context.device().platform
                  << "), " << (context.tuning() == Tuning::Gpu ? "GPU" : "CPU") << " shape\n";
    }
    for (const auto& [tuning, queue] : open_queues()) {
        for (const StageTime& stage : queue->take_profile()) {
            record("kernel " + stage.name);
        }
    }
    open_queues().clear();
}

bool has_data() {
    return std::filesystem::is_directory(data_folder());
}

std::filesystem::path data_path(const std::string& relative) {
    if (!has_data()) {
        throw FileError("OCELLUS_DATA does not name the folder of data sets");
    }
    return data_folder() / relative;
}

} // namespace ocellus::test
