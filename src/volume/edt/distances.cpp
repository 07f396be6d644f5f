// The public calls: on the device, and from host to host in as many slabs as it takes.

#include "volume/edt/transform.hpp"

#include <climits>

namespace ocellus {
namespace {

using namespace detail;
using namespace detail::edt;

template <class Voxel>
VolumeDistances on_device(const char* operation, Queue& queue, const VolumeView<Voxel>& voxels,
                          const VolumeDistanceOptions& options, VolumeDistances result) {
    check_request(operation, voxels.size(), options, sizeof(Voxel) > 1);
    reuse_or_allocate(queue, result.distance, voxels.size());
    reuse_or_allocate(queue, result.nearest, options.nearest ? voxels.size() : Size3{});
    if (!voxels.empty()) {
        Transform<Voxel>(queue, options).run(voxels, result);
    }
    return result;
}

/// A transform between arrays on the host. If the volume does not fit the device, slabs of slices
/// are swept along x and y, and then bands of rows along z. Between the two, the costs and sites
/// wait in the caller's result.
template <class Voxel> class HostTransform {
public:
    HostTransform(Queue& queue, const Voxel* voxels, Size3 size,
                  const VolumeDistanceOptions& options, const HostVolumeDistances& result)
        : queue_(queue), voxels_(voxels), size_(size), options_(options), result_(result),
          transform_(queue, options), room_(voxels_that_fit()) {}

    void run() {
        if (size_.voxels() <= room_ && fits([&] { sweep_whole(); }, size_.voxels(), 0)) {
            return;
        }
        in_slabs(0, size_.depth, size_.slice().area(), &HostTransform::sweep_slices);
        in_slabs(1, size_.height, Size{size_.width, size_.depth}.area(),
                 &HostTransform::sweep_rows);
    }

private:
    std::size_t voxels_that_fit() const {
        constexpr std::size_t kScratch = 6;
        const std::size_t bytes =
            sizeof(Voxel) + (sizeof(float) + kScratch) * (options_.nearest ? 2 : 1);
        const std::size_t memory = result_.memory_limit != 0
                                       ? result_.memory_limit
                                       : queue_.context().device().memory_bytes / 2;
        return std::min(
            {memory / bytes, tuning(queue_).max_allocation_bytes / kScratch, std::size_t{INT_MAX}});
    }

    /// Others may be using the device. If memory runs out during `work` on `voxels`, later slabs
    /// get half as many, unless they are the `fewest` already.
    template <class Work> bool fits(const Work& work, std::size_t voxels, std::size_t fewest) {
        try {
            work();
            return true;
        } catch (const OutOfMemory&) {
            if (voxels == fewest) {
                throw;
            }
            room_ = voxels / 2;
            return false;
        }
    }

    /// Calls `sweep(first, count)` for all the `planes`, each of `plane_voxels`.
    void in_slabs(int stage, int planes, std::size_t plane_voxels,
                  void (HostTransform::*sweep)(int, int) const) {
        for (int done = 0; done < planes;) {
            const auto count =
                static_cast<int>(std::clamp<std::size_t>(room_ / plane_voxels, 1, planes - done));
            if (fits([&] { (this->*sweep)(done, count); }, count * plane_voxels, plane_voxels)) {
                done += count;
                if (result_.progress) {
                    result_.progress((stage + static_cast<double>(done) / planes) / 2);
                }
            }
        }
    }

    VolumeDistances allocate(Size3 size) const {
        return {{queue_, size}, {queue_, options_.nearest ? size : Size3{}}};
    }

    void download(const VolumeDistances& from, std::size_t first_voxel) const {
        download_volume(queue_, from.distance, result_.distance + first_voxel);
        if (options_.nearest) {
            download_volume(queue_, from.nearest, result_.nearest + first_voxel);
        }
    }

    void sweep_whole() const {
        const VolumeDistances found = allocate(size_);
        transform_.run(upload_volume(queue_, voxels_, size_), found);
        download(found, 0);
    }

    void sweep_slices(int first, int count) const {
        const Size3 slab{size_.width, size_.height, count};
        const std::size_t first_voxel = first * size_.slice().area();
        const VolumeDistances found = allocate(slab);
        transform_.sweep_slices(upload_volume(queue_, voxels_ + first_voxel, slab),
                                {kWritesCosts, {}, found.distance, found.nearest});
        download(found, first_voxel);
    }

    void sweep_rows(int first, int count) const {
        const Size3 band{size_.width, count, size_.depth};
        // As an image, the band has one long row for each slice.
        const Size flat{size_.width * count, size_.depth};
        const auto on_host = [&](auto* volume) {
            return HostView(volume + Size{size_.width, first}.area(), flat,
                            size_.slice().area() * sizeof(*volume));
        };
        const auto upload = [&](auto* volume, bool is_needed) {
            using Element = std::decay_t<decltype(*volume)>;
            const Image<Element> image =
                is_needed ? queue_.upload(on_host(volume)) : Image<Element>();
            return Volume<Element>({image.memory(), is_needed ? band : Size3{}}, image.owner());
        };
        const VolumeDistances found{upload(result_.distance, true),
                                    upload(result_.nearest, options_.nearest)};
        transform_.sweep_stack(upload(voxels_, transform_.needs_borders()), first, size_.height,
                               found);
        queue_.download({found.distance.memory(), flat}, on_host(result_.distance));
        if (options_.nearest) {
            queue_.download({found.nearest.memory(), flat}, on_host(result_.nearest));
        }
    }

    Queue& queue_;
    const Voxel* voxels_;
    Size3 size_;
    const VolumeDistanceOptions& options_;
    const HostVolumeDistances& result_;
    Transform<Voxel> transform_;
    std::size_t room_; ///< The most voxels on the device at once.
};

template <class Voxel>
void on_host(const char* operation, Queue& queue, const Voxel* voxels, Size3 size,
             const VolumeDistanceOptions& options, const HostVolumeDistances& result) {
    check_request(operation, size, options, sizeof(Voxel) > 1);
    if (size.empty()) {
        return;
    }
    require(voxels != nullptr && result.distance != nullptr &&
                (result.nearest != nullptr || !options.nearest),
            operation, "an array is null");
    require(!options.nearest || size.voxels() <= INT_MAX, operation,
            "nearest numbers fewer than 2^31 voxels, and the volume is " + to_text(size));
    require(Size{size.width, std::max(size.height, size.depth)}.area() <= INT_MAX, operation,
            "a plane of " + to_text(size) + " has 2^31 voxels or more");
    HostTransform<Voxel>(queue, voxels, size, options, result).run();
}

} // namespace

VolumeDistances volume_distances(Queue& queue, const VolumeView<std::uint8_t>& mask,
                                 const VolumeDistanceOptions& options, VolumeDistances reuse) {
    return on_device("volume_distances", queue, mask, options, std::move(reuse));
}

VolumeDistances label_distances(Queue& queue, const VolumeView<std::int32_t>& labels,
                                const VolumeDistanceOptions& options, VolumeDistances reuse) {
    return on_device("label_distances", queue, labels, options, std::move(reuse));
}

void volume_distances(Queue& queue, const std::uint8_t* mask, Size3 size,
                      const VolumeDistanceOptions& options, const HostVolumeDistances& result) {
    on_host("volume_distances", queue, mask, size, options, result);
}

void label_distances(Queue& queue, const std::int32_t* labels, Size3 size,
                     const VolumeDistanceOptions& options, const HostVolumeDistances& result) {
    on_host("label_distances", queue, labels, size, options, result);
}

} // namespace ocellus
