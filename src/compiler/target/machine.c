#include "compiler/target/machine.h"

#include "compiler/target/target.h"
#include "support/buffer.h"

#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

#define TRIPLE "x86_64-unknown-linux-gnu"
#define BASE_CPU "x86-64"
#define SAVES_ALL "no_caller_saved_registers"

static const struct {
    const char *name, *value;
} attributes[] = {
    {"target-cpu", BASE_CPU},
    /* Otherwise LLVM halves 512-bit vectors. */
    {"prefer-vector-width", "512"},
    {"min-legal-vector-width", "512"},
    /* A user's function may have the name of one in the C library. */
    {"no-builtins", ""},
    {"probe-stack", "inline-asm"},
};

static const struct lw_target *target_of(const struct lw_specialization *specialization)
{
    return lw_target_of(&lw_variants[specialization->variant]);
}

LLVMTargetMachineRef lw_create_machine(const struct lw_specialization *specialization, bool optimizing)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    return LLVMCreateTargetMachine(
        LLVMGetTargetFromName(BASE_CPU), TRIPLE, BASE_CPU, target_of(specialization)->features,
        optimizing ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

/* On AVX-512, the pass that moves scalar logic into mask registers walks a whole chain of integer operations again from
 * each of its links: minutes for a long kernel. Each run of the linker resets LLVM's options. */
void lw_prepare_code_generator(void)
{
    static const char *const options[] = {"lanewise-cc", "-disable-x86-domain-reassignment"};
    LLVMParseCommandLineOptions(LW_COUNT(options), options, NULL);
}

static void aim(LLVMValueRef function, const struct lw_specialization *specialization, const char *more_features)
{
    const struct lw_tuning *tuning = lw_tuning_for(specialization);
    struct lw_buffer features = {0};
    lw_buffer_printf(&features, "%s%s%s", target_of(specialization)->features, tuning->features, more_features);
    LLVMAddTargetDependentFunctionAttr(function, "target-features", lw_buffer_text(&features));
    lw_buffer_free(&features);
    LLVMAddTargetDependentFunctionAttr(function, "tune-cpu",
                                       specialization->variant >= LW_AVX2 ? tuning->cpu : tuning->older_cpu);
    for (size_t i = 0; i < LW_COUNT(attributes); i++)
        LLVMAddTargetDependentFunctionAttr(function, attributes[i].name, attributes[i].value);
    if (specialization->flags & LW_CODE_FLUSHES)
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math", "preserve-sign,preserve-sign");
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind")), 0));
}

/* Longer vectors would leave most of a short loop to its scalar rest, and LLVM thinks too well of gathers. */
void lw_aim_loop_vectorizer(LLVMValueRef function, const struct lw_specialization *specialization)
{
    aim(function, specialization, ",+prefer-no-gather,+prefer-no-scatter");
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "256");
}

void lw_aim_at_baseline(LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, "target-features", lw_target_of(&lw_variants[LW_SSE2])->features);
}

void lw_aim_function(LLVMValueRef function, const struct lw_specialization *specialization)
{
    aim(function, specialization, "");
}

/* vzeroupper would clear the upper halves of the registers that have just been restored. */
void lw_aim_shield(LLVMValueRef function, const struct lw_specialization *specialization)
{
    aim(function, specialization, ",-vzeroupper");
    LLVMAddTargetDependentFunctionAttr(function, SAVES_ALL, "");
}

void lw_aim_shield_call(LLVMValueRef call)
{
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(call)), SAVES_ALL, strlen(SAVES_ALL), "", 0));
}

LLVMDisasmContextRef lw_create_disassembler(void)
{
    LLVMInitializeX86Disassembler();
    return LLVMCreateDisasm(TRIPLE, NULL, 0, NULL, NULL);
}

/* With an index, it is an array on the stack and no spill. */
bool lw_touches_stack(const char *instruction)
{
    return strstr(instruction, "(%rsp)") && !strstr(instruction, "\tlea");
}
