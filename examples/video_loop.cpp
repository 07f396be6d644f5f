// Uploads the next frame on a second queue while this one computes.

#include <ocellus/polylines.hpp>

#include <array>
#include <iostream>

int main() {
    const ocellus::Size size{640, 480};
    ocellus::Context context;
    ocellus::Queue compute(context);
    ocellus::Queue transfer(context);

    struct Slot {
        ocellus::PinnedImage<std::uint8_t> host;
        ocellus::Image<std::uint8_t> device;
        ocellus::Event uploaded, used;
    };
    std::array<Slot, 2> slots;
    for (Slot& slot : slots) {
        slot.host = transfer.pinned<std::uint8_t>(size);
        slot.device = transfer.image<std::uint8_t>(size);
    }
    const auto send = [&](int frame) {
        Slot& slot = slots[frame % 2];
        slot.used.wait();
        for (int y = 0; y < size.height; ++y) { // in place of a camera: frame n has n edges
            std::fill_n(slot.host.row(y), size.width, y * (frame + 1) / size.height % 2 * 255);
        }
        slot.uploaded = transfer.upload_async(slot.host, slot.device);
    };

    send(0);
    for (int frame = 0; frame < 5; ++frame) {
        send(frame + 1);
        Slot& slot = slots[frame % 2];
        compute.wait(slot.uploaded);
        std::cout << ocellus::polylines(compute, slot.device).paths.size() << ' ';
        slot.used = compute.mark();
    }
    transfer.finish();
    std::cout << '\n';
}
