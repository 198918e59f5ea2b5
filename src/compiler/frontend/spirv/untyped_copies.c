/* ByVal on an untyped pointer, which does not say how large the struct is. It lies within the variable that a call
 * takes it from, so the smallest such variable bounds it. Each call copies that much, or the rest of its variable if
 * that is less. A call that shows no variable is refused, and other modules cannot call the function. */
#include "compiler/frontend/spirv/reader.h"

enum { MOST_STEPS = 64, DEEPEST_FORWARDING = 256 };

static const uint64_t UNKNOWN = UINT64_MAX;

struct parameter {
    const struct lw_spv_id *id;
    const struct lw_spv_function *function;
    unsigned index;
    bool is_measured;
    uint64_t bound;
};

bool lw_spv_is_untyped_copy(const struct lw_spv_id *parameter)
{
    return lw_spv_has(parameter, LW_SPV_BY_VALUE) && parameter->type->opcode == SpvOpTypePointer &&
           !parameter->type->element;
}

static LLVMValueRef source_of(const struct lw_spv_call_site *call, const struct parameter *parameter)
{
    LLVMValueRef pointer = LLVMGetOperand(call->value, parameter->index);
    for (unsigned i = 0; i < MOST_STEPS && (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer));
         i++)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

/* How many bytes may be read from a variable or a parameter. */
static uint64_t size_of(struct lw_spv_reader *r, const struct lw_map *parameters, LLVMValueRef source, unsigned depth)
{
    struct parameter *parameter = lw_map_get(parameters, source);
    if (!parameter || depth > DEEPEST_FORWARDING)
        return LLVMIsAAllocaInst(source) ? lw_variable_size(&r->unit, source) : UNKNOWN;
    if (!lw_spv_is_untyped_copy(parameter->id))
        return lw_spv_size(r, lw_spv_element(r, parameter->id->type));
    if (!parameter->is_measured) {
        parameter->is_measured = true;
        uint64_t least = UNKNOWN;
        lw_each(const struct lw_spv_call_site *, call, &parameter->function->calls) {
            uint64_t size = size_of(r, parameters, source_of(call, parameter), depth + 1);
            least = LW_MIN(least, size);
        }
        parameter->bound = least;
    }
    return parameter->bound;
}

static void refuse(struct lw_spv_reader *r, const struct lw_spv_call_site *call)
{
    lw_spv_decode(r, call->at);
    r->block = call->block;
    lw_spv_defer(r,
                 "ByVal on an untyped pointer, unless the call takes it from a variable for a function of this module");
    r->block = NULL;
}

static void copy(struct lw_spv_reader *r, const struct lw_map *parameters, const struct parameter *parameter,
                 const struct lw_spv_call_site *call)
{
    struct lw_unit *unit = &r->unit;
    LLVMValueRef pointer = LLVMGetOperand(call->value, parameter->index), source = source_of(call, parameter);
    uint64_t size = size_of(r, parameters, source, 0), bound = size_of(r, parameters, parameter->id->value, 0);
    lw_build_before(unit, call->value);
    if (size == UNKNOWN || bound == UNKNOWN || !parameter->function->labels.count ||
        LLVMTypeOf(pointer) != unit->pointer) {
        refuse(r, call);
        return;
    }
    LLVMValueRef own = lw_variable(unit, LLVMArrayType2(unit->i8, bound)), length = lw_int(unit->i64, (int64_t)size);
    LLVMSetAlignment(own, lw_spv_alignment(r, parameter->id, unit->i64));
    if (pointer != source) {
        LLVMValueRef start = LLVMBuildPointerCast(unit->builder, source, unit->pointer, "");
        length =
            LLVMBuildSub(unit->builder, length, LLVMBuildPtrDiff2(unit->builder, unit->i8, pointer, start, ""), "");
    }
    length = lw_intrinsic2(unit, "llvm.umin", length, lw_int(unit->i64, (int64_t)bound));
    LLVMBuildMemCpy(unit->builder, own, 1, pointer, 1, length);
    LLVMSetOperand(call->value, parameter->index, own);
}

void lw_spv_copy_untyped_structs(struct lw_spv_reader *r)
{
    struct lw_map parameters = {0};
    struct lw_list untyped = {0};
    lw_each(struct lw_spv_id *, function, &r->functions)
        for (unsigned i = 0; i < function->owner->parameters.count; i++) {
            const struct lw_spv_id *id = function->owner->parameters.items[i];
            if (!lw_spv_has(id, LW_SPV_BY_VALUE) || id->type->opcode != SpvOpTypePointer)
                continue;
            struct parameter *parameter = LW_NEW(r->unit.pool, struct parameter, 1);
            *parameter = (struct parameter){id, function->owner, i, .bound = UNKNOWN};
            lw_map_set(r->unit.pool, &parameters, id->value, parameter);
            if (lw_spv_is_untyped_copy(id))
                lw_list_add(r->unit.pool, &untyped, parameter);
        }
    lw_each(const struct parameter *, parameter, &untyped)
        lw_each(const struct lw_spv_call_site *, call, &parameter->function->calls)
            copy(r, &parameters, parameter, call);
}
