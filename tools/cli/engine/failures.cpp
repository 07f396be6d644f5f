#include "cli/engine/failures.hpp"

#include "cli/engine/console.hpp"
#include <ocellus/error.hpp>

namespace ocellus::cli {

void Failures::report(const std::string& label, const std::exception& error) {
    const std::string cause = cause_of(error);
    if (cause.rfind(label, 0) == 0) {
        console().message(cause);
        return;
    }
    if (dynamic_cast<const FileError*>(&error) != nullptr) {
        const std::lock_guard lock(mutex_);
        std::vector<std::string>& labels = shared_[cause];
        labels.push_back(label);
        if (labels.size() > 1) {
            return;
        }
    }
    console().message(label + ": " + cause);
}

void Failures::name_the_untold() const {
    for (const auto& [cause, labels] : shared_) {
        std::string others;
        for (std::size_t i = 1; i < labels.size(); ++i) {
            others += (i == 1 ? "" : ", ") + labels[i];
        }
        if (!others.empty()) {
            console().message("these failed for the same cause as " + labels[0] + ": " + others);
        }
    }
}

} // namespace ocellus::cli
