/* Rewrites each access that differs among work-items or rounds as root[32-bit index] + constant. Then an index with a
 * stride is contiguous whatever its type was, neighbours share their base, and a gather needs half the address
 * arithmetic.
 *
 *     (float *)((char *)p + 4 * (long)i + 8)
 * becomes
 *     &p[i] + 8, with i cut to 32 bits
 *
 * It relies on the root being the start of an object below 2 GiB, or near it, and on the access lying in that object.
 * On the way there a pointer may be anywhere, so only those that are accessed are cut. A kept function therefore keeps
 * each pointer as it is, and gets its root and index beside it where every call knows them. */
#include "compiler/analysis/address.h"
#include "compiler/passes/indices.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

static void index_access(struct lw_indexer *indexer, LLVMValueRef access)
{
    const struct lw_roots *roots = indexer->roots;
    struct lw_unit *unit = roots->shapes->unit;
    LLVMValueRef pointer = lw_pointer_of(access), root = lw_root_of(roots, pointer);
    bool is_fixed = lw_is_uniform(roots->shapes, pointer) && !lw_block_of(roots->shapes->graph, access)->loop;
    bool is_done = root == pointer || lw_is_indexed(unit, lw_address_at(unit, pointer).base);
    if (!root || is_done || (is_fixed && lw_width(unit) > 1) || !lw_apply(unit, LW_OPT_INDEX_POINTERS))
        return;
    struct lw_index index = lw_index_of(indexer, pointer);
    int64_t scale = lw_scale_of(roots, root), offset = (int32_t)index.constant * scale;
    if (llabs(offset) > LW_INDEX_SLACK)
        offset = 0;
    else
        index.constant = 0;
    lw_build_before(unit, access);
    LLVMValueRef base = lw_build_indexed(unit, root, (uint64_t)scale, lw_index_value(unit, index));
    LLVMSetOperand(access, (unsigned)lw_pointer_index(access), lw_offset(unit, base, offset));
}

static struct lw_indexer *indexer_at(const struct lw_map *indexer_of, LLVMValueRef call)
{
    return lw_map_get(indexer_of, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
}

/* The scale that the parameter's roots have in common, or 0 if some call knows none. */
static unsigned common_scale(const struct lw_map *indexer_of, LLVMValueRef function, unsigned parameter)
{
    unsigned scale = lw_is_pointer(LLVMTypeOf(LLVMGetParam(function, parameter))) ? UINT32_MAX : 0;
    lw_each_use(use, function) {
        const struct lw_roots *roots = indexer_at(indexer_of, LLVMGetUser(use))->roots;
        LLVMValueRef root = scale ? lw_root_of(roots, LLVMGetOperand(LLVMGetUser(use), parameter)) : NULL;
        scale = root ? LW_MIN(scale, lw_scale_of(roots, root)) : 0;
    }
    return scale;
}

static void pass_root(struct lw_indexer *indexer, LLVMValueRef call, unsigned parameter, unsigned scale, unsigned at)
{
    struct lw_unit *unit = indexer->roots->shapes->unit;
    LLVMValueRef pointer = LLVMGetOperand(call, parameter), root = lw_root_of(indexer->roots, pointer);
    struct lw_index index = lw_index_of(indexer, pointer);
    lw_build_before(unit, call);
    LLVMValueRef factor = lw_int(unit->i32, lw_scale_of(indexer->roots, root) / scale);
    LLVMSetOperand(call, at, LLVMBuildPointerCast(unit->builder, root, LLVMTypeOf(pointer), ""));
    LLVMSetOperand(call, at + 1, LLVMBuildMul(unit->builder, lw_index_value(unit, index), factor, ""));
}

/* Returns the function with its further parameters, and maps each old one that has them to root[index]. */
static LLVMValueRef receive_roots(struct lw_unit *unit, const struct lw_map *indexer_of, LLVMValueRef function,
                                  struct lw_map *stand_ins)
{
    unsigned count = LLVMCountParams(function), *scales = LW_NEW(unit->pool, unsigned, count);
    struct lw_list types = {0};
    for (unsigned i = 0; i < count; i++)
        if ((scales[i] = common_scale(indexer_of, function, i))) {
            lw_list_add(unit->pool, &types, LLVMTypeOf(LLVMGetParam(function, i)));
            lw_list_add(unit->pool, &types, unit->i32);
        }
    if (!types.count || !lw_is_enabled(unit, LW_OPT_INDEX_POINTERS))
        return function;
    function = lw_add_parameters(unit, function, &types);
    for (unsigned i = 0, at = count; i < count; at += scales[i++] ? 2 : 0) {
        if (!scales[i])
            continue;
        lw_each_use(use, function)
            pass_root(indexer_at(indexer_of, LLVMGetUser(use)), LLVMGetUser(use), i, scales[i], at);
        lw_build_at_entry(unit, function);
        LLVMValueRef root = LLVMGetParam(function, at);
        LLVMValueRef stand_in = lw_build_indexed(unit, root, scales[i], LLVMGetParam(function, at + 1));
        lw_map_set(unit->pool, stand_ins, LLVMGetParam(function, i), stand_in);
        lw_map_set(unit->pool, stand_ins, root, root);
    }
    return function;
}

/* Vectors of pointers that nobody reads would be the dearest part of many a call. */
static void drop_unused_arguments(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (!LLVMGetFirstUse(LLVMGetParam(function, i)))
            lw_each_use(use, function)
                LLVMSetOperand(LLVMGetUser(use), i, LLVMConstNull(LLVMTypeOf(LLVMGetParam(function, i))));
}

/* A call may have turned out dead since its function was listed. */
static void remove_dead_callees(struct lw_unit *unit)
{
    lw_remove_dead_functions(unit->module, unit->kernel);
    struct lw_map is_left = {0};
    lw_each_function(function, unit->module)
        lw_map_mark(unit->pool, &is_left, function);
    struct lw_list callees = {0};
    lw_each(struct lw_callee *, callee, &unit->callees)
        if (lw_map_get(&is_left, callee->function))
            lw_list_add(unit->pool, &callees, callee);
        else
            lw_map_set(unit->pool, &unit->callee_of, callee->function, NULL);
    unit->callees = callees;
}

/* LLVM writes max(id - 1, 0) as a subtraction that saturates, in which the rules for strides would see no clamp. */
static void spell_out_clamps(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, call, &all) {
        if (!lw_is_intrinsic(call, "llvm.usub.sat") || (LLVMTypeOf(call) != unit->i32 && LLVMTypeOf(call) != unit->i64))
            continue;
        LLVMValueRef least = LLVMGetOperand(call, 1);
        lw_build_before(unit, call);
        lw_replace(call, LLVMBuildSub(unit->builder, lw_intrinsic2(unit, "llvm.umax", LLVMGetOperand(call, 0), least),
                                      least, ""));
    }
}

void lw_index_accesses(struct lw_unit *unit)
{
    remove_dead_callees(unit);
    struct lw_list functions = lw_callees_first(unit);
    struct lw_map indexer_of = {0};
    for (unsigned i = functions.count; i-- > 0;) {
        struct lw_map stand_ins = {0};
        if (functions.items[i] != unit->kernel)
            functions.items[i] = receive_roots(unit, &indexer_of, functions.items[i], &stand_ins);
        spell_out_clamps(unit, functions.items[i]);
        const struct lw_graph *graph = lw_normalized_graph(unit, functions.items[i]);
        struct lw_indexer *indexer = LW_NEW(unit->pool, struct lw_indexer, 1);
        indexer->roots = lw_find_roots(lw_find_group_shapes(unit, graph), stand_ins);
        lw_map_set(unit->pool, &indexer_of, functions.items[i], indexer);
        lw_each(struct lw_block *, block, &graph->blocks)
            lw_each_instruction(access, block->ref)
                if (lw_pointer_index(access) >= 0)
                    index_access(indexer, access);
    }
    lw_each(LLVMValueRef, function, &functions) {
        lw_transform(unit, function, "early-cse,adce");
        drop_unused_arguments(function);
    }
}

void lw_index_pointers(struct lw_unit *unit)
{
    if (lw_width(unit) > 1)
        lw_index_accesses(unit);
}
