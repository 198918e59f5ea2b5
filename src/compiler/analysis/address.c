#include "compiler/analysis/address.h"

#include "compiler/analysis/ordering.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

bool lw_next_gep_term(const struct lw_unit *unit, struct lw_gep_walk *walk)
{
    if (++walk->position >= lw_operand_count(walk->gep))
        return false;
    walk->index = LLVMGetOperand(walk->gep, walk->position);
    if (walk->type && LLVMGetTypeKind(walk->type) == LLVMStructTypeKind) {
        unsigned field = (unsigned)LLVMConstIntGetZExtValue(walk->index);
        walk->index = lw_int(unit->i64, 1);
        walk->scale = LLVMOffsetOfElement(unit->layout, walk->type, field);
        walk->type = LLVMStructGetTypeAtIndex(walk->type, field);
    } else {
        walk->type = walk->type ? LLVMGetElementType(walk->type) : LLVMGetGEPSourceElementType(walk->gep);
        walk->scale = LLVMABISizeOfType(unit->layout, walk->type);
    }
    return true;
}

bool lw_add_constant_offset(const struct lw_unit *unit, LLVMValueRef gep, int64_t *offset)
{
    uint64_t sum = (uint64_t)*offset;
    int64_t number;
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk); sum += (uint64_t)number * walk.scale)
        if (!lw_constant(walk.index, &number))
            return false;
    *offset = (int64_t)sum;
    return true;
}

struct lw_address lw_address_at(const struct lw_unit *unit, LLVMValueRef pointer)
{
    struct lw_address address = {.base = pointer};
    while (lw_opcode(address.base) == LLVMGetElementPtr && lw_add_constant_offset(unit, address.base, &address.offset))
        address.base = LLVMGetOperand(address.base, 0);
    address.root = address.base;
    while (lw_opcode(address.root) == LLVMGetElementPtr || lw_opcode(address.root) == LLVMAddrSpaceCast)
        address.root = LLVMGetOperand(address.root, 0);
    return address;
}

struct lw_address lw_address_of(const struct lw_unit *unit, LLVMValueRef access)
{
    return lw_address_at(unit, lw_pointer_of(access));
}

bool lw_is_kernel_argument(const struct lw_unit *unit, LLVMValueRef value)
{
    LLVMValueRef function = LLVMIsAArgument(value) ? LLVMGetParamParent(value) : NULL;
    return function && !unit->is_loop_body &&
           (function == unit->kernel || (!lw_find_callee(unit, function) && lw_list_has(&unit->regions, function)));
}

bool lw_is_lone_argument(const struct lw_unit *unit, LLVMValueRef value)
{
    if (!lw_is_kernel_argument(unit, value) || unit->code.follows_pointers)
        return false;
    return unit->flags & LW_CODE_DISTINCT_BUFFERS ||
           (lw_parameter_index(value) < 64 &&
            unit->job->specialization->lone_arguments >> lw_parameter_index(value) & 1);
}

bool lw_is_image(const struct lw_unit *unit, LLVMValueRef value)
{
    return lw_is_kernel_argument(unit, value) &&
           unit->job->kernel->arguments[lw_parameter_index(value)].kind == LW_ARGUMENT_IMAGE;
}

bool lw_is_object_start(struct lw_unit *unit, LLVMValueRef root)
{
    enum lw_primitive primitive = lw_primitive_of(unit, root);
    if (LLVMIsALoadInst(root))
        return lw_is_image(unit, lw_address_of(unit, root).base);
    return lw_is_kernel_argument(unit, root) || LLVMIsAGlobalVariable(root) || primitive == LW_LOCAL_AT ||
           primitive == LW_PRIVATE_AT;
}

bool lw_is_scratch(struct lw_unit *unit, LLVMValueRef access)
{
    LLVMValueRef root = lw_address_of(unit, access).root;
    return lw_primitive_of(unit, root) == LW_PRIVATE_AT ||
           LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == LW_SPACE_LOCAL;
}

static bool is_only_written(LLVMValueRef pointer)
{
    lw_each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) ? !is_only_written(user)
                                           : !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 0) == pointer)
            return false;
    }
    return true;
}

static bool has_volatile_or_atomic(struct lw_unit *unit)
{
    struct lw_map callees = {0};
    lw_each(LLVMValueRef, region, &unit->regions)
        lw_each_block(block, region)
            lw_each_instruction(value, block)
                if (!LLVMIsAFenceInst(value) && lw_ordering_of(unit, &callees, value))
                    return true;
    return unit->job->kernel->uses & LW_USES_ATOMICS;
}

bool lw_is_output(struct lw_unit *unit, LLVMValueRef region, LLVMValueRef access)
{
    LLVMValueRef root = lw_address_of(unit, access).root;
    bool is_own_buffer = lw_is_lone_argument(unit, root) && lw_space_of(root) == LW_SPACE_GLOBAL;
    if (!LLVMIsAStoreInst(access) || !is_own_buffer || has_volatile_or_atomic(unit))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(region); i++) {
        if (LLVMGetParam(region, i) != root)
            continue;
        lw_each(LLVMValueRef, other, &unit->regions)
            if (!is_only_written(LLVMGetParam(other, i)))
                return false;
        return true;
    }
    return false;
}

/* Whether the root is the only way to its object among the roots for which this holds. */
static bool is_identified(struct lw_unit *unit, LLVMValueRef root)
{
    if (lw_is_kernel_argument(unit, root))
        return lw_is_lone_argument(unit, root) || LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == LW_SPACE_LOCAL;
    enum lw_primitive primitive = lw_primitive_of(unit, root);
    return primitive == LW_LOCAL_AT || primitive == LW_PRIVATE_AT || LLVMIsAGlobalVariable(root) ||
           LLVMIsAAllocaInst(root);
}

static bool is_same_object(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    enum lw_primitive primitive = lw_primitive_of(unit, a);
    return a == b ||
           (primitive && primitive == lw_primitive_of(unit, b) && lw_primitive_number(a) == lw_primitive_number(b));
}

bool lw_may_share_object(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    enum lw_address_space first = lw_space_of(a), second = lw_space_of(b);
    if ((first == LW_SPACE_LOCAL && second == LW_SPACE_GLOBAL) ||
        (first == LW_SPACE_GLOBAL && second == LW_SPACE_LOCAL))
        return false;
    if ((lw_is_kernel_argument(unit, a) && LLVMIsAAllocaInst(b)) ||
        (LLVMIsAAllocaInst(a) && lw_is_kernel_argument(unit, b)))
        return false;
    if (lw_is_kernel_argument(unit, a) && lw_is_kernel_argument(unit, b) &&
        (is_identified(unit, a) || is_identified(unit, b)))
        return a == b;
    return !is_identified(unit, a) || !is_identified(unit, b) || is_same_object(unit, a, b);
}

bool lw_may_share_in(void *unit, LLVMValueRef a, LLVMValueRef b)
{
    return lw_may_share_object(unit, a, b);
}

bool lw_is_read_only(struct lw_unit *unit, LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load) || lw_is_atomic(load) || LLVMGetVolatile(load))
        return false;
    LLVMValueRef root = lw_address_of(unit, load).root;
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block)
            if (lw_may_write_memory(value) &&
                (!LLVMIsAStoreInst(value) || lw_may_share_object(unit, root, lw_address_of(unit, value).root)))
                return false;
    return true;
}

bool lw_may_overlap(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    struct lw_address first = lw_address_of(unit, a), second = lw_address_of(unit, b);
    if (first.base == second.base)
        return first.offset < second.offset + (int64_t)lw_size_of(unit, lw_access_type(b)) &&
               second.offset < first.offset + (int64_t)lw_size_of(unit, lw_access_type(a));
    return lw_may_share_object(unit, first.root, second.root);
}
