/* What the parts of the SPIR-V reader share.
 *
 * Each part has a table of rules, which give an opcode its handler. The handler asks for operands by position, counted
 * after the result type and id, and returns the result's value. No module is trusted: LLVM checks nothing when it
 * builds, so each way to get an operand checks it, and a failure jumps out of the reader. */
#pragma once

#include "abi/message.h"
#include "compiler/frontend/spirv/grammar.h"
#include "compiler/ir/module.h"
#include "compiler/ir/types.h"
#include "compiler/library/signature.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <setjmp.h>

/* Most rules and arguments need only their first fields. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

struct lw_spv_type {
    SpvOp opcode;
    LLVMTypeRef value, stored; /* they differ only for booleans, which take a byte in memory and in aggregates */
    bool is_sized, is_volatile;
    unsigned depth;
    struct lw_spv_id *element;          /* also a pointer's target (NULL if untyped), a function's result, an image */
    const struct lw_spv_type **members; /* also a function's parameters */
    uint64_t count;                     /* of elements or members */
    const char *name;                   /* of an image's type in OpenCL C, less "_t"; from OpName for others */
    SpvAccessQualifier access;
    unsigned dimensions; /* of an image, without the layers */
    bool has_layers, is_depth;
};

/* The decorations that have an effect. */
enum lw_spv_mark {
    LW_SPV_SPEC_ID,
    LW_SPV_PACKED,
    LW_SPV_BUILT_IN,
    LW_SPV_RESTRICT,
    LW_SPV_VOLATILE,
    LW_SPV_CONSTANT,
    LW_SPV_SATURATED,
    LW_SPV_ROUNDING,
    LW_SPV_LINKAGE,
    LW_SPV_ALIGNMENT,
    LW_SPV_ALIGNMENT_ID,
    LW_SPV_STRIDE,
    LW_SPV_NO_SIGNED_WRAP,
    LW_SPV_MAX_ERROR,
    LW_SPV_BY_VALUE,
    LW_SPV_ZERO_EXTENDED,
    LW_SPV_NOT_WRITTEN,
    LW_SPV_HOST_ACCESS,
    LW_SPV_MARKS
};

struct lw_spv_marks {
    uint32_t present; /* a bit for each */
    uint32_t operands[LW_SPV_MARKS];
    const char *symbol;    /* of the linkage, whose operand is its type */
    const char *host_name; /* of a variable that the host may read and write */
};

enum lw_spv_kind {
    LW_SPV_UNDEFINED,
    LW_SPV_TYPE,
    LW_SPV_VALUE,
    LW_SPV_FUNCTION,
    LW_SPV_LABEL,
    LW_SPV_STRING,
    LW_SPV_SET, /* of extended instructions */
    LW_SPV_OTHER
};

struct lw_spv_id {
    uint32_t number, at; /* `at` is the first word of its definition */
    uint32_t ahead;      /* the same, while that is still to come */
    enum lw_spv_kind kind;
    bool is_volatile;              /* it points into what is decorated so */
    struct lw_spv_type *type;      /* a type itself, or that of a value or function */
    LLVMValueRef value;            /* or function */
    LLVMValueRef home;             /* instead of a large aggregate's value: a variable that holds it */
    struct lw_spv_function *owner; /* a function itself, or that of a label or value; NULL for a global one */
    struct lw_spv_label *label;
    const char *text; /* from OpName, or a string itself */
    struct lw_spv_marks *marks;
};

struct lw_spv_call_site {
    LLVMValueRef value;
    uint32_t at;
    struct lw_spv_id *block;
};

struct lw_spv_function {
    struct lw_spv_id *id;
    uint32_t control;
    struct lw_list parameters, labels; /* struct lw_spv_id */
    struct lw_list waiting;            /* the labels that branches have reached */
    struct lw_list phis;               /* struct lw_spv_id */
    struct lw_spv_kernel *kernel;
    LLVMMetadataRef subprogram;
    bool has_untyped_copies;
    struct lw_list calls; /* struct lw_spv_call_site, if so */
    bool saves_memory;
    LLVMValueRef arena, arena_top; /* for arrays of variable length */
};

struct lw_spv_kernel {
    LLVMValueRef value;
    const char *name;
    uint32_t at;                /* of its entry point */
    struct lw_spv_kernel *twin; /* another of the same function */
    bool is_initializer;
};

struct lw_spv_instruction {
    uint32_t at, next, opcode;
    const uint32_t *operands;
    uint32_t count;
    const struct lw_spv_rule *rule;
    struct lw_spv_id *result;
    struct lw_spv_type *type;
};

struct lw_spv_reader {
    struct lw_unit unit; /* as much of one as the builders of ir.h need */
    const struct lw_request *request;
    struct lw_buffer *log;
    jmp_buf failure;
    const uint32_t *words;
    uint32_t word_count, bound;
    struct lw_spv_id **ids; /* NULL until one is named */
    const struct lw_spv_rule **rules;
    struct lw_spv_instruction now;
    bool has_looked_ahead;
    unsigned depth; /* of reading ahead */

    struct lw_spv_function *function; /* in hand */
    struct lw_spv_id *block;          /* its label; NULL after a terminator */

    struct lw_list functions, globals, built_ins; /* struct lw_spv_id */
    struct lw_list zeroed;                        /* the local variables that begin as zeros */
    struct lw_list kernels, initializers;         /* struct lw_spv_kernel; functions */
    struct lw_list entry_points, modes, linkages; /* struct lw_spv_instruction */
    struct lw_map strings;                        /* the rest of those that describe arguments, by lw_spv_intern */
    struct lw_map specialized;                    /* struct lw_constant, by the SpecId as an i32 */
    bool keeps_lines;
    struct lw_map files;    /* of the line table, by the id of the path */
    LLVMDIBuilderRef lines; /* owned; NULL until there is one */
};

typedef LLVMValueRef lw_spv_handler(struct lw_spv_reader *r);

enum lw_spv_place { LW_SPV_IN_BLOCKS, LW_SPV_OUTSIDE, LW_SPV_ANYWHERE };

/* A table ends with a rule that has no handler. What `code` and `name` mean is up to the handler. */
struct lw_spv_rule {
    uint32_t opcode;
    lw_spv_handler *handler;
    int code;
    const char *name;
    enum lw_spv_place place;
};

extern const struct lw_spv_rule lw_spv_arithmetic_rules[], lw_spv_atomic_rules[], lw_spv_composite_rules[],
    lw_spv_constant_rules[], lw_spv_conversion_rules[], lw_spv_decoration_rules[], lw_spv_flow_rules[],
    lw_spv_function_rules[], lw_spv_group_memory_rules[], lw_spv_group_rules[], lw_spv_handle_rules[],
    lw_spv_image_rules[], lw_spv_line_rules[], lw_spv_memory_rules[], lw_spv_numeric_rules[],
    lw_spv_pipe_and_child_rules[], lw_spv_preamble_rules[], lw_spv_stack_rules[], lw_spv_type_rules[],
    lw_spv_variable_rules[];

/* instructions.c */

/* Makes the instruction at this word the one in hand. */
void lw_spv_decode(struct lw_spv_reader *r, uint32_t at);
void lw_spv_execute(struct lw_spv_reader *r);
void lw_spv_read_ahead(struct lw_spv_reader *r, struct lw_spv_id *id);
void lw_spv_keep(struct lw_spv_reader *r, struct lw_list *instructions);
/* The handler of what changes no result. */
LLVMValueRef lw_spv_ignore(struct lw_spv_reader *r);

/* operands.c */

/* These name the instruction in hand. The first is for an invalid module, the second for a valid one. */
_Noreturn void lw_spv_fail(struct lw_spv_reader *r, const char *format, ...) LW_PRINTF(2, 3);
_Noreturn void lw_spv_refuse(struct lw_spv_reader *r, const char *what);
/* In a function, leaves the refusal for when a kernel turns out to reach it, and returns a result. */
LLVMValueRef lw_spv_defer(struct lw_spv_reader *r, const char *what);
#define lw_spv_require(r, condition, ...) ((condition) ? (void)0 : lw_spv_fail(r, __VA_ARGS__))
/* As in "the Capability 1 (Shader)". */
const char *lw_spv_term(struct lw_spv_reader *r, const char *kind, uint32_t number);
const char *lw_spv_format(struct lw_spv_reader *r, const char *format, ...) LW_PRINTF(2, 3);
/* The same key for the same text. */
const void *lw_spv_intern(struct lw_spv_reader *r, const char *text, size_t length);

/* Sets of types. Booleans count as integers too. */
enum lw_spv_class {
    LW_SPV_BOOL = 1 << 0,
    LW_SPV_INTEGER = 1 << 1,
    LW_SPV_FLOAT = 1 << 2,
    LW_SPV_POINTER = 1 << 3,
    LW_SPV_VECTORS = 1 << 4, /* also vectors of those */
    LW_SPV_BOOLS = LW_SPV_BOOL | LW_SPV_VECTORS,
    LW_SPV_INTEGERS = LW_SPV_INTEGER | LW_SPV_VECTORS,
    LW_SPV_FLOATS = LW_SPV_FLOAT | LW_SPV_VECTORS,
    LW_SPV_NUMBERS = LW_SPV_INTEGERS | LW_SPV_FLOATS,
};
bool lw_spv_is(LLVMTypeRef type, unsigned class);

uint32_t lw_spv_word(struct lw_spv_reader *r, uint32_t index);
/* Moves `index` past the string. */
const char *lw_spv_string(struct lw_spv_reader *r, uint32_t *index);
/* By its number, whether it is defined yet or not. */
struct lw_spv_id *lw_spv_entry(struct lw_spv_reader *r, uint32_t number);
struct lw_spv_id *lw_spv_expect(struct lw_spv_reader *r, struct lw_spv_id *id, enum lw_spv_kind kind);
struct lw_spv_id *lw_spv_id(struct lw_spv_reader *r, uint32_t index, enum lw_spv_kind kind);
struct lw_spv_type *lw_spv_type_of(struct lw_spv_reader *r, uint32_t index); /* of a value */
LLVMValueRef lw_spv_value(struct lw_spv_reader *r, uint32_t index);
LLVMValueRef lw_spv_operand(struct lw_spv_reader *r, uint32_t index, unsigned class);
LLVMValueRef lw_spv_typed(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type);
/* A scalar integer, cut or filled with zeros to this type. */
LLVMValueRef lw_spv_unsigned(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type);
/* The value of a constant integer, by its id. */
uint64_t lw_spv_number(struct lw_spv_reader *r, uint32_t id);
LLVMTypeRef lw_spv_result(struct lw_spv_reader *r, unsigned class);

/* decorations.c */

bool lw_spv_has(const struct lw_spv_id *id, enum lw_spv_mark mark);
/* That of the decorations, or of the type if that is more. */
unsigned lw_spv_alignment(struct lw_spv_reader *r, const struct lw_spv_id *id, LLVMTypeRef type);

/* types.c */

struct lw_spv_type *lw_spv_define_type(struct lw_spv_reader *r, struct lw_spv_id *id, LLVMTypeRef value);
/* What a pointer or vector is of. */
struct lw_spv_type *lw_spv_element(struct lw_spv_reader *r, const struct lw_spv_type *type);
const struct lw_spv_type *lw_spv_part(struct lw_spv_reader *r, const struct lw_spv_type *type, uint64_t index);
LLVMTypeRef lw_spv_stored(struct lw_spv_reader *r, const struct lw_spv_type *type); /* fails if it has no size */
uint64_t lw_spv_size(struct lw_spv_reader *r, const struct lw_spv_type *type);
LLVMTypeRef lw_spv_pointer_type(struct lw_spv_reader *r, unsigned space);
LLVMValueRef lw_spv_pack(struct lw_spv_reader *r, LLVMValueRef value, const struct lw_spv_type *type);
LLVMValueRef lw_spv_unpack(struct lw_spv_reader *r, LLVMValueRef stored, const struct lw_spv_type *type);

/* calls.c */

struct lw_spv_argument {
    LLVMValueRef value;
    LLVMTypeRef target; /* of a pointer, if that is a number or vector */
    const char *tag;    /* instead, the name of an opaque type: "image2d", "event" */
};

/* Calls a built-in function of OpenCL C. `signs` has an 's' or 'u' for each argument, and its last stands for the
 * rest. Booleans pass as ints, and come back from them. */
LLVMValueRef lw_spv_call(struct lw_spv_reader *r, const char *name, const char *signs, LLVMTypeRef result,
                         const struct lw_spv_argument *arguments, unsigned count);
#define LW_SPV_CALL(r, name, signs, result, ...) \
    lw_spv_call(r, name, signs, result, (struct lw_spv_argument[]){__VA_ARGS__}, \
                LW_COUNT(((struct lw_spv_argument[]){__VA_ARGS__})))
/* Of a built-in function whose name is not mangled. */
LLVMValueRef lw_spv_declare(struct lw_spv_reader *r, const char *symbol, LLVMTypeRef type);
LLVMValueRef lw_spv_build_call(struct lw_spv_reader *r, LLVMValueRef function, LLVMValueRef *arguments, unsigned count);
/* Another symbol for the same built-in function. */
const char *lw_spv_respell(struct lw_spv_reader *r, const char *symbol);
/* As in the names of OpenCL C: "uint", or "" for a scalar and "4". NULL and "" if it has none. */
const char *lw_spv_scalar_name(LLVMTypeRef type, bool is_signed);
const char *lw_spv_length_name(struct lw_spv_reader *r, LLVMTypeRef type);
const char *lw_spv_rounding_name(struct lw_spv_reader *r, uint32_t mode);

/* The other parts */

bool lw_spv_is_import(const struct lw_spv_id *id);
/* The function or variable itself, whose address may have another space. */
LLVMValueRef lw_spv_global_of(const struct lw_spv_id *id);
LLVMValueRef lw_spv_home_of(struct lw_spv_reader *r, LLVMValueRef constant);
/* The integer whose words begin at `index`. */
LLVMValueRef lw_spv_literal(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type);
/* Joins the components of a vector, from the first on. A scalar stays as it is. */
LLVMValueRef lw_spv_fold(struct lw_spv_reader *r, LLVMValueRef vector, LLVMOpcode opcode);
LLVMValueRef lw_spv_opencl_std(struct lw_spv_reader *r);
LLVMValueRef lw_spv_debug_instruction(struct lw_spv_reader *r);
LLVMValueRef lw_spv_construct(struct lw_spv_reader *r);
LLVMValueRef lw_spv_cast_pointer(struct lw_spv_reader *r, LLVMValueRef pointer, LLVMTypeRef type);
/* Of the result in hand. Returns NULL if it is large, and stays in `pointer`, which must never change. */
LLVMValueRef lw_spv_read_home(struct lw_spv_reader *r, LLVMValueRef pointer);
void lw_spv_store(struct lw_spv_reader *r, uint32_t index, LLVMValueRef pointer, unsigned alignment, bool is_volatile);
/* Builds one or both forms of an instruction, by the execution scope that is its first operand. */
LLVMValueRef lw_spv_by_scope(struct lw_spv_reader *r, LLVMValueRef (*build)(struct lw_spv_reader *r, bool sub_group));
/* The whole value of a built-in variable. NULL if it has another type. */
LLVMValueRef lw_spv_built_in(struct lw_spv_reader *r, const struct lw_spv_id *variable, LLVMTypeRef type);
/* Gives a function, and a call of it unless that is NULL, the structs that it takes by value. */
void lw_spv_pass_by_value(struct lw_spv_reader *r, const struct lw_spv_function *function, LLVMValueRef call);
LLVMAttributeRef lw_spv_by_value(struct lw_spv_reader *r, LLVMTypeRef type);
bool lw_spv_is_untyped_copy(const struct lw_spv_id *parameter);
void lw_spv_describe_arguments(struct lw_spv_reader *r, const struct lw_spv_function *function,
                               const struct lw_spv_kernel *kernel);
void lw_spv_apply_modes(struct lw_spv_reader *r);
void lw_spv_name_local(struct lw_spv_reader *r, const struct lw_spv_id *id, LLVMValueRef value);
void lw_spv_set_metadata(struct lw_spv_reader *r, LLVMValueRef kernel, const char *kind, LLVMValueRef *values,
                         unsigned count);

/* The steps of read.c */

/* Declares the function that begins with the instruction in hand, and returns the word after its end. */
uint32_t lw_spv_declare_function(struct lw_spv_reader *r);
void lw_spv_add_label(struct lw_spv_reader *r);
void lw_spv_read_body(struct lw_spv_reader *r, struct lw_spv_function *function);
void lw_spv_locate_calls(struct lw_spv_reader *r, LLVMValueRef function);
void lw_spv_initialize_globals(struct lw_spv_reader *r);
void lw_spv_copy_untyped_structs(struct lw_spv_reader *r);
void lw_spv_copy_built_ins(struct lw_spv_reader *r);
void lw_spv_make_kernels(struct lw_spv_reader *r);
void lw_spv_link(struct lw_spv_reader *r);
void lw_spv_zero_local_variables(struct lw_spv_reader *r);
