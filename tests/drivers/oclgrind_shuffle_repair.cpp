// Preloaded into Oclgrind 21.10, whose check for uninitialised values compares a shuffle's source
// lane with the wrong constant. It crashes on an unused lane, as in (float4)(a, b), and takes the
// lane that equals the constant for undefined. While the check looks at a shuffle, this shows it
// lane 0 for the first and the lane before for the second. Oclgrind must run on one thread.

#include <llvm/IR/Instructions.h>

#include <dlfcn.h>

#define CHECK_SYMBOL                                                                               \
    "_ZN8oclgrind13Uninitialized19instructionExecutedEPKNS_8WorkItemEPKN4llvm11InstructionERKNS_"  \
    "10TypedValueE"

void check_instruction(void* check, const void* item, llvm::Instruction* instruction,
                       const void* result) __asm__(CHECK_SYMBOL);

void check_instruction(void* check, const void* item, llvm::Instruction* instruction,
                       const void* result) {
    static const auto original =
        reinterpret_cast<decltype(&check_instruction)>(dlsym(RTLD_NEXT, CHECK_SYMBOL));
    auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(instruction);
    if (shuffle == nullptr) {
        original(check, item, instruction, result);
        return;
    }
    const llvm::SmallVector<int, 16> lanes(shuffle->getShuffleMask().begin(),
                                           shuffle->getShuffleMask().end());
    llvm::SmallVector<int, 16> shown;
    for (const int lane : lanes) {
        shown.push_back(lane == llvm::Value::UndefValueVal ? lane - 1 : std::max(lane, 0));
    }
    if (shown != lanes) {
        shuffle->setShuffleMask(shown);
    }
    original(check, item, instruction, result);
    if (shown != lanes) {
        shuffle->setShuffleMask(lanes);
    }
}
