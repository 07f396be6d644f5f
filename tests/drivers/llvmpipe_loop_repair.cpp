// Preloaded into Mesa's llvmpipe, which gives a work-item 65,535 loop iterations in all and then
// silently leaves every loop (llvmpipe_loop_limit.cl). This raises the count that it starts from.

#include <llvm-c/Core.h>

#include <climits>
#include <dlfcn.h>
#include <string_view>

namespace {

/// Mesa loads its LLVM privately, so it is found through the library that called.
void* library_at(const void* address) {
    Dl_info info{};
    dladdr(address, &info);
    return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

} // namespace

#define LLVM(function) reinterpret_cast<decltype(&(function))>(dlsym(caller, #function))

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): LLVM's are abbreviations
LLVMValueRef LLVMBuildStore(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef variable) {
    static void* const caller = library_at(__builtin_return_address(0));
    std::size_t length = 0;
    const char* name = LLVM(LLVMGetValueName2)(variable, &length);
    if (std::string_view(name, length).rfind("looplimiter", 0) == 0 &&
        LLVM(LLVMIsAConstantInt)(value) != nullptr) {
        value = LLVM(LLVMConstInt)(LLVM(LLVMTypeOf)(value), INT_MAX, 0);
    }
    return LLVM(LLVMBuildStore)(builder, value, variable);
}
