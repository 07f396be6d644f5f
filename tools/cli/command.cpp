#include "cli/command.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "cli/engine/engine.hpp"
#include "cli/engine/folder.hpp"
#include "cli/picture_range.hpp"
#include "cli/pictures.hpp"
#include "cli/preview.hpp"

namespace ocellus::cli {

namespace fs = std::filesystem;

Job::Job(Engine& engine, const Input& input, std::optional<std::size_t> turn,
         std::optional<Frame> frame)
    : engine_(&engine), input_(&input), turn_(turn), frame_(std::move(frame)) {}

Job::~Job() {
    if (turn_) {
        engine_->device().pass(*turn_);
    }
}

const fs::path& Job::file() const {
    return input_->file;
}

std::size_t Job::index() const {
    return input_->index;
}

std::optional<std::size_t> Job::frame_number() const {
    return frame_ ? std::optional(frame_->number) : std::nullopt;
}

std::string Job::name() const {
    return input_->name_of(frame_number()).filename().u8string();
}

std::string Job::label() const {
    return file().u8string() + (frame_ ? ", frame " + std::to_string(frame_->number) : "");
}

cv::Mat Job::picture() const {
    return frame_ ? fit_to_range(frame_->pixels) : read_picture(file());
}

fs::path Job::output(const std::string& what) const {
    return engine_->outputs().claim(OutputFolder::named(input_->name_of(frame_number()), what));
}

void Job::preview(const std::function<cv::Mat()>& draw) const {
    if (wants_preview()) {
        write_preview(output(kPreviewName), draw());
    }
}

bool Job::wants_preview() const {
    return !engine_->common().no_preview;
}

void Job::lend_queue(const std::function<void(Queue&)>& work) {
    engine_->device().lend(turn_, work);
    if (turn_) {
        engine_->device().pass(*turn_);
    }
    turn_.reset();
}

std::vector<fs::path> Run::files() const {
    std::vector<fs::path> files(engine_->inputs().size());
    std::transform(engine_->inputs().begin(), engine_->inputs().end(), files.begin(),
                   std::mem_fn(&Input::file));
    return files;
}

Job Run::job(std::size_t index) const {
    return {*engine_, engine_->inputs().at(index), std::nullopt, std::nullopt};
}

fs::path Run::output(const std::string& name) const {
    return engine_->outputs().claim(name);
}

fs::path Run::output(std::size_t index, const std::string& what) const {
    return engine_->outputs().claim(OutputFolder::named(engine_->inputs().at(index).name, what));
}

bool Run::wants_preview() const {
    return !engine_->common().no_preview;
}

void Run::in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const {
    std::atomic<std::size_t> next{0};
    std::once_flag failed;
    std::exception_ptr failure;
    engine_->on_all_threads([&] {
        try {
            for (std::size_t item = next++; item < count; item = next++) {
                work(item);
            }
        } catch (...) {
            next = count;
            std::call_once(failed, [&] { failure = std::current_exception(); });
        }
    });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void Run::lend_queue(const std::function<void(Queue&)>& work) {
    engine_->device().lend(std::nullopt, work);
}

ExitStatus FileCommand::execute(const Options& options, const CommonOptions& common) {
    parsed_ = &options;
    return Engine(*this, options, common).run();
}

bool FileCommand::is_given(std::string_view flag) const {
    return (*parsed_)[flag].is_given;
}

} // namespace ocellus::cli
