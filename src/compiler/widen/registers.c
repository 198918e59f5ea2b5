/* The primitives that exist only for whole registers: three instructions, and SLEEF. A scalar goes through them in a
 * register too, so every width gives the same bits. */
#include "compiler/widen/widen.h"

#include <string.h>

/* By primitive, then for SSE, AVX and AVX-512. */
static const char *const instructions[][3] = {
    {"llvm.x86.sse.rcp.ps", "llvm.x86.avx.rcp.ps.256", "llvm.x86.avx512.rcp14.ps.512"},
    {"llvm.x86.sse.rsqrt.ps", "llvm.x86.avx.rsqrt.ps.256", "llvm.x86.avx512.rsqrt14.ps.512"},
    {"llvm.x86.sse2.cvtps2dq", "llvm.x86.avx.cvt.ps2dq.256", "llvm.x86.avx512.mask.cvtps2dq.512"},
};

static LLVMValueRef run_instruction(struct lw_unit *unit, enum lw_primitive primitive, LLVMValueRef value)
{
    enum { CURRENT_ROUNDING = 4 };
    unsigned lanes = unit->variant->lanes;
    LLVMTypeRef result = LLVMVectorType(primitive == LW_NEAREST_INT ? unit->i32 : unit->f32, lanes);
    LLVMValueRef arguments[] = {value, LLVMConstNull(result), lw_int(LLVMInt16TypeInContext(unit->context), -1),
                                lw_int(unit->i32, CURRENT_ROUNDING)};
    unsigned count = lanes < 16 ? 1 : 3 + (primitive == LW_NEAREST_INT);
    return lw_intrinsic(unit, instructions[primitive - LW_RECIPROCAL_ESTIMATE][lanes / 8], arguments, count);
}

static LLVMValueRef call_sleef(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef *arguments)
{
    size_t length;
    const char *name = LLVMGetValueName2(lw_callee(call), &length) + strlen("lw_sleef_");
    const char *accuracy = strrchr(name, '_');
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    struct lw_buffer symbol = {0};
    lw_buffer_printf(&symbol, "Sleef_%.*s%c%u%s%s", (int)(accuracy - name), name,
                     LLVMTypeOf(call) == unit->f32 ? 'f' : 'd', LLVMGetVectorSize(type), accuracy,
                     unit->variant->sleef_suffix);
    LLVMValueRef result = lw_call(unit, lw_buffer_text(&symbol), type, arguments, lw_operand_count(call));
    lw_buffer_free(&symbol);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "memory", 0);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(unit, lw_callee(result), LLVMAttributeFunctionIndex, "willreturn", 0);
    return result;
}

/* `count` lanes of `a` and `b` in a row, from `first`, which repeat if there are fewer. */
static LLVMValueRef slice(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b, unsigned first, unsigned count)
{
    unsigned total = LLVMGetVectorSize(LLVMTypeOf(a)) * (b ? 2 : 1);
    int picks[LW_MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)((first + i) % total);
    return lw_shuffle(unit, a, b, picks, count);
}

static LLVMValueRef on_registers(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive, unsigned part)
{
    struct lw_unit *unit = w->unit;
    bool varies = lw_varies(w, call);
    unsigned lanes = varies ? w->lanes : 1;
    unsigned room = unit->variant->lanes * 4 / (unsigned)lw_size_of(unit, LLVMTypeOf(call));
    LLVMValueRef results[2] = {0};
    for (unsigned first = 0; first < lanes; first += room) {
        LLVMValueRef arguments[2] = {0};
        for (unsigned i = 0; i < lw_operand_count(call); i++) {
            LLVMValueRef operand = LLVMGetOperand(call, i);
            /* SLEEF's time depends on its arguments, so idle lanes get a harmless one. */
            if (varies && primitive == LW_SLEEF)
                operand = lw_vector_or(w, operand, part, LLVMConstReal(LLVMTypeOf(operand), 1));
            else
                operand = varies ? lw_vector(w, operand, part) : lw_splat(unit, lw_scalar(w, operand, part), 1);
            arguments[i] = slice(unit, operand, NULL, first, room);
        }
        results[first / room] =
            primitive == LW_SLEEF ? call_sleef(unit, call, arguments) : run_instruction(unit, primitive, arguments[0]);
    }
    if (!varies)
        return LLVMBuildExtractElement(w->builder, results[0], lw_int(unit->i64, 0), "");
    return slice(unit, results[0], results[1], 0, lanes);
}

void lw_widen_on_registers(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive)
{
    LLVMValueRef *forms = lw_new_forms(w, call);
    for (unsigned part = 0; part < lw_distinct_parts(w, call); part++)
        forms[part] = on_registers(w, call, primitive, part);
    lw_share_rows(w, call, forms);
}
