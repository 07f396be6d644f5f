#include "session.hpp"

NB_MODULE(_core, module) {
    using namespace ocellus;
    using namespace ocellus::python;

    // Objects that a program keeps in globals are alive at exit, which is no fault.
    nb::set_leak_warnings(false);
    module.attr("__version__") = version();

    // Every other exception of the library is a std::runtime_error, and so a RuntimeError.
    const nb::exception<InvalidArgument> invalid(module, "InvalidArgument", PyExc_ValueError);
    const nb::exception<FileError> file(
        module, "FileError",
        nb::make_tuple(nb::handle(PyExc_OSError), nb::handle(PyExc_ValueError)));
    // A file's name need not be UTF-8, which nanobind's own translator takes the message to be.
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const FileError& error) {
                const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
                PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
            }
        },
        file.ptr());
    const nb::exception<DeviceError> device(module, "DeviceError", PyExc_RuntimeError);

    module.attr("option_tables") = nb::dict();
    bind_session(module);
    bind_depth(module);
    bind_superpixels(module);
    bind_planes(module);
    bind_freespace(module);
    bind_polylines(module);
    bind_rectangles(module);
    bind_octree(module);
    bind_distance(module);
    bind_seams(module);
    bind_files(module);
}
