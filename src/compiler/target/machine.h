/* LLVM's code generator, set up for a launch's variant. */
#pragma once

#include "abi/specialization.h"

#include <llvm-c/DisassemblerTypes.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

LLVMTargetMachineRef lw_create_machine(const struct lw_specialization *specialization, bool optimizing);
/* Must be called before each run of the code generator. */
void lw_prepare_code_generator(void);

/* Gives a function the variant's instructions. */
void lw_aim_function(LLVMValueRef function, const struct lw_specialization *specialization);
/* Chooses the vectors that LLVM's own vectorizers make in the function. */
void lw_aim_loop_vectorizer(LLVMValueRef function, const struct lw_specialization *specialization);
/* Tells LLVM's passes that the function has only what every variant has. */
void lw_aim_at_baseline(LLVMValueRef function);
/* lw_aim_function for a function that keeps all its caller's registers, and for a call of one. */
void lw_aim_shield(LLVMValueRef function, const struct lw_specialization *specialization);
void lw_aim_shield_call(LLVMValueRef call);

/* For the code of any variant. */
LLVMDisasmContextRef lw_create_disassembler(void);
/* Whether an instruction, as that prints it, reads or writes the stack frame. */
bool lw_touches_stack(const char *instruction);
