/* The primitives that exist only for whole registers: three instructions, and SLEEF. A scalar goes through them in a
 * register too, so every width gives the same bits. */
#include "compiler/target/machine.h"
#include "compiler/vectorize/widen.h"

#include <string.h>

static LLVMValueRef run_instruction(struct lw_unit *unit, enum lw_primitive primitive, LLVMValueRef value)
{
    enum { CURRENT_ROUNDING = 4 };
    unsigned lanes = unit->variant->lanes;
    LLVMTypeRef result = LLVMVectorType(primitive == LW_NEAREST_INT ? unit->i32 : unit->f32, lanes);
    LLVMValueRef arguments[] = {value, LLVMConstNull(result), lw_int(LLVMInt16TypeInContext(unit->context), -1),
                                lw_int(unit->i32, CURRENT_ROUNDING)};
    const struct lw_intrinsic_form *form = &unit->target->intrinsics[primitive - LW_RECIPROCAL_ESTIMATE];
    return lw_intrinsic(unit, form->name, arguments, form->arguments);
}

static LLVMValueRef call_entry_point(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    size_t length;
    const char *name = LLVMGetValueName2(lw_callee(call), &length) + strlen("lw_sleef_");
    const char *accuracy = strrchr(name, '_');
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    struct lw_buffer symbol = {0};
    struct lw_sleef_form form = lw_sleef_form_of(unit->target);
    lw_buffer_printf(&symbol, "Sleef_%s%.*s%c%u%s%s", form.prefix, (int)(accuracy - name), name,
                     LLVMTypeOf(call) == unit->f32 ? 'f' : 'd', form.is_scalar ? 1 : LLVMGetVectorSize(type), accuracy,
                     form.suffix);
    LLVMValueRef result = lw_call(unit, lw_buffer_text(&symbol), type, arguments, lw_operand_count(call));
    lw_buffer_free(&symbol);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "memory", 0);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "willreturn", 0);
    return result;
}

static LLVMValueRef call_sleef(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    if (!lw_sleef_form_of(unit->target).is_scalar)
        return call_entry_point(unit, call, arguments);
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(arguments[0]));
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(result)); lane++) {
        LLVMValueRef index = lw_int(unit->i64, lane), scalars[2] = {0};
        for (unsigned i = 0; i < lw_operand_count(call); i++)
            scalars[i] = LLVMBuildExtractElement(unit->builder, arguments[i], index, "");
        result = LLVMBuildInsertElement(unit->builder, result, call_entry_point(unit, call, scalars), index, "");
    }
    return result;
}

/* A function that calls SLEEF on vectors in memory, and saves every register itself. */
static void make_shield(struct lw_unit *unit, const char *name, LLVMValueRef call, LLVMTypeRef type)
{
    LLVMBuilderRef of_caller = unit->builder;
    unit->builder = LLVMCreateBuilderInContext(unit->context);
    LLVMValueRef shield =
        LLVMAddFunction(unit->module, name, LLVMFunctionType(unit->nothing, &unit->pointer, 1, false));
    lw_aim_shield(shield, unit->job->specialization);
    LLVMSetLinkage(shield, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, shield, ""));
    LLVMValueRef memory = LLVMGetParam(shield, 0), arguments[2] = {0};
    for (unsigned i = 0; i < lw_operand_count(call); i++)
        arguments[i] = lw_load(unit, type, lw_element_at(unit, type, memory, lw_int(unit->i64, i)), 1);
    lw_store(unit, call_sleef(unit, call, arguments), memory, 1);
    LLVMBuildRetVoid(unit->builder);
    LLVMDisposeBuilder(unit->builder);
    unit->builder = of_caller;
}

/* An ordinary call clobbers all vector registers, and LLVM then spills them on the common path too. */
static LLVMValueRef call_sleef_rarely(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    size_t length;
    struct lw_buffer name = {0};
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    lw_buffer_printf(&name, "shield.%s", LLVMGetValueName2(lw_callee(call), &length));
    if (!LLVMGetNamedFunction(unit->module, lw_buffer_text(&name)))
        make_shield(unit, lw_buffer_text(&name), call, type);
    LLVMValueRef memory = lw_variable(unit, LLVMArrayType2(type, lw_operand_count(call)));
    LLVMSetAlignment(memory, 16);
    for (unsigned i = 0; i < lw_operand_count(call); i++)
        lw_store(unit, arguments[i], lw_element_at(unit, type, memory, lw_int(unit->i64, i)), 1);
    lw_aim_shield_call(lw_call(unit, lw_buffer_text(&name), unit->nothing, &memory, 1));
    lw_buffer_free(&name);
    return lw_load(unit, type, memory, 1);
}

/* `count` lanes from `first`, which repeat if there are fewer. */
static LLVMValueRef slice(struct lw_unit *unit, LLVMValueRef vector, unsigned first, unsigned count)
{
    unsigned total = LLVMGetVectorSize(LLVMTypeOf(vector));
    int picks[LW_MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)((first + i) % total);
    return lw_shuffle(unit, vector, NULL, picks, count);
}

static LLVMValueRef on_registers(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive, unsigned part)
{
    struct lw_unit *unit = w->unit;
    bool varies = lw_varies(w, call);
    unsigned lanes = varies ? w->lanes : 1;
    unsigned room = unit->target->register_bytes / (unsigned)lw_size_of(unit, LLVMTypeOf(call));
    LLVMValueRef results[LW_MAX_LANES] = {0};
    for (unsigned first = 0; first < lanes; first += room) {
        LLVMValueRef arguments[2] = {0};
        for (unsigned i = 0; i < lw_operand_count(call); i++) {
            LLVMValueRef operand = LLVMGetOperand(call, i);
            /* SLEEF's time depends on its arguments, so idle lanes get a harmless one. */
            if (varies && primitive == LW_SLEEF)
                operand = lw_vector_or(w, operand, part, LLVMConstReal(LLVMTypeOf(operand), 1));
            else
                operand = varies ? lw_vector(w, operand, part) : lw_splat(unit, lw_scalar(w, operand, part), 1);
            arguments[i] = slice(unit, operand, first, room);
        }
        if (primitive == LW_SLEEF)
            results[first / room] = (w->block->is_rare ? call_sleef_rarely : call_sleef)(unit, call, arguments);
        else
            results[first / room] = run_instruction(unit, primitive, arguments[0]);
    }
    if (!varies)
        return LLVMBuildExtractElement(w->builder, results[0], lw_int(unit->i64, 0), "");
    return slice(unit, lw_concatenate(unit, results, LW_DIVIDE_UP(lanes, room)), 0, lanes);
}

void lw_widen_on_registers(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive)
{
    LLVMValueRef *forms = lw_new_forms(w, call);
    for (unsigned part = 0; part < lw_distinct_parts(w, call); part++)
        forms[part] = on_registers(w, call, primitive, part);
    lw_share_rows(w, call, forms);
}

void lw_lower_on_registers(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, call, &all) {
        enum lw_primitive primitive = lw_primitive_of(unit, call);
        if (!lw_is_on_registers(primitive))
            continue;
        LLVMValueRef arguments[2] = {0};
        lw_build_before(unit, call);
        for (unsigned i = 0; i < lw_operand_count(call); i++)
            arguments[i] = lw_splat(unit, LLVMGetOperand(call, i),
                                    unit->target->register_bytes / (unsigned)lw_size_of(unit, LLVMTypeOf(call)));
        LLVMValueRef result = primitive == LW_SLEEF ? call_sleef_rarely(unit, call, arguments)
                                                    : run_instruction(unit, primitive, arguments[0]);
        lw_replace(call, LLVMBuildExtractElement(unit->builder, result, lw_int(unit->i64, 0), ""));
    }
}
