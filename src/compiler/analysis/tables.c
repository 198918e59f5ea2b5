#include "compiler/analysis/tables.h"

#include "compiler/analysis/address.h"

enum { WORD = 4, FEWEST_LANES = 4 };

unsigned lw_registers_a_permute(const struct lw_unit *unit)
{
    return unit->target->abilities & LW_HAS_WIDE_PERMUTE ? 2 : 1;
}

int64_t lw_permutable_step(const struct lw_shapes *shapes, LLVMValueRef load)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef base = lw_address_of(unit, load).base;
    bool can_permute = unit->target->permute && shapes->pack.lanes >= FEWEST_LANES &&
                       shapes->pack.lanes * WORD <= unit->target->register_bytes;
    bool is_simple = !LLVMGetVolatile(load) && lw_is_plain_access(unit, load) && !lw_is_vector(LLVMTypeOf(load));
    if (!can_permute || !is_simple || !lw_is_indexed(unit, base) || !lw_is_enabled(unit, LW_OPT_PICK_ELEMENTS))
        return 0;
    uint64_t scale = lw_size_of(unit, LLVMGetGEPSourceElementType(base)), size = lw_size_of(unit, LLVMTypeOf(load));
    return scale % size ? 0 : (int64_t)(scale / size);
}

unsigned lw_table_permutes(const struct lw_shapes *shapes, LLVMValueRef access)
{
    struct lw_unit *unit = shapes->unit;
    if (!LLVMIsALoadInst(access) || !lw_permutable_step(shapes, access))
        return 0;
    struct lw_address address = lw_address_of(unit, access);
    LLVMValueRef table = LLVMIsAGlobalVariable(LLVMGetOperand(address.base, 0));
    int64_t size = (int64_t)lw_size_of(unit, LLVMTypeOf(access));
    if (!table || !LLVMIsGlobalConstant(table) || !LLVMGetInitializer(table) || address.offset % size)
        return 0;
    uint64_t reach = (uint64_t)lw_registers_a_permute(unit) * unit->target->register_bytes;
    uint64_t permutes = LW_DIVIDE_UP(lw_size_of(unit, LLVMGlobalGetValueType(table)), reach) * (size > WORD ? 2 : 1);
    return permutes <= LW_MOST_PERMUTES ? (unsigned)permutes : 0;
}
