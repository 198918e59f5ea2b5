/* Runs neighbouring work-groups of dimension 0 as one, so that small or narrow groups fill a pack. The merged group's
 * rows are those of its members end to end, and build_entry.c takes as many members as are at hand. Members that
 * disagree on a barrier are like any work-items that do: see split_barriers.c.
 *
 *     local int t[4]; t[lid] = group;
 * becomes
 *     local int t[members][4]; t[wide_lid / 4][wide_lid % 4] = first_group + wide_lid / 4;
 *
 * Assumes that groups do not wait for each other, and that only ids, barriers and local memory tell them apart.
 *
 * So kernels with a loop that may wait, a leader, a group function or a kept call are left alone. Other threads and
 * the host are promised no order of the groups. */
#include "abi/launch.h"
#include "compiler/analysis/address.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <stddef.h>

enum { MOST_PRIVATE_BYTES = 8192 }; /* of a work-item, since all members need theirs at once */
enum { HARMLESS_USES = LW_USES_GROUPS | LW_USES_ATOMICS };

static bool sees_whole_group(struct lw_unit *unit)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(call, block) {
            enum lw_primitive primitive = lw_primitive_of(unit, call);
            if (primitive == LW_GROUP_SCRATCH || primitive == LW_IS_LOCAL || primitive == LW_PAUSE)
                return true;
        }
    return false;
}

unsigned lw_groups_to_merge(struct lw_unit *unit)
{
    const struct lw_kernel_info *kernel = unit->job->kernel;
    uint64_t row = unit->local_size[0], items = lw_group_items(unit);
    bool is_narrow = row && !(row & (row - 1)) && (row == 1 || items < LW_ROW_MULTIPLE);
    bool has_lanes = unit->lanes > 1 && !(unit->flags & LW_CODE_PLAIN) && lw_is_enabled(unit, LW_OPT_MERGE_GROUPS);
    bool is_light =
        kernel->private_bytes <= MOST_PRIVATE_BYTES && !unit->code.local_alignment && lw_definitions(unit).count == 1;
    bool needs_own_group =
        kernel->uses & ~HARMLESS_USES || unit->waits || unit->code.has_leader || sees_whole_group(unit);
    if (!is_narrow || !has_lanes || !is_light || needs_own_group)
        return 1;
    uint64_t groups =
        items > row || unit->flags & LW_CODE_SOME_GROUPS ? LW_MAX(unit->lanes / row, 2) : LW_ROW_MULTIPLE / row;
    while (groups * items > LW_LARGEST_GROUP)
        groups /= 2;
    return (unsigned)groups;
}

static LLVMValueRef member(struct lw_unit *unit)
{
    return LLVMBuildLShr(unit->builder, lw_query(unit, LW_LOCAL_ID, 0),
                         lw_int(unit->i64, __builtin_ctz(unit->member_row)), "");
}

void lw_merge_groups(struct lw_unit *unit)
{
    if (unit->merged_groups <= 1)
        return;
    lw_apply(unit, LW_OPT_MERGE_GROUPS);
    unit->member_row = unit->local_size[0];
    unit->usual_extent = unit->member_row * unit->merged_groups;
    unit->local_size[0] = 0;
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, call, &all) {
        enum lw_primitive primitive = lw_primitive_of(unit, call);
        if ((primitive != LW_LOCAL_ID && primitive != LW_GROUP_ID) || lw_primitive_number(call))
            continue;
        lw_build_before(unit, call);
        LLVMValueRef id = lw_query(unit, primitive, 0);
        id = primitive == LW_LOCAL_ID ? LLVMBuildAnd(unit->builder, id, lw_int(unit->i64, unit->member_row - 1), "")
                                      : LLVMBuildAdd(unit->builder, id, member(unit), "");
        lw_replace(call, LLVMBuildTrunc(unit->builder, id, LLVMTypeOf(call), ""));
    }
}

static bool is_local(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return lw_is_pointer(type) && LLVMGetPointerAddressSpace(type) == LW_SPACE_LOCAL;
}

/* Whether the instruction only makes local pointers from others, compares them, or shows them to a barrier. */
static bool hands_on(struct lw_unit *unit, LLVMValueRef value)
{
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ||
           LLVMIsAFreezeInst(value) || LLVMIsAICmpInst(value) || primitive == LW_LOCAL_AT || primitive == LW_BARRIER;
}

/* All the bits that the offset may have, and perhaps higher ones. */
static uint64_t offset_bits(const struct lw_unit *unit, LLVMValueRef gep)
{
    uint64_t bits = 0;
    int64_t index;
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk);)
        bits |= walk.scale * (lw_constant(walk.index, &index) ? (uint64_t)index : 1);
    return bits;
}

/* The size of every access to local memory, if all are in sight, alike and aligned; or 0. Programs claim alignments
 * that they do not have, so only the offsets count. */
static unsigned common_granule(struct lw_unit *unit, const struct lw_list *all)
{
    uint64_t granule = 0, offsets = 0;
    lw_each(LLVMValueRef, value, all) {
        offsets |= LLVMIsAGetElementPtrInst(value) && is_local(value) ? offset_bits(unit, value) : 0;
        if (hands_on(unit, value))
            continue;
        if (is_local(value))
            return 0;
        for (unsigned i = 0; i < lw_operand_count(value); i++) {
            if (!is_local(LLVMGetOperand(value, i)))
                continue;
            uint64_t size = lw_pointer_index(value) == (int)i ? lw_size_of(unit, lw_access_type(value)) : 0;
            bool is_word = size && !(size & (size - 1)) && size <= sizeof(uint64_t);
            if (!is_word || (granule && size != granule))
                return 0;
            granule = size;
        }
    }
    return offsets & (granule - 1) ? 0 : (unsigned)granule;
}

static void spread(struct lw_unit *unit, LLVMValueRef gep)
{
    LLVMValueRef pointer = LLVMGetOperand(gep, 0);
    lw_build_before(unit, gep);
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk);)
        pointer = lw_element_at(unit, LLVMArrayType2(unit->i8, walk.scale * unit->merged_groups), pointer, walk.index);
    lw_replace(gep, pointer);
}

/* Makes the root's users take the member's own. A barrier goes on naming the argument itself. */
static void move_root(struct lw_unit *unit, LLVMValueRef root, unsigned granule)
{
    LLVMBuilderRef builder = unit->builder;
    struct lw_list users = lw_users(unit, root);
    LLVMValueRef own = root, each = lw_int(unit->i64, granule);
    if (LLVMIsAArgument(root))
        lw_build_at_entry(unit, unit->kernel);
    else
        lw_build_after(unit, root);
    if (!granule) {
        LLVMValueRef launch = lw_call_primitive(unit, LW_LAUNCH, unit->pointer, NULL, 0);
        each = lw_load(unit, unit->i64, lw_offset(unit, launch, offsetof(struct lw_launch, local_bytes)), 8);
        lw_mark(unit, each, "invariant.load", NULL, 0);
        each = LLVMBuildAnd(builder, LLVMBuildAdd(builder, each, lw_int(unit->i64, LW_ALIGNMENT - 1), ""),
                            lw_int(unit->i64, -LW_ALIGNMENT), "");
    } else if (LLVMIsAArgument(root)) {
        LLVMValueRef zero = lw_int(unit->i64, 0),
                     start = lw_call_primitive(unit, LW_LOCAL_AT, LLVMTypeOf(root), &zero, 1);
        own = lw_element_at(unit, LLVMArrayType2(unit->i8, unit->merged_groups - 1), root,
                            LLVMBuildPtrDiff2(builder, unit->i8, root, start, ""));
    } else {
        LLVMSetOperand(root, 0, lw_int(unit->i64, (int64_t)lw_primitive_number(root) * unit->merged_groups));
    }
    own = lw_element_at(unit, unit->i8, own, LLVMBuildMul(builder, member(unit), each, ""));
    lw_each(LLVMValueRef, user, &users)
        for (unsigned i = 0; i < lw_operand_count(user) && lw_primitive_of(unit, user) != LW_BARRIER; i++)
            if (LLVMGetOperand(user, i) == root)
                LLVMSetOperand(user, i, own);
}

/* Where each lane is a member of its own, their copies are interleaved if they can be, so that element k of all is one
 * vector. Otherwise they lie one after the other. */
void lw_copy_local(struct lw_unit *unit)
{
    if (unit->merged_groups <= 1)
        return;
    struct lw_list all = lw_instructions(unit, unit->kernel);
    unsigned granule = unit->member_row == 1 ? common_granule(unit, &all) : 0;
    struct lw_list roots = {0};
    lw_each(LLVMValueRef, value, &all)
        if (lw_primitive_of(unit, value) == LW_LOCAL_AT)
            lw_list_add(unit->pool, &roots, value);
        else if (lw_pointer_index(value) >= 0 && granule && is_local(lw_pointer_of(value)))
            LLVMSetAlignment(value, granule);
        else if (LLVMIsAGetElementPtrInst(value) && granule && is_local(value))
            spread(unit, value);
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++)
        if (unit->job->kernel->arguments[i].kind == LW_ARGUMENT_LOCAL)
            lw_list_add(unit->pool, &roots, LLVMGetParam(unit->kernel, i));
    lw_each(LLVMValueRef, root, &roots)
        move_root(unit, root, granule);
}
