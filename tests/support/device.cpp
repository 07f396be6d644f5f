#include "support/device.hpp"

#include "runtime/poison.hpp"

#include <cstdlib>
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
        options.cache_programs = false;
        const Context context(options);
        auto& shaped = queues[context.tuning()];
        if (!shaped) {
            shaped = std::make_shared<Queue>(context);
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
