// LAZ, through LASzip. It copies the points from a stream of one kind to a stream of the other.
#include "io/clouds/las/layout.hpp"

#ifdef OCELLUS_HAS_LASZIP

#include <laszip/laszip_api.h>

#include <fstream>
#include <memory>
#include <sstream>

namespace ocellus::io::detail::las {
namespace {

// A reader or a writer.
class Laszip {
public:
    explicit Laszip(std::filesystem::path file) : file_(std::move(file)) {
        laszip_POINTER created = nullptr;
        if (laszip_create(&created) != 0) {
            throw std::bad_alloc();
        }
        handle_.reset(created);
    }

    template <class Function, class... Arguments>
    void call(Function function, Arguments&&... arguments) const {
        if (function(handle_.get(), std::forward<Arguments>(arguments)...) != 0) {
            laszip_CHAR* message = nullptr;
            laszip_get_error(handle_.get(), &message);
            fail(file_, "is truncated or damaged, says LASzip: " +
                            excerpt(message != nullptr ? message : ""));
        }
    }

    const laszip_header* open(std::istream& stream) const {
        laszip_BOOL is_compressed = 0;
        laszip_header* header = nullptr;
        call(laszip_open_reader_stream, stream, &is_compressed);
        call(laszip_get_header_pointer, &header);
        return header;
    }

    void copy_points(std::size_t count, const Laszip& writer) const {
        laszip_point* point = nullptr;
        call(laszip_get_point_pointer, &point);
        for (std::size_t i = 0; i < count; ++i) {
            call(laszip_read_point);
            writer.call(laszip_set_point, point);
            writer.call(laszip_write_point);
        }
        writer.call(laszip_close_writer);
    }

private:
    struct Destroy {
        // It frees nothing while a stream is open. Closing one that is not is harmless.
        void operator()(laszip_POINTER handle) const {
            laszip_close_reader(handle);
            laszip_close_writer(handle);
            laszip_destroy(handle);
        }
    };

    std::filesystem::path file_;
    std::unique_ptr<void, Destroy> handle_;
};

} // namespace

std::string decompress_points(const std::filesystem::path& file, std::size_t count) {
    std::ifstream from(file, std::ios::binary);
    std::ostringstream to;
    const Laszip reader(file);
    const Laszip writer(file);
    const laszip_header* header = reader.open(from);
    writer.call(laszip_set_point_type_and_size, header->point_data_format,
                header->point_data_record_length);
    writer.call(laszip_open_writer_stream, to, 0, 1); // plain, and without a header
    reader.copy_points(count, writer);
    return to.str();
}

std::string compress(const std::filesystem::path& file, const std::string& las, std::size_t count) {
    std::istringstream from(las);
    std::ostringstream to;
    const Laszip reader(file);
    const Laszip writer(file);
    writer.call(laszip_set_header, reader.open(from));
    writer.call(laszip_preserve_generating_software, 1);
    writer.call(laszip_open_writer_stream, to, 1, 0); // compressed, and with the header
    reader.copy_points(count, writer);
    return to.str();
}

} // namespace ocellus::io::detail::las

#else

namespace ocellus::io::detail::las {

constexpr const char* kNoLaszip =
    "is LAZ, and Ocellus was built without LASzip (liblaszip-dev); LAS works";

std::string decompress_points(const std::filesystem::path& file, std::size_t /*count*/) {
    fail(file, kNoLaszip);
}

std::string compress(const std::filesystem::path& file, const std::string& /*las*/,
                     std::size_t /*count*/) {
    fail(file, kNoLaszip);
}

} // namespace ocellus::io::detail::las

#endif
