/* The instruction set OpenCL.std. Most instructions are the built-in function of their name in Khronos's grammar, where
 * "s_" or "u_" gives the sign of the integers. */
#include "compiler/frontend/spirv/reader.h"

static const struct {
    const char *name;
    unsigned operand_count;
} instructions[] = {
#include "opencl_std.inc"
};

enum { FIRST_OPERAND = 2, MOST_OPERANDS = 3 };

/* What the name does not tell. */
static const struct exception {
    const char *name, *function, *signs;
    bool points_to_ints; /* and not to the type of the first operand */
} exceptions[] = {
    {"fclamp", "clamp", "s"},
    {"fmax_common", "max", "s"},
    {"fmin_common", "min", "s"},
    {"s_upsample", "upsample", "su"},
    {"nan", "nan", "u"},
    {"shuffle", "shuffle", "u"},
    {"shuffle2", "shuffle2", "u"},
    {"frexp", "frexp", "s", true},
    {"remquo", "remquo", "s", true},
    {"lgamma_r", "lgamma_r", "s", true},
};

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

static struct exception form_of(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(exceptions); i++)
        if (strcmp(exceptions[i].name, name) == 0)
            return exceptions[i];
    bool is_unsigned = starts_with(name, "u_"), has_sign = is_unsigned || starts_with(name, "s_");
    return (struct exception){name, has_sign ? name + strlen("u_") : name, is_unsigned ? "u" : "s"};
}

/* Core instructions round correctly, and so meet any FPMaxErrorDecorationINTEL. No limit of OpenCL is above 16 ulp. */
static bool is_accurate_enough(const struct lw_spv_id *result, const char *name)
{
    float ulps;
    if (!lw_spv_has(result, LW_SPV_MAX_ERROR) || strcmp(name, "sqrt") == 0 || strcmp(name, "fma") == 0)
        return true;
    memcpy(&ulps, &result->marks->operands[LW_SPV_MAX_ERROR], sizeof ulps);
    return ulps >= 16 && !starts_with(name, "native_") && !starts_with(name, "half_");
}

static LLVMValueRef call_function(struct lw_spv_reader *r, const char *name, unsigned count)
{
    struct exception form = form_of(name);
    struct lw_spv_argument arguments[MOST_OPERANDS] = {0};
    if (count > MOST_OPERANDS)
        return lw_spv_defer(r, name);
    if (!is_accurate_enough(r->now.result, name))
        return lw_spv_defer(r, lw_spv_format(r, "this FPMaxErrorDecorationINTEL for %s", name));
    LLVMTypeRef first = LLVMTypeOf(lw_spv_operand(r, FIRST_OPERAND, LW_SPV_NUMBERS));
    for (unsigned i = 0; i < count; i++) {
        arguments[i].value = lw_spv_operand(r, FIRST_OPERAND + i, LW_SPV_NUMBERS | LW_SPV_POINTER);
        arguments[i].target = form.points_to_ints ? lw_type_like(first, r->unit.i32) : first;
    }
    return lw_spv_call(r, form.function, form.signs, lw_spv_result(r, LW_SPV_NUMBERS), arguments, count);
}

/* The names of the grammar end in "n" for vectors, and then in "_r" if a rounding mode is the last operand. */
static LLVMValueRef transfer(struct lw_spv_reader *r, const char *name)
{
    bool stores = starts_with(name, "vstore"), rounds = strstr(name, "_r");
    uint32_t index = FIRST_OPERAND + stores;
    LLVMValueRef data = stores ? lw_spv_operand(r, FIRST_OPERAND, LW_SPV_NUMBERS) : NULL;
    LLVMTypeRef type = stores ? LLVMTypeOf(data) : lw_spv_result(r, LW_SPV_NUMBERS);
    LLVMTypeRef element = strstr(name, "_half") ? LLVMHalfTypeInContext(r->unit.context) : lw_lane_type(type);
    struct lw_spv_argument arguments[] = {
        {data}, {lw_spv_unsigned(r, index, r->unit.i64)}, {lw_spv_operand(r, index + 1, LW_SPV_POINTER), element}};
    size_t length = strlen(name) - (rounds ? strlen("_r") : 0);
    length -= name[length - 1] == 'n';
    const char *function = lw_spv_format(r, "%.*s%s%s", (int)length, name, lw_spv_length_name(r, type),
                                         rounds ? lw_spv_rounding_name(r, lw_spv_word(r, index + 2)) : "");
    return lw_spv_call(r, function, "u", stores ? r->unit.nothing : type, arguments + !stores, 2 + stores);
}

static LLVMValueRef declare_printf(struct lw_spv_reader *r)
{
    LLVMTypeRef format = lw_spv_pointer_type(r, LW_SPACE_CONSTANT);
    return lw_spv_declare(r, "printf", LLVMFunctionType(r->unit.i32, &format, 1, true));
}

/* The format may lie in any memory, since the runtime reads it during the call. */
static LLVMValueRef print(struct lw_spv_reader *r)
{
    LLVMValueRef format = lw_spv_operand(r, FIRST_OPERAND, LW_SPV_POINTER);
    uint32_t count = r->now.count - FIRST_OPERAND;
    LLVMValueRef *arguments = LW_NEW(r->unit.pool, LLVMValueRef, count);
    arguments[0] = lw_spv_cast_pointer(r, format, lw_spv_pointer_type(r, LW_SPACE_CONSTANT));
    for (uint32_t i = 1; i < count; i++) {
        LLVMValueRef value = lw_spv_value(r, FIRST_OPERAND + i);
        bool is_narrow = lw_is_integer(LLVMTypeOf(value)) && lw_lane_bits(LLVMTypeOf(value)) < 32;
        arguments[i] = is_narrow ? LLVMBuildZExt(r->unit.builder, value, r->unit.i32, "") : value;
    }
    LLVMValueRef result = lw_spv_build_call(r, declare_printf(r), arguments, count);
    return r->now.type->opcode == SpvOpTypeVoid ? NULL : result;
}

LLVMValueRef lw_spv_opencl_std(struct lw_spv_reader *r)
{
    uint32_t number = lw_spv_word(r, 1);
    const char *name = number < LW_COUNT(instructions) ? instructions[number].name : NULL;
    lw_spv_require(r, r->block, "it must stand in a block");
    lw_spv_require(r, name, "OpenCL.std has no instruction %u", number);
    if (strcmp(name, "prefetch") == 0)
        return NULL;
    if (strcmp(name, "printf") == 0)
        return print(r);
    if (starts_with(name, "vload") || starts_with(name, "vstore"))
        return transfer(r, name);
    return call_function(r, name, instructions[number].operand_count);
}
