#pragma once

#include <ocellus/device.hpp>
#include <ocellus/error.hpp>

#include <functional>
#include <memory>

namespace ocellus {

namespace detail {
struct ContextState;
}

/// Which shape of the kernels runs. Both give the same results on every device.
enum class Tuning {
    Automatic, ///< OCELLUS_TUNING ("gpu" or "cpu") if it is set, else the device's own kind.
    Gpu,
    Cpu,
};

struct ContextOptions {
    /// As for select_device.
    std::string device;
    Tuning tuning = Tuning::Automatic;
    /// Keep compiled programs on disk, so that the next process starts quickly.
    bool cache_programs = true;
    /// Where they are kept. Empty means OCELLUS_CACHE_DIR, else the user's cache folder.
    std::string cache_directory;
    /// Called with a program's name and options before it is compiled, which can take seconds.
    std::function<void(const std::string& program)> on_compile;
};

/// One device and the programs built for it. Copies share both, and any thread may use them.
class OCELLUS_API Context {
public:
    /// Throws NoDevice if no device matches.
    explicit Context(const ContextOptions& options = {});
    explicit Context(std::string_view device);

    /// Works in the caller's OpenCL context, which it retains. `options.device` is not used.
    static Context adopt(cl_context context, cl_device_id device,
                         const ContextOptions& options = {});

    const Device& device() const;
    /// Tuning::Gpu or Tuning::Cpu.
    Tuning tuning() const;
    /// Not retained for the caller.
    cl_context handle() const;

    detail::ContextState& state() const { return *state_; }

private:
    explicit Context(std::shared_ptr<detail::ContextState> state);

    std::shared_ptr<detail::ContextState> state_;
};

} // namespace ocellus
