// Preloaded into Mesa 22.3's llvmpipe, whose loops have two faults: llvmpipe_loop_limit.cl and
// llvmpipe_padding_lanes.cl. It stands in for two of the calls with which Mesa builds its code, and
// knows the values that matter by the names that Mesa gives them.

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

bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

/// The variable that says which lanes of the function being built are real work-items.
thread_local LLVMValueRef real_lanes = nullptr;

} // namespace

#define LLVM(function) reinterpret_cast<decltype(&(function))>(dlsym(caller, #function))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): LLVM's are abbreviations

/// Starts the count of iterations from the greatest number.
LLVMValueRef LLVMBuildStore(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef variable) {
    static void* const caller = library_at(__builtin_return_address(0));
    std::size_t length = 0;
    const char* name = LLVM(LLVMGetValueName2)(variable, &length);
    if (starts_with({name, length}, "looplimiter") && LLVM(LLVMIsAConstantInt)(value) != nullptr) {
        value = LLVM(LLVMConstInt)(LLVM(LLVMTypeOf)(value), INT_MAX, 0);
    } else if (starts_with({name, length}, "execution_mask")) {
        real_lanes = variable;
    }
    return LLVM(LLVMBuildStore)(builder, value, variable);
}

/// Leaves the padding out of the test whether any lane is still in a loop.
LLVMValueRef LLVMBuildICmp(LLVMBuilderRef builder, LLVMIntPredicate test, LLVMValueRef looping,
                           LLVMValueRef none, const char* name) {
    static void* const caller = library_at(__builtin_return_address(0));
    if (real_lanes != nullptr && starts_with(name, "i1cond")) {
        auto* real =
            LLVM(LLVMBuildLoad2)(builder, LLVM(LLVMGetAllocatedType)(real_lanes), real_lanes, "");
        real = LLVM(LLVMBuildBitCast)(builder, real, LLVM(LLVMTypeOf)(looping), "");
        looping = LLVM(LLVMBuildAnd)(builder, looping, real, "");
    }
    return LLVM(LLVMBuildICmp)(builder, test, looping, none, name);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
