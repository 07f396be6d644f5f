#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/engine/console.hpp"
#include "cli/engine/failures.hpp"
#include "cli/engine/inputs.hpp"
#include "cli/engine/output_folder.hpp"
#include "cli/engine/shared_device.hpp"
#include "cli/engine/video.hpp"

namespace ocellus::cli {

/// Runs a command over its inputs. Each worker thread takes one job at a time from start to end,
/// so memory is bounded by the number of threads and not by the number of inputs.
class Engine {
public:
    /// The arguments must outlive it.
    Engine(FileCommand& command, const Options& options, const CommonOptions& common);

    ExitStatus run();

    const CommonOptions& common() const { return *common_; }
    const std::vector<Input>& inputs() const { return inputs_; }
    const OutputFolder& outputs() const { return outputs_; }
    SharedDevice& device() { return device_; }

    /// Runs `work` on each worker thread, the calling one among them, and waits. It must not throw.
    void on_all_threads(const std::function<void()>& work) const;

private:
    void prepare();
    void work();
    void finish();
    std::unique_ptr<Job> next_job();
    std::unique_ptr<Job> next_frame();
    bool skips(const Input& input, std::optional<std::size_t> frame);
    void report_failure(const std::string& label, const std::exception& error);
    void show_progress();
    void print_summary(double seconds);
    void print_profile(double seconds);

    FileCommand* command_;
    const Options* options_;
    const CommonOptions* common_;
    std::vector<Input> inputs_;
    OutputFolder outputs_;
    SharedDevice device_;
    Failures failures_;

    std::mutex feed_mutex_;
    std::size_t next_input_;
    std::size_t next_turn_ = 0;
    const Input* current_ = nullptr;
    std::optional<Video> video_;

    std::atomic<std::size_t> expected_{0};
    std::atomic<std::size_t> done_{0};
    std::atomic<std::size_t> failed_{0};
    std::atomic<std::size_t> skipped_{0};
    std::atomic<Clock::rep> job_ticks_{0};
};

} // namespace ocellus::cli
