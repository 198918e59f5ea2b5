#include "compiler/analysis/likely_stride.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/guess.h"

enum { NONE = INT32_MIN, PENDING };
enum { LARGEST = 1 << 12, MOST_VISITS = 200 };

struct search {
    const struct lw_shapes *shapes;
    struct lw_map known;
};

static int64_t likely(struct search *search, LLVMValueRef value);

static int64_t of_operand(struct search *search, LLVMValueRef value, unsigned operand)
{
    return likely(search, LLVMGetOperand(value, operand));
}

/* Of a phi, select, minimum or maximum: constants and bounds are taken to be the exception. */
static int64_t of_choice(struct search *search, LLVMValueRef value)
{
    int64_t stride = 0;
    for (unsigned i = LLVMIsASelectInst(value) != NULL; i < lw_operand_count(value); i++) {
        int64_t other = of_operand(search, value, i);
        if (other == NONE || (other && other != PENDING && stride && other != stride))
            return NONE;
        stride = other && other != PENDING ? other : stride;
    }
    return stride;
}

static int64_t of_binary(struct search *search, LLVMValueRef value, int64_t a, int64_t b)
{
    int64_t number = 0, lanes = search->shapes->pack.lanes;
    bool is_constant = lw_constant(LLVMGetOperand(value, 1), &number);
    switch (lw_opcode(value)) {
    case LLVMAdd:
    case LLVMFAdd:
    case LLVMOr:
        return a + b;
    case LLVMSub:
    case LLVMFSub:
        return a - b;
    case LLVMMul:
        return is_constant ? a * (int32_t)number : NONE;
    case LLVMShl:
        return is_constant && number >= 0 && number < 16 ? a * (1 << number) : NONE;
    case LLVMAnd:
        return !is_constant || ((number + 1) % (a * lanes | !a) == 0) ? a + b : NONE;
    case LLVMURem:
    case LLVMSRem:
        return !b && (!is_constant || number >= a * lanes) ? a : NONE;
    case LLVMUDiv:
    case LLVMSDiv:
        return !b && (!is_constant || number >= a * lanes) ? 0 : NONE;
    case LLVMLShr:
    case LLVMAShr:
        return !b && (!is_constant || (int64_t)1 << (number & 31) >= a * lanes) ? 0 : NONE;
    default:
        return NONE;
    }
}

static int64_t derive(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || lw_guess_for(value) == LW_GUESS_NOT_CLAMPED)
        return of_choice(search, value);
    if (LLVMIsACastInst(value) || lw_opcode(value) == LLVMFreeze || lw_is_intrinsic(value, "llvm.floor"))
        return LLVMTypeOf(LLVMGetOperand(value, 0)) == search->shapes->unit->i1 ? 0 : of_operand(search, value, 0);
    if (!LLVMIsABinaryOperator(value))
        return NONE;
    int64_t a = of_operand(search, value, 0), b = of_operand(search, value, 1);
    if (a == NONE || b == NONE)
        return NONE;
    if (a == PENDING || b == PENDING)
        return !a || !b ? PENDING : NONE;
    return a || b ? of_binary(search, value, a, b) : 0;
}

/* PENDING stands for the stride of a phi that is being worked out. */
static int64_t likely(struct search *search, LLVMValueRef value)
{
    struct lw_shape shape = lw_shape_of(search->shapes, value);
    int64_t *known = lw_map_get(&search->known, value), stride = shape.stride;
    if (known)
        return *known;
    known = LW_NEW(search->shapes->unit->pool, int64_t, 1);
    *known = PENDING;
    lw_map_set(search->shapes->unit->pool, &search->known, value, known);
    if (shape.varying)
        stride = search->known.count < MOST_VISITS ? derive(search, value) : NONE;
    *known = stride == PENDING || (stride > -LARGEST && stride < LARGEST) ? stride : NONE;
    return *known;
}

int64_t lw_likely_stride(const struct lw_shapes *shapes, LLVMValueRef access)
{
    LLVMValueRef base = lw_address_of(shapes->unit, access).base;
    if (!lw_is_indexed(shapes->unit, base) || !lw_is_uniform(shapes, LLVMGetOperand(base, 0)))
        return 0;
    struct search search = {.shapes = shapes};
    int64_t stride = of_operand(&search, base, 1);
    return stride <= PENDING ? 0 : stride * (int64_t)lw_size_of(shapes->unit, LLVMGetGEPSourceElementType(base));
}
