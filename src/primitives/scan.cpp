#include "primitives/scan.hpp"

#include "primitives/chunks.hpp"

namespace ocellus::detail {
namespace {

/// What the second launch writes for each element; cl/primitives/scan.h has the same numbers.
enum class Output { Sums, Indices };

template <class Sum>
Buffer<Sum> scan(Queue& queue, const BufferView<std::uint32_t>& values, Output output,
                 const BufferView<Sum>& results) {
    const Chunks chunks = cut_into_chunks(queue, values.size());
    const auto size = static_cast<std::uint32_t>(values.size());
    const Program program(queue, "primitives/scan_*.cl",
                          {{"SUM", opencl_type_name<Sum>()}, {"OUTPUT", output}});
    Buffer<Sum> chunk_sums;
    if (chunks.count > 1) {
        chunk_sums = queue.buffer<Sum>(chunks.count);
        program.launch("sum_chunks", chunks.range, values, size, chunks.length, chunk_sums);
    }
    const bool ends_with_total = output == Output::Sums && results.size() > values.size();
    auto total = queue.buffer<Sum>(1);
    program.launch("scan_chunks", chunks.range, values, size, chunks.length, chunk_sums, results,
                   ends_with_total, total);
    return total;
}

template <class Sum>
Buffer<Sum> scan_to_sums(Queue& queue, const BufferView<std::uint32_t>& values,
                         const BufferView<Sum>& sums) {
    require(sums.size() == values.size() || sums.size() == values.size() + 1, "exclusive_scan",
            "there must be as many sums as values, or one more");
    return scan(queue, values, Output::Sums, sums);
}

} // namespace

Buffer<std::uint32_t> exclusive_scan(Queue& queue, const BufferView<std::uint32_t>& values,
                                     const BufferView<std::uint32_t>& sums) {
    return scan_to_sums(queue, values, sums);
}

Buffer<std::int64_t> exclusive_scan(Queue& queue, const BufferView<std::uint32_t>& values,
                                    const BufferView<std::int64_t>& sums) {
    return scan_to_sums(queue, values, sums);
}

Buffer<std::uint32_t> compact(Queue& queue, const BufferView<std::uint32_t>& flags,
                              const BufferView<std::uint32_t>& indices) {
    return scan(queue, flags, Output::Indices, indices);
}

} // namespace ocellus::detail
