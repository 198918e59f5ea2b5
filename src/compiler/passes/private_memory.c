#include "compiler/passes/private_memory.h"

#include "compiler/ir/indexed.h"
#include "compiler/ir/primitive.h"

enum { LARGEST_ITEM = 64 << 20 }; /* bytes, of all variables once the calls are inlined */

unsigned lw_reserve_private(struct lw_unit *unit, uint64_t size, unsigned alignment)
{
    uint64_t offset = LW_ROUND_UP(unit->item_bytes, alignment);
    unit->item_bytes = offset + size;
    if (unit->item_bytes > LARGEST_ITEM && !unit->refused)
        lw_refuse(unit, "a work-item needs more than %d MiB of private memory", LARGEST_ITEM >> 20);
    return (unsigned)offset;
}

LLVMValueRef lw_build_private_start(struct lw_unit *unit, unsigned offset)
{
    return lw_call_primitive(unit, LW_PRIVATE_AT, unit->pointer, (LLVMValueRef[]){lw_int(unit->i64, offset)}, 1);
}

LLVMValueRef lw_build_private_address(struct lw_unit *unit, unsigned offset, uint64_t size, LLVMValueRef element)
{
    LLVMValueRef index = lw_call_primitive(unit, LW_SLOT, unit->i32, NULL, 0);
    if (element) {
        LLVMValueRef slots = lw_call_primitive(unit, LW_SLOT_COUNT, unit->i32, NULL, 0);
        index = LLVMBuildNSWAdd(unit->builder, LLVMBuildNSWMul(unit->builder, element, slots, ""), index, "");
    }
    return lw_build_indexed(unit, lw_build_private_start(unit, offset), size, index);
}
