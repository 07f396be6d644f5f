// Preloaded, it ends a process in which POCL 6 makes the split of pocl6_loop_after_barrier.cl. The
// damage that follows need not crash, nor show in a test's result, but the split has a name.

#include <dlfcn.h>

#include <cstdlib>
#include <iostream>
#include <string>

// Just enough of LLVM 18 to stand in for one of its functions.
namespace llvm {
class Twine;
class Value {
public:
    void setName(const Twine& name);
};
} // namespace llvm

namespace {

template <class Function> Function* from_llvm(const char* symbol) {
    return reinterpret_cast<Function*>(
        dlsym(dlopen("libLLVM.so.18.1", RTLD_LAZY | RTLD_NOLOAD), symbol));
}

} // namespace

void llvm::Value::setName(const Twine& name) {
    static auto* const text_of =
        from_llvm<std::string(const Twine*)>("_ZNK4llvm5Twine3strB5cxx11Ev");
    static auto* const set_name =
        from_llvm<void(Value*, const Twine&)>("_ZN4llvm5Value7setNameERKNS_5TwineE");
    if (text_of(&name).find(".postbarrier_dummy") != std::string::npos) {
        std::cerr << "POCL 6 is about to delete the loop after " << text_of(&name) << '\n';
        std::abort();
    }
    set_name(this, name);
}
