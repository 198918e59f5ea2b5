#include "compiler/ir/primitive.h"

#include <string.h>

enum { LARGEST_GROUP = 1 << 16 };

enum trait {
    EFFECT = 1,    /* it must stay where it is, among the memory accesses */
    TOGETHER = 2,  /* what it does depends on which work-items do it */
    FAMILY = 4,    /* its name is a prefix: there is a declaration for each type */
    SIZE = 8,      /* an id or a size, which has a 32-bit twin for launches in which it is small */
    IN_GROUP = 16, /* it is small in every launch */
};

static const struct row {
    const char *name;
    unsigned traits;
} rows[LW_PRIMITIVE_COUNT] = {
    [LW_NO_PRIMITIVE] = {"", 0},
    [LW_GLOBAL_ID] = {"lw_global_id", SIZE},
    [LW_LOCAL_ID] = {"lw_local_id", SIZE | IN_GROUP},
    [LW_LOCAL_LINEAR_ID] = {"lw_local_linear_id", SIZE | IN_GROUP},
    [LW_GROUP_ID] = {"lw_group_id", SIZE},
    [LW_GLOBAL_SIZE] = {"lw_global_size", SIZE},
    [LW_GLOBAL_OFFSET] = {"lw_global_offset", SIZE},
    [LW_LOCAL_SIZE] = {"lw_local_size", SIZE | IN_GROUP},
    [LW_ENQUEUED_LOCAL_SIZE] = {"lw_enqueued_local_size", SIZE | IN_GROUP},
    [LW_GROUP_COUNT] = {"lw_group_count", SIZE},
    [LW_WORK_DIM] = {"lw_work_dim", 0},
    [LW_LAUNCH] = {"lw_launch", 0},
    [LW_BARRIER] = {"lw_barrier", EFFECT | TOGETHER},
    [LW_GROUP_SCRATCH] = {"lw_group_scratch", 0},
    [LW_LANES] = {"lw_lanes", 0},
    [LW_REQUIRED_LANES] = {"lw_required_lanes", 0},
    [LW_LANE] = {"lw_lane", 0},
    [LW_BALLOT] = {"lw_ballot", EFFECT | TOGETHER},
    [LW_SHUFFLE] = {"lw_shuffle", EFFECT | TOGETHER},
    [LW_LANE_BARRIER] = {"lw_lane_barrier", EFFECT | TOGETHER},
    [LW_IS_LOCAL] = {"lw_is_local", 0},
    [LW_IS_PRIVATE] = {"lw_is_private", 0},
    [LW_FORMAT_OF] = {"lw_image_format", 0},
    [LW_RECIPROCAL_ESTIMATE] = {"lw_reciprocal_estimate", 0},
    [LW_RSQRT_ESTIMATE] = {"lw_rsqrt_estimate", 0},
    [LW_NEAREST_INT] = {"lw_nearest_int", 0},
    [LW_SLEEF] = {"lw_sleef_", FAMILY},
    [LW_UNSET] = {"lw.unset", 0},
    [LW_LOCAL_AT] = {"lw.local_at", 0},
    [LW_PRIVATE_AT] = {"lw.private_at", 0},
    [LW_SLOT] = {"lw.slot", 0},
    [LW_SLOT_COUNT] = {"lw.slots", 0},
    [LW_ROUND] = {"lw.round", 0},
    [LW_ANY_LANE] = {"lw.any_lane", TOGETHER},
    [LW_USUAL] = {"lw.usual", 0},
    [LW_KEPT] = {"lw.kept.", FAMILY},
    [LW_PAUSE] = {"lw.pause", EFFECT | TOGETHER},
    [LW_MEET] = {"lw.meet", EFFECT | TOGETHER},
    [LW_LIMIT] = {"lw.limit", EFFECT},
    [LW_GIVE] = {"lw.give.", FAMILY | EFFECT | TOGETHER},
    [LW_TAKE] = {"lw.take.", FAMILY | EFFECT | TOGETHER},
    [LW_KEEP] = {"lw.keep.", FAMILY | EFFECT},
};

static enum lw_primitive declared_by(struct lw_unit *unit, LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function))
        return LW_NO_PRIMITIVE;
    const struct row *row = lw_map_get(&unit->primitives, function);
    if (!row) {
        size_t length;
        const char *name = LLVMGetValueName2(function, &length);
        for (row = &rows[LW_PRIMITIVE_COUNT - 1]; row != rows; row--)
            if (strncmp(name, row->name, strlen(row->name) + !(row->traits & (FAMILY | SIZE))) == 0)
                break;
        lw_map_set(unit->pool, &unit->primitives, function, (void *)row);
    }
    return (enum lw_primitive)(row - rows);
}

enum lw_primitive lw_primitive_of(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMValueRef callee = lw_callee(value);
    return callee ? declared_by(unit, callee) : LW_NO_PRIMITIVE;
}

unsigned lw_primitive_number(LLVMValueRef call)
{
    return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static void describe(struct lw_unit *unit, LLVMValueRef function, enum lw_primitive primitive)
{
    lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "willreturn", 0);
    /* Or LLVM would hide an id behind a freeze. */
    if (rows[primitive].traits & SIZE)
        lw_add_attribute(unit, function, LLVMAttributeReturnIndex, "noundef", 0);
    if (rows[primitive].traits & TOGETHER)
        lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "convergent", 0);
    else
        lw_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    if (!(rows[primitive].traits & EFFECT))
        lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "memory", 0);
    /* SLEEF is too slow to be called in the hope that the result is needed. */
    if (!(rows[primitive].traits & EFFECT) && primitive != LW_SLEEF)
        lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "speculatable", 0);
}

void lw_describe_primitives(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        enum lw_primitive primitive = declared_by(unit, function);
        if (primitive)
            describe(unit, function, primitive);
    }
}

LLVMValueRef lw_call_primitive(struct lw_unit *unit, enum lw_primitive primitive, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count)
{
    struct lw_buffer name = {0};
    lw_buffer_printf(&name, "%s", rows[primitive].name);
    if (rows[primitive].traits & FAMILY)
        lw_buffer_printf(&name, "%llu", LLVMConstIntGetZExtValue(arguments[0]));
    if (rows[primitive].traits & SIZE && result == unit->i32)
        lw_buffer_printf(&name, ".32");
    LLVMValueRef call = lw_call(unit, lw_buffer_text(&name), result, arguments, count);
    lw_buffer_free(&name);
    describe(unit, lw_callee(call), primitive);
    return call;
}

bool lw_is_size(enum lw_primitive primitive)
{
    return rows[primitive].traits & SIZE;
}

bool lw_is_context(enum lw_primitive primitive)
{
    return lw_is_size(primitive) || primitive == LW_WORK_DIM || primitive == LW_LAUNCH || primitive == LW_LANES ||
           primitive == LW_LANE;
}

bool lw_is_stop(enum lw_primitive primitive)
{
    return primitive == LW_BARRIER || primitive == LW_PAUSE || primitive == LW_MEET;
}

bool lw_is_on_registers(enum lw_primitive primitive)
{
    return primitive >= LW_RECIPROCAL_ESTIMATE && primitive <= LW_SLEEF;
}

/* LLVM narrows the arithmetic on an extended number where it can, and vectors hold twice as many narrow ones. */
LLVMValueRef lw_query(struct lw_unit *unit, enum lw_primitive primitive, unsigned dimension)
{
    const uint32_t *size = unit->local_size;
    bool is_local = rows[primitive].traits & IN_GROUP, is_linear = primitive == LW_LOCAL_LINEAR_ID;
    bool is_count = primitive == LW_LOCAL_SIZE || primitive == LW_ENQUEUED_LOCAL_SIZE;
    int64_t known = is_linear ? (int64_t)size[0] * size[1] * size[2] : size[dimension];
    if (is_local && (is_count ? known : known == 1))
        return lw_int(unit->i64, is_count ? known : 0);

    if (primitive == LW_GLOBAL_OFFSET && unit->flags & LW_CODE_NO_OFFSET)
        return lw_int(unit->i64, 0);

    LLVMValueRef argument = lw_int(unit->i32, dimension);
    if (!is_local && !(unit->flags & LW_CODE_SMALL_RANGE))
        return lw_call_primitive(unit, primitive, unit->i64, &argument, 1);
    LLVMValueRef call = lw_call_primitive(unit, primitive, unit->i32, &argument, !is_linear);
    int64_t end = known ? known : LARGEST_GROUP + 1;
    LLVMValueRef range[] = {lw_int(unit->i32, is_count), lw_int(unit->i32, is_local ? end : LW_SMALL_LIMIT)};
    lw_mark(unit, call, "range", range, 2);
    return LLVMBuildZExt(unit->builder, call, unit->i64, "");
}
