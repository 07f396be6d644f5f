#include "cli/engine/engine.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <system_error>
#include <thread>

#include <opencv2/core/utility.hpp>

#include "cli/companion.hpp"
#include "cli/engine/interruption.hpp"

namespace ocellus::cli {
namespace {

constexpr double kMillisecondsPerSecond = 1000;

// Two more than the cores, so that all stay busy while one thread has the device and one is next.
int default_threads() {
    constexpr int kMostThreads = 32; // more cannot be fed from one disk, and each holds a picture
    return std::min(cv::getNumberOfCPUs() + 2, kMostThreads);
}

std::vector<Input> checked_inputs(const Options& options, const CommonOptions& common) {
    if (options.joins_inputs() && (common.sharded || common.skip_existing)) {
        throw UsageError(std::string(common.sharded ? "--shard" : "--skip-existing") +
                         " cannot be used here, because all inputs are joined into one result");
    }
    for (Companion* companion : options.companions) {
        companion->open(common.recursive);
    }
    return gather_inputs(options, common);
}

} // namespace

Engine::Engine(FileCommand& command, const Options& options, const CommonOptions& common)
    : command_(&command), options_(&options), common_(&common),
      inputs_(checked_inputs(options, common)), outputs_(options, common, inputs_),
      device_(common, options.joins_inputs()), next_input_(common.shard_index) {
    for (std::size_t i = next_input_; i < inputs_.size(); i += common.shard_count) {
        ++expected_;
    }
}

ExitStatus Engine::run() {
    const Clock::time_point start = Clock::now();
    cv::setNumThreads(0); // the files are worked on in parallel instead
    watch_for_interruption();
    prepare();
    device_.context();
    outputs_.create();

    if (!common_->quiet) {
        console().start_progress();
    }
    show_progress();
    on_all_threads([this] { work(); });
    console().end_progress();
    if (done_ + skipped_ > 0) {
        failures_.name_the_untold();
    }
    if (interrupted()) {
        console().message(options_->joins_inputs()
                              ? "interrupted"
                              : "interrupted; --skip-existing goes on from here");
    } else if (done_ > 0) {
        finish();
    }
    end_if_interrupted();

    if (common_->profile) {
        print_profile(seconds_since(start));
    }
    if (!common_->quiet) {
        print_summary(seconds_since(start));
    }
    return failed_ == 0 ? ExitStatus::Done : ExitStatus::InputsFailed;
}

void Engine::prepare() {
    try {
        Run whole(*this);
        command_->prepare(whole);
        for (const Output& output : options_->joint_outputs) {
            if (output.is_on()) {
                static_cast<void>(outputs_.claim(output.name));
            }
        }
    } catch (const InvalidArgument& error) {
        throw UsageError(error.what());
    } catch (const FileError& error) {
        throw UsageError(error.what());
    }
}

void Engine::on_all_threads(const std::function<void()>& work) const {
    const int count = common_->threads > 0 ? common_->threads : default_threads();
    std::vector<std::thread> helpers;
    try {
        while (static_cast<int>(helpers.size()) + 1 < count) {
            helpers.emplace_back(work);
        }
    } catch (const std::system_error&) {
        note("running on fewer threads than wanted, because no more can be started");
    }
    work();
    for (std::thread& helper : helpers) {
        helper.join();
    }
}

void Engine::work() {
    while (const std::unique_ptr<Job> job = next_job()) {
        const Clock::time_point start = Clock::now();
        try {
            outputs_.check(job->input().name_of(job->frame_number()));
            command_->process(*job);
            ++done_;
        } catch (const std::exception& error) {
            report_failure(job->label(), error);
        }
        job_ticks_ += (Clock::now() - start).count();
        show_progress();
    }
}

void Engine::finish() {
    const Clock::time_point start = Clock::now();
    Run whole(*this);
    command_->finish(whole);
    job_ticks_ += (Clock::now() - start).count();
}

std::unique_ptr<Job> Engine::next_job() {
    const std::lock_guard lock(feed_mutex_);
    while (!interrupted() && (video_ || next_input_ < inputs_.size())) {
        try {
            if (video_) {
                if (std::unique_ptr<Job> job = next_frame()) {
                    return job;
                }
                continue;
            }
            current_ = &inputs_[next_input_];
            next_input_ += common_->shard_count;
            if (options_->input_kind == FileKind::PictureOrVideo && is_video(current_->file)) {
                expected_ +=
                    std::max<std::size_t>(video_.emplace(current_->file).promised_frames(), 1) - 1;
            } else if (!skips(*current_, std::nullopt)) {
                return std::make_unique<Job>(*this, *current_, next_turn_++, std::nullopt);
            }
        } catch (const std::exception& error) {
            video_.reset();
            report_failure(current_->file.u8string(), error);
        }
    }
    return nullptr;
}

std::unique_ptr<Job> Engine::next_frame() {
    if (!video_->advance()) {
        video_.reset();
        return nullptr;
    }
    if (skips(*current_, video_->frame_number())) {
        return nullptr;
    }
    const Job::Frame frame{video_->frame_number(), video_->frame()};
    return std::make_unique<Job>(*this, *current_, next_turn_++, frame);
}

bool Engine::skips(const Input& input, std::optional<std::size_t> frame) {
    const bool skip = common_->skip_existing && outputs_.is_finished(input.name_of(frame));
    skipped_ += skip ? 1 : 0;
    return skip;
}

void Engine::report_failure(const std::string& label, const std::exception& error) {
    failures_.report(label, error);
    ++failed_;
}

void Engine::show_progress() {
    const std::size_t skipped = skipped_;
    const std::size_t expected = expected_;
    console().show_progress(done_ + failed_, expected - std::min(skipped, expected));
}

void Engine::print_summary(double seconds) {
    std::cout << common_->command << ": " << done_ << " done";
    if (failed_ > 0) {
        std::cout << ", " << failed_ << " failed";
    }
    if (skipped_ > 0) {
        std::cout << ", " << skipped_ << " skipped";
    }
    std::cout << " in " << number_text(seconds, 2) << " s";
    if (done_ > 1) {
        std::cout << " (" << number_text(static_cast<double>(done_) / seconds, 1) << "/s)";
    }
    std::cout << " on " << device_.context().device().name << " -> " << common_->output.u8string();
    const std::string readings = console().readings();
    std::cout << (readings.empty() ? "" : "; read " + readings) << '\n' << command_->summary();
}

void Engine::print_profile(double seconds) {
    constexpr int kNameWidth = 44;
    constexpr int kNumberWidth = 12;
    const auto jobs = static_cast<double>(std::max<std::size_t>(done_, 1));
    const auto row = [&](const std::string& name, const auto& total, const auto& each) {
        std::cout << std::left << std::setw(kNameWidth) << name << std::right << std::fixed
                  << std::setprecision(3) << std::setw(kNumberWidth) << total
                  << std::setw(kNumberWidth) << each << '\n';
    };
    const auto time_row = [&](const std::string& name, double milliseconds) {
        row(name, milliseconds, milliseconds / jobs);
    };
    const double in_jobs = std::chrono::duration<double>(Clock::duration(job_ticks_)).count();
    const double on_host = in_jobs - device_.busy_seconds() - device_.waiting_seconds();
    row("stage", "total ms", "ms each");
    time_row("reading and writing, all threads", std::max(on_host, 0.0) * kMillisecondsPerSecond);
    time_row("device, with transfers and compiling",
             device_.busy_seconds() * kMillisecondsPerSecond);
    for (const StageTime& stage : device_.take_profile()) {
        time_row("  " + stage.name, stage.milliseconds);
    }
    time_row("wall clock", seconds * kMillisecondsPerSecond);
}

} // namespace ocellus::cli
