/* What LLVM's C interface lacks. */
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `passes` is in the syntax of opt, and may name "scalarize": the scalarizer, for loads and stores too. */
void lw_run_passes(LLVMValueRef function, LLVMTargetMachineRef machine, const char *passes);

/* Inlines a call and gives each call that this brings in to `found`, unless that is NULL. */
void lw_inline_call(LLVMValueRef call, void (*found)(void *context, LLVMValueRef call), void *context);

/* Moves `first` and all after it to a new block, to which the old one then branches. */
LLVMBasicBlockRef lw_split_block(LLVMValueRef first);
/* Gives each conditional branch back to a loop's header a block of its own. */
void lw_split_back_edges(LLVMValueRef function);
/* Also removes the blocks that cannot be reached. */
void lw_lower_switches(LLVMValueRef function, LLVMTargetMachineRef machine);
void lw_remove_unreachable_blocks(LLVMValueRef function);
void lw_remove_dead_functions(LLVMModuleRef module, LLVMValueRef root);
/* Of two instructions of one block. */
bool lw_comes_before(LLVMValueRef instruction, LLVMValueRef other);
void lw_move_before(LLVMValueRef instruction, LLVMValueRef position);
/* Marks a loop, by its branch back, to have `rounds` rounds joined into one; with 0, all of them if they are known. */
void lw_ask_to_unroll(LLVMValueRef branch, unsigned rounds);
/* Removes its marks unless they may have all of so many runs of its header unrolled; 0 stands for an unknown number. */
void lw_drop_partial_unrolling(LLVMValueRef branch, unsigned runs);
/* Marks it to be left alone by LLVM's vectorizer. */
void lw_forbid_vectorizing(LLVMValueRef branch);

/* Afterwards instructions use the constant only directly, never through an expression. */
void lw_expand_constant_users(LLVMValueRef constant);

/* Removes the flags and metadata that promise something about the result. */
void lw_drop_promises(LLVMValueRef instruction);
/* Removes from an instruction or a function what the source language lets LLVM assume: no overflow, no NaN, freedom to
 * reorder floats, aligned and unaliased pointers, set values. */
void lw_forget_assumptions(LLVMValueRef value);
/* The value with zeros for the undef and poison in it. */
LLVMValueRef lw_zero_undefined(LLVMValueRef value);
void lw_zero_undefined_operands(LLVMValueRef instruction);
/* How many low bits of an integer are provably zero. */
unsigned lw_known_zeros(LLVMTargetDataRef layout, LLVMValueRef value);
/* The most that an integer of up to 64 bits can be, without a sign; and the bits that it needs with one. */
uint64_t lw_known_maximum(LLVMTargetDataRef layout, LLVMValueRef value);
unsigned lw_signed_bits(LLVMTargetDataRef layout, LLVMValueRef value);
/* Copies bytes out of a constant. False if some are not known, as those of an address. */
bool lw_read_constant(LLVMTargetDataRef layout, LLVMValueRef constant, uint64_t offset, uint64_t size, char *bytes);
LLVMValueRef lw_copy_function(LLVMValueRef function);
/* Whether the instruction can run where it did not before, and depends on its operands alone. */
bool lw_is_pure(LLVMValueRef instruction);
bool lw_may_write_memory(LLVMValueRef instruction);
bool lw_may_read_memory(LLVMValueRef instruction);
/* That a conditional branch takes its first successor, by its weights; negative if it has none. */
double lw_branch_chance(LLVMValueRef branch);

/* The same intrinsic on vectors of `lanes` values, or NULL if there is none. */
LLVMValueRef lw_wide_intrinsic(LLVMValueRef call, unsigned lanes);
/* Whether this argument stays a scalar in the wide form. */
bool lw_stays_scalar(LLVMValueRef call, unsigned argument);

/* The plain instructions that compute what an atomicrmw stores. */
LLVMValueRef lw_build_atomic_update(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old, LLVMValueRef value);

#ifdef __cplusplus
}
#endif
