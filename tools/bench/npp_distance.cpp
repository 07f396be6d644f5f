#include "bench/npp_distance.hpp"

#ifdef OCELLUS_HAS_NPP
#include <cuda_runtime_api.h>
#include <nppi_filtering_functions.h>

#include <cmath>
#include <stdexcept>
#endif

namespace ocellus::bench {

#ifdef OCELLUS_HAS_NPP

namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
    }
}

void check(NppStatus status) {
    if (status != NPP_SUCCESS) {
        throw std::runtime_error("NPP: status " + std::to_string(status));
    }
}

template <class T> std::shared_ptr<T> cuda_array(std::size_t count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)));
    return {static_cast<T*>(memory), cudaFree};
}

NppStreamContext default_stream() {
    NppStreamContext stream{};
    cudaDeviceProp device{};
    check(cudaGetDevice(&stream.nCudaDeviceId));
    check(cudaGetDeviceProperties(&device, stream.nCudaDeviceId));
    stream.nMultiProcessorCount = device.multiProcessorCount;
    stream.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    stream.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    stream.nSharedMemPerBlock = device.sharedMemPerBlock;
    stream.nCudaDevAttrComputeCapabilityMajor = device.major;
    stream.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return stream;
}

} // namespace

void time_npp_distance(Row& row, const HostImage<std::uint8_t>& mask,
                       const HostImage<float>& ours) {
    const NppiSize size{mask.width(), mask.height()};
    const std::size_t pixels = mask.size().area();
    std::size_t scratch_bytes = 0;
    check(nppiDistanceTransformPBAGetBufferSize(size, &scratch_bytes));
    const auto scratch = cuda_array<Npp8u>(scratch_bytes);
    const auto sites = cuda_array<Npp8u>(pixels);
    const auto distances = cuda_array<Npp32f>(pixels);
    check(cudaMemcpy(sites.get(), mask.data(), pixels, cudaMemcpyHostToDevice));
    const NppStreamContext stream = default_stream();

    row.peer("NPP", [&] {
        check(nppiDistanceTransformPBA_8u32f_C1R_Ctx(
            sites.get(), size.width, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0, distances.get(),
            size.width * static_cast<int>(sizeof(float)), size, scratch.get(), stream));
        check(cudaDeviceSynchronize());
    });

    const HostImage<float> theirs(mask.size());
    check(
        cudaMemcpy(theirs.data(), distances.get(), pixels * sizeof(float), cudaMemcpyDeviceToHost));
    if (!std::equal(ours.begin(), ours.end(), theirs.begin(),
                    [](float a, float b) { return std::abs(a - b) < 1; })) {
        row.note("NPP's distances are a pixel or more off");
    }
}

#else

void time_npp_distance(Row& /*row*/, const HostImage<std::uint8_t>& /*mask*/,
                       const HostImage<float>& /*ours*/) {}

#endif

} // namespace ocellus::bench
