#include "session.hpp"

namespace {

/// Gives Python's DeviceError the `status` of the C++ one.
void raise_with_status(const std::exception_ptr& thrown, void* type) {
    namespace nb = nanobind;
    try {
        std::rethrow_exception(thrown);
    } catch (const ocellus::DeviceError& error) {
        const nb::handle kind(static_cast<PyObject*>(type));
        const nb::object raised = kind(error.what());
        raised.attr("status") = error.status();
        PyErr_SetObject(kind.ptr(), raised.ptr());
    }
}

} // namespace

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
    device.attr("status") = 0;
    nb::register_exception_translator(raise_with_status, device.ptr());

    module.attr("option_tables") = nb::dict();
    for (const Binding::Function bind : Binding::all()) {
        bind(module);
    }
}
