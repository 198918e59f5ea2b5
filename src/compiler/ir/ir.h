/* Short ways to read and to build IR. Builders insert where unit->builder stands. */
#pragma once

#include "compiler/compat/llvm.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/unit.h"

#define lw_each_function(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; (function) = LLVMGetNextFunction(function))
#define lw_each_block(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; (block) = LLVMGetNextBasicBlock(block))
#define lw_each_instruction(at, block) \
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; (at) = LLVMGetNextInstruction(at))
#define lw_each_phi(phi, block) \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); (phi) = LLVMGetNextInstruction(phi))
#define lw_each_use(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; (use) = LLVMGetNextUse(use))

enum { LW_MAX_LANES = 64 };

/* Snapshots, for passes that change what they walk. */
struct lw_list lw_instructions(struct lw_unit *unit, LLVMValueRef function);
struct lw_list lw_definitions(struct lw_unit *unit);                         /* the functions that have bodies */
struct lw_list lw_variables_of(struct lw_unit *unit, LLVMValueRef function); /* the allocas of its entry block */
struct lw_list lw_users(struct lw_unit *unit, LLVMValueRef value);

/* 0 for what is no instruction. */
LLVMOpcode lw_opcode(LLVMValueRef value);
/* Without a call's callee. */
unsigned lw_operand_count(LLVMValueRef instruction);
unsigned lw_parameter_index(LLVMValueRef parameter);
/* The function that a direct call calls, else NULL. */
LLVMValueRef lw_callee(LLVMValueRef value);
/* Whether the value is a call of the intrinsic with this name, such as "llvm.smin", in any overload. */
bool lw_is_intrinsic(LLVMValueRef value, const char *name);
/* Whether the value is an integer constant of at most 64 bits; if so, stores it sign-extended. */
bool lw_constant(LLVMValueRef value, int64_t *number);
/* The operand's index of a load's, store's or atomic's pointer, else -1. */
int lw_pointer_index(LLVMValueRef instruction);
LLVMValueRef lw_pointer_of(LLVMValueRef access);
/* The type that a load, store or atomic reads or writes. */
LLVMTypeRef lw_access_type(LLVMValueRef access);
bool lw_is_atomic(LLVMValueRef access);
/* Whether it is a load or store, not atomic, of a type whose vectors lie in memory like arrays. */
bool lw_is_plain_access(const struct lw_unit *unit, LLVMValueRef instruction);
LLVMValueRef lw_first_after_phis(LLVMBasicBlockRef block);
LLVMValueRef lw_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);

/* Whether it is an integer division or remainder that may trap. */
bool lw_is_division(LLVMValueRef instruction);
/* If `condition == answer` means that two others both have that answer, as with &&, stores them. */
bool lw_split_condition(LLVMValueRef condition, bool answer, LLVMValueRef parts[2]);
uint64_t lw_variable_size(const struct lw_unit *unit, LLVMValueRef alloca);
unsigned lw_parameter_alignment(LLVMValueRef function, unsigned parameter); /* 1 if it asks for none */
/* What the alloca needs that holds the copy of a struct parameter. */
unsigned lw_copy_alignment(LLVMValueRef function, unsigned parameter, LLVMValueRef copy);
/* Of the structs that a call passes by value. */
uint64_t lw_copied_bytes(const struct lw_unit *unit, LLVMValueRef call);

bool lw_is_pointer(LLVMTypeRef type);
bool lw_holds_pointers(LLVMTypeRef type);
bool lw_is_integer(LLVMTypeRef type);
bool lw_is_vector(LLVMTypeRef type);
/* Whether vectors can hold the type. */
bool lw_is_element(LLVMTypeRef type);
/* Whether it is a vector whose copies, side by side, lie in memory as a longer one does. */
bool lw_is_own_vector(LLVMTypeRef type);
uint64_t lw_size_of(const struct lw_unit *unit, LLVMTypeRef type);
/* `element`, or a vector of it as long as `model`. */
LLVMTypeRef lw_type_like(LLVMTypeRef model, LLVMTypeRef element);

/* For a vector type, the number in every lane. */
LLVMValueRef lw_int(LLVMTypeRef type, int64_t number);
/* The vector first, first + step, first + 2 * step ... */
LLVMValueRef lw_ramp(LLVMTypeRef element, unsigned lanes, int64_t first, int64_t step);

void lw_build_before(struct lw_unit *unit, LLVMValueRef instruction);
void lw_build_after(struct lw_unit *unit, LLVMValueRef instruction); /* and after the block's phis */
void lw_build_at_entry(struct lw_unit *unit, LLVMValueRef function);
/* A block of the function that the builder is in. */
LLVMBasicBlockRef lw_new_block(struct lw_unit *unit, const char *name);
/* An alloca in the entry block of that function. */
LLVMValueRef lw_variable(struct lw_unit *unit, LLVMTypeRef type);
LLVMValueRef lw_read(struct lw_unit *unit, LLVMValueRef variable);
/* The same value, of which LLVM knows nothing. */
LLVMValueRef lw_conceal(struct lw_unit *unit, LLVMValueRef value);
LLVMValueRef lw_load(struct lw_unit *unit, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef lw_store(struct lw_unit *unit, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef lw_element_at(struct lw_unit *unit, LLVMTypeRef element, LLVMValueRef pointer, LLVMValueRef index);
LLVMValueRef lw_offset(struct lw_unit *unit, LLVMValueRef pointer, int64_t bytes);
/* The pointer, moved up to a multiple of a power of two. */
LLVMValueRef lw_align_up(struct lw_unit *unit, LLVMValueRef pointer, uint64_t alignment);
/* The model's cast, comparison, or unary or binary operation, on other operands and with a result of this type. */
LLVMValueRef lw_build_operation(struct lw_unit *unit, LLVMValueRef model, LLVMTypeRef type,
                                const LLVMValueRef *operands);
LLVMValueRef lw_splat(struct lw_unit *unit, LLVMValueRef value, unsigned lanes);
/* Lane i of the result is lane picks[i] of `a` and `b` in a row; -1 is any value. `b` may be NULL. */
LLVMValueRef lw_shuffle(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b, const int *picks, unsigned count);
/* The vectors in a row, with any values after them up to a power of two. */
LLVMValueRef lw_concatenate(struct lw_unit *unit, const LLVMValueRef *vectors, unsigned count);
/* Converts between types of one size, pointers included. */
LLVMValueRef lw_reinterpret(struct lw_unit *unit, LLVMValueRef value, LLVMTypeRef type);
/* Declares the function, with the types at hand, if the module lacks it. */
LLVMValueRef lw_call(struct lw_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     unsigned count);
LLVMValueRef lw_overloaded_intrinsic(struct lw_unit *unit, const char *name, LLVMTypeRef *overloads,
                                     unsigned overload_count, LLVMValueRef *arguments, unsigned count);
/* Calls an intrinsic that is overloaded on its first argument, or not at all. */
LLVMValueRef lw_intrinsic(struct lw_unit *unit, const char *name, LLVMValueRef *arguments, unsigned count);
LLVMValueRef lw_intrinsic2(struct lw_unit *unit, const char *name, LLVMValueRef a, LLVMValueRef b);
/* A division or remainder that traps for no operands. */
LLVMValueRef lw_build_division(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor);
/* Whether that has built these two, of one dividend by this divisor. */
bool lw_are_parts_of_division(LLVMValueRef quotient, LLVMValueRef rest, LLVMValueRef divisor);
/* Whether any of its instructions gives a vector. */
bool lw_has_vectors(LLVMValueRef function);
/* What an atomic on these operands does, in plain instructions. */
LLVMValueRef lw_build_plain_atomic(struct lw_unit *unit, LLVMValueRef atomic, LLVMValueRef *operands);
/* Takes the atomicity from a function's loads and compare-and-exchanges, and drops its fences. */
void lw_make_accesses_plain(struct lw_unit *unit, LLVMValueRef function);
/* For scalar code that stays a function: one thread runs a group, so no other sees its local memory. */
void lw_make_local_atomics_plain(struct lw_unit *unit, LLVMValueRef function);
/* Element `index` of at least one, by a tree of selects. An index past them gives any of them. */
LLVMValueRef lw_build_choice(struct lw_unit *unit, const LLVMValueRef *elements, unsigned count, LLVMValueRef index);
/* Branches to `likely` if the condition holds, and tells LLVM that it mostly does. */
void lw_branch_likely(struct lw_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef rare);
/* Tells LLVM that a conditional branch seldom takes this successor. */
void lw_mark_unlikely(struct lw_unit *unit, LLVMValueRef branch, unsigned successor);
/* The other is taken so many times for each time that this successor is. */
void lw_mark_odds(struct lw_unit *unit, LLVMValueRef branch, unsigned successor, unsigned against);
/* Attaches metadata that holds these values. */
void lw_mark(struct lw_unit *unit, LLVMValueRef instruction, const char *kind, LLVMValueRef *values, unsigned count);
/* Replaces and erases an instruction. */
void lw_replace(LLVMValueRef instruction, LLVMValueRef value);

/* `index` is a function's, a parameter's from 1, or the result's. */
void lw_add_attribute(struct lw_unit *unit, LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value);
void lw_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
bool lw_has_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

/* A counter's value after so many rounds. A pointer's step is in bytes. */
LLVMValueRef lw_advance(struct lw_unit *unit, LLVMValueRef first, LLVMValueRef step, LLVMValueRef rounds);
/* A loop that runs at least once: lw_begin_loop, its body, lw_end_loop. */
struct lw_counted_loop {
    LLVMBasicBlockRef head;
    LLVMValueRef index;
};
struct lw_counted_loop lw_begin_loop(struct lw_unit *unit, LLVMValueRef first);
void lw_end_loop(struct lw_unit *unit, struct lw_counted_loop loop, int64_t step, LLVMValueRef end);
void lw_end_loop_by(struct lw_unit *unit, struct lw_counted_loop loop, LLVMValueRef step, LLVMValueRef end);
