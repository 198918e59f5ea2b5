#include "compiler/analysis/stride.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"

#include <stdlib.h>

enum {
    LARGEST = 1 << 12,  /* no access with a longer stride gains from knowing it */
    MOST_VISITS = 200,  /* of one search, which is made for each access */
    SHORTEST_ROUND = 8, /* a period shorter than this many rounds of a loop leaves no usual stride */
};

/* Stands for the stride of a phi that is being worked out. */
#define PENDING (LW_NO_STRIDE + 1)

static const struct {
    const char *name;
    struct lw_stride_rule rule;
} intrinsics[] = {
    {"llvm.smin", {.motion = LW_CLAMP, .is_signed = true, .is_minimum = true}},
    {"llvm.smax", {.motion = LW_CLAMP, .is_signed = true}},
    {"llvm.umin", {.motion = LW_CLAMP, .is_minimum = true}},
    {"llvm.umax", {.motion = LW_CLAMP}},
    {"llvm.abs", {.motion = LW_MAGNITUDE, .is_signed = true}},
    {"llvm.minnum", {.motion = LW_CLAMP, .is_real = true}},
    {"llvm.maxnum", {.motion = LW_CLAMP, .is_real = true}},
    {"llvm.fabs", {.motion = LW_MAGNITUDE, .is_real = true}},
    {"llvm.floor", {.motion = LW_LINEAR, .factors = {1}, .is_real = true}},
};

static struct lw_stride_rule linear(uint64_t first, uint64_t second)
{
    return (struct lw_stride_rule){.motion = LW_LINEAR, .factors = {first, second}};
}

static struct lw_stride_rule real(uint64_t first, uint64_t second)
{
    return (struct lw_stride_rule){.motion = LW_LINEAR, .factors = {first, second}, .is_real = true};
}

static bool is_sign_of(LLVMValueRef sign, LLVMValueRef value)
{
    int64_t count;
    return lw_opcode(sign) == LLVMAShr && LLVMGetOperand(sign, 0) == value &&
           lw_constant(LLVMGetOperand(sign, 1), &count) && count + 1 == LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static struct lw_stride_rule of_bitwise(LLVMValueRef value, bool is_constant, uint64_t number)
{
    LLVMOpcode opcode = lw_opcode(value);
    if (opcode == LLVMAnd)
        return (struct lw_stride_rule){.motion = LW_MASK,
                                       .period = is_constant && !(number & (number + 1)) ? number + 1 : 0};
    if (opcode == LLVMOr && LLVMGetIsDisjoint(value))
        return linear(1, 1);
    if (opcode == LLVMXor && is_constant && number == UINT64_MAX)
        return (struct lw_stride_rule){.motion = LW_LINEAR, .factors = {UINT64_MAX}, .has_offset = true};
    /* What LLVM makes of i < 0 ? -i - 1 : i. */
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    if (opcode == LLVMXor && (is_sign_of(a, b) || is_sign_of(b, a)))
        return (struct lw_stride_rule){.motion = LW_MAGNITUDE, .is_signed = true};
    return (struct lw_stride_rule){.motion = LW_FLIP};
}

static struct lw_stride_rule by_opcode(LLVMValueRef value, bool is_constant, int64_t number)
{
    LLVMOpcode opcode = lw_opcode(value);
    uint64_t period = is_constant && number > 0 ? (uint64_t)number : 0;
    bool is_count = is_constant && number >= 0 && number < 64;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return linear(1, opcode == LLVMAdd ? 1 : UINT64_MAX);
    case LLVMFAdd:
    case LLVMFSub:
        return real(1, opcode == LLVMFAdd ? 1 : UINT64_MAX);
    case LLVMMul:
        if (is_constant)
            return linear((uint64_t)number, 0);
        return lw_constant(LLVMGetOperand(value, 0), &number) ? linear(0, (uint64_t)number)
                                                              : (struct lw_stride_rule){0};
    case LLVMShl:
        return is_count ? linear((uint64_t)1 << number, 0) : (struct lw_stride_rule){0};
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return of_bitwise(value, is_constant, (uint64_t)number);
    case LLVMUDiv:
    case LLVMSDiv:
        return (struct lw_stride_rule){.motion = LW_QUOTIENT, .period = period, .is_signed = opcode == LLVMSDiv};
    case LLVMLShr:
    case LLVMAShr:
        return (struct lw_stride_rule){
            .motion = LW_QUOTIENT, .period = is_count ? (uint64_t)1 << number : 0, .is_shift = true};
    case LLVMURem:
    case LLVMSRem:
        return (struct lw_stride_rule){.motion = LW_REMAINDER, .period = period, .is_signed = opcode == LLVMSRem};
    case LLVMIntToPtr:
        return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) == 64 ? linear(1, 0)
                                                                               : (struct lw_stride_rule){0};
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
        return linear(1, 0);
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return real(1, 0);
    case LLVMSExt:
    case LLVMZExt:
        return (struct lw_stride_rule){.motion = LW_EXTENSION, .is_signed = opcode == LLVMSExt};
    case LLVMSelect:
        return (struct lw_stride_rule){.motion = LW_CHOICE};
    case LLVMICmp:
        return (struct lw_stride_rule){.motion = LW_COMPARISON, .is_signed = LLVMGetICmpPredicate(value) >= LLVMIntSGT};
    default:
        return (struct lw_stride_rule){0};
    }
}

struct lw_stride_rule lw_stride_rule_of(LLVMValueRef value)
{
    int64_t number = 0;
    if (!LLVMIsAInstruction(value) || lw_is_vector(LLVMTypeOf(value)))
        return (struct lw_stride_rule){0};
    for (size_t i = 0; lw_opcode(value) == LLVMCall && i < LW_COUNT(intrinsics); i++)
        if (lw_is_intrinsic(value, intrinsics[i].name))
            return intrinsics[i].rule;
    bool is_constant = lw_operand_count(value) == 2 && lw_constant(LLVMGetOperand(value, 1), &number);
    struct lw_stride_rule rule = by_opcode(value, is_constant, number);
    rule.is_constant = is_constant;
    rule.number = number;
    return rule;
}

bool lw_usual_stride(const struct lw_stride_rule *rule, int64_t a, int64_t b, unsigned length, int64_t *stride)
{
    bool stays_in_period = !rule->is_constant || rule->period >= (uint64_t)llabs(a) * length;
    *stride = a + b;
    if (rule->motion != LW_OPAQUE && !a && !b)
        return true;
    switch (rule->motion) {
    case LW_LINEAR:
        *stride = (int64_t)(rule->factors[0] * (uint64_t)a + rule->factors[1] * (uint64_t)b);
        return true;
    case LW_CLAMP:
    case LW_CHOICE:
        *stride = a == -b ? llabs(a) : a ? a : b;
        return !a || !b || llabs(a) == llabs(b);
    case LW_QUOTIENT:
    case LW_REMAINDER:
        *stride = rule->motion == LW_QUOTIENT ? 0 : a;
        return !b && stays_in_period;
    case LW_MASK:
        return (!a || !b) && (stays_in_period || (rule->number + 1) % (a * length) == 0);
    case LW_FLIP:
        return (!a || !b) && (!rule->is_constant || rule->number % (a * length) == 0);
    case LW_COMPARISON:
        *stride = 0;
        return true;
    default:
        return rule->motion != LW_OPAQUE;
    }
}

struct search {
    struct lw_unit *unit;
    unsigned length;
    lw_known_stride *known;
    const void *context;
    struct lw_map found;
};

static int64_t trace(struct search *search, LLVMValueRef value);

/* Inputs that stand still, such as bounds, are taken to be the exception, and so are reflections. */
static int64_t of_phi(struct search *search, LLVMValueRef phi)
{
    int64_t stride = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        int64_t other = trace(search, LLVMGetIncomingValue(phi, i));
        bool moves = other && other != PENDING;
        if (other == LW_NO_STRIDE || (moves && stride && llabs(other) != llabs(stride)))
            return LW_NO_STRIDE;
        stride = moves && (!stride || other > 0) ? other : stride;
    }
    return stride;
}

static int64_t of_pointer(struct search *search, LLVMValueRef gep)
{
    int64_t stride = trace(search, LLVMGetOperand(gep, 0));
    for (struct lw_gep_walk walk = {.gep = gep}; stride != LW_NO_STRIDE && lw_next_gep_term(search->unit, &walk);) {
        int64_t step = trace(search, walk.index);
        if (step && (step <= PENDING || stride == PENDING || walk.scale > LARGEST))
            return LW_NO_STRIDE;
        stride += step * (int64_t)walk.scale;
    }
    return stride;
}

static int64_t derive(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAPHINode(value))
        return of_phi(search, value);
    if (LLVMIsAGetElementPtrInst(value))
        return of_pointer(search, value);
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    if (rule.motion == LW_COMPARISON)
        return 0;
    if (rule.motion == LW_OPAQUE && !LLVMIsABinaryOperator(value))
        return LW_NO_STRIDE;
    unsigned first = rule.motion == LW_CHOICE;
    int64_t a = trace(search, LLVMGetOperand(value, first)), stride;
    int64_t b = first + 1 < lw_operand_count(value) ? trace(search, LLVMGetOperand(value, first + 1)) : 0;
    if (a == LW_NO_STRIDE || b == LW_NO_STRIDE)
        return LW_NO_STRIDE;
    if (a == PENDING || b == PENDING)
        return !a || !b || (a == b && first) ? PENDING : LW_NO_STRIDE;
    if (!a && !b)
        return 0;
    return lw_usual_stride(&rule, a, b, search->length, &stride) ? stride : LW_NO_STRIDE;
}

static int64_t trace(struct search *search, LLVMValueRef value)
{
    int64_t *found = lw_map_get(&search->found, value), stride = 0;
    if (found)
        return *found;
    found = LW_NEW(search->unit->pool, int64_t, 1);
    *found = PENDING;
    lw_map_set(search->unit->pool, &search->found, value, found);
    if (!search->known(search->context, value, &stride))
        stride = search->found.count < MOST_VISITS ? derive(search, value) : LW_NO_STRIDE;
    *found = stride == PENDING || (stride > -LARGEST && stride < LARGEST) ? stride : LW_NO_STRIDE;
    return *found;
}

int64_t lw_trace_stride(struct lw_unit *unit, LLVMValueRef value, unsigned length, lw_known_stride *known,
                        const void *context)
{
    struct search search = {.unit = unit, .length = length, .known = known, .context = context};
    int64_t stride = trace(&search, value);
    return stride == PENDING ? LW_NO_STRIDE : stride;
}

struct loop {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header;
};

static int64_t step_of(const struct loop *loop, LLVMValueRef phi)
{
    struct lw_induction induction = lw_induction_of(loop->unit, loop->graph, phi);
    return induction.is_constant ? induction.step : LW_NO_STRIDE;
}

static bool known_in_loop(const void *context, LLVMValueRef value, int64_t *stride)
{
    const struct loop *loop = context;
    const struct lw_block *block = lw_block_of(loop->graph, value);
    bool is_counter = block == loop->header && LLVMIsAPHINode(value);
    *stride = is_counter ? step_of(loop, value) : 0;
    return is_counter || !lw_in_loop(block, loop->header);
}

int64_t lw_stride_in_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                          LLVMValueRef value)
{
    return lw_trace_stride(unit, value, SHORTEST_ROUND, known_in_loop, &(struct loop){unit, graph, header});
}
