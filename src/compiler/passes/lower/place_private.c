/* Moves private variables to private memory. Where every access is in sight, the work-items' copies are interleaved
 * granule by granule, so that all lanes reading element i read one vector. Otherwise each has its own run of bytes.
 *
 *     int a[4]; ... a[i]
 * becomes
 *     memory[i * slots + slot]
 *
 * Interleaving relies on nothing seeing a variable's addresses. So it is not done where a pointer into it is stored,
 * passed to a kept call, made a number, or mixed with one of another origin. No other thread may reach private
 * memory. */
#include "compiler/analysis/address.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/indices.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/private_memory.h"

enum { LARGEST_PACK = 256 }; /* work-items */

struct variable {
    LLVMValueRef alloca;
    struct lw_list accesses;
    uint64_t votes[4]; /* for granules of 1, 2, 4 and 8 bytes */
    bool escapes;
    unsigned offset, granule;
};

static void note_use(const struct lw_roots *roots, struct variable *variable, LLVMValueRef user, unsigned operand)
{
    struct lw_unit *unit = roots->shapes->unit;
    if (lw_is_plain_access(unit, user) && lw_pointer_index(user) == (int)operand) {
        uint64_t size = lw_size_of(unit, lw_access_type(user));
        unsigned alignment = lw_alignment_of(roots, LLVMGetOperand(user, operand));
        unsigned depth = lw_block_of(roots->shapes->graph, user)->depth;
        variable->votes[__builtin_ctzll(size | alignment | 8)] += (uint64_t)1 << LW_MIN(3 * depth, 30);
        lw_list_add(unit->pool, &variable->accesses, user);
    } else if (LLVMIsAICmpInst(user)) {
        variable->escapes |= lw_root_of(roots, LLVMGetOperand(user, !operand)) != variable->alloca;
    } else {
        variable->escapes |= !lw_is_pointer(LLVMTypeOf(user)) || lw_root_of(roots, user) != variable->alloca;
    }
}

static LLVMValueRef shifted(struct lw_unit *unit, LLVMValueRef index, unsigned scale, unsigned granule)
{
    int bits = __builtin_ctz(granule);
    if (scale >= granule)
        return scale == granule ? index : LLVMBuildMul(unit->builder, index, lw_int(unit->i32, scale >> bits), "");
    return LLVMBuildLShr(unit->builder, index, lw_int(unit->i32, bits - __builtin_ctz(scale)), "");
}

/* The address of `size` aligned bytes, `extra` bytes after `index`. */
static LLVMValueRef piece_address(struct lw_unit *unit, const struct variable *variable, LLVMValueRef index,
                                  unsigned scale, unsigned extra, unsigned size)
{
    LLVMBuilderRef builder = unit->builder;
    unsigned granule = variable->granule;
    if (size == granule || scale >= granule) {
        LLVMValueRef element = shifted(unit, index, scale, granule);
        unsigned granules = extra >> __builtin_ctz(granule), rest = extra & (granule - 1);
        if (granules)
            element = LLVMBuildAdd(builder, element, lw_int(unit->i32, granules), "");
        return lw_offset(unit, lw_build_private_address(unit, variable->offset, granule, element), rest);
    }
    LLVMValueRef byte = LLVMBuildAdd(builder, shifted(unit, index, scale, 1), lw_int(unit->i32, extra), "");
    LLVMValueRef whole = lw_build_private_address(unit, variable->offset, granule, shifted(unit, byte, 1, granule));
    LLVMValueRef start = shifted(unit, LLVMGetOperand(whole, 1), granule, 1);
    LLVMValueRef within = LLVMBuildAnd(builder, byte, lw_int(unit->i32, granule - 1), "");
    return lw_build_indexed(unit, LLVMGetOperand(whole, 0), 1, LLVMBuildAdd(builder, start, within, ""));
}

/* An access that may cross a granule is made in pieces that cannot. */
static void interleave(struct lw_roots *roots, const struct variable *variable, LLVMValueRef access, LLVMValueRef index)
{
    struct lw_unit *unit = roots->shapes->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = lw_access_type(access);
    unsigned size = (unsigned)lw_size_of(unit, type), scale = lw_scale_of(roots, variable->alloca);
    unsigned step = 1U << __builtin_ctz(size | LLVMGetAlignment(access) | variable->granule);
    lw_build_before(unit, access);
    if (step == size) {
        LLVMSetOperand(access, (unsigned)lw_pointer_index(access),
                       piece_address(unit, variable, index, scale, 0, size));
        LLVMSetAlignment(access, size);
        return;
    }
    LLVMTypeRef whole = LLVMIntTypeInContext(unit->context, 8 * size);
    LLVMTypeRef piece = LLVMIntTypeInContext(unit->context, 8 * step);
    bool is_load = lw_opcode(access) == LLVMLoad;
    LLVMValueRef bits = is_load ? lw_int(whole, 0) : lw_reinterpret(unit, LLVMGetOperand(access, 0), whole);
    for (unsigned at = 0; at < size; at += step) {
        LLVMValueRef address = piece_address(unit, variable, index, scale, at, step), shift = lw_int(whole, 8L * at);
        if (!is_load) {
            lw_store(unit, LLVMBuildTrunc(builder, LLVMBuildLShr(builder, bits, shift, ""), piece, ""), address, step);
            continue;
        }
        LLVMValueRef part = LLVMBuildZExt(builder, lw_load(unit, piece, address, step), whole, "");
        bits = LLVMBuildOr(builder, bits, LLVMBuildShl(builder, part, shift, ""), "");
    }
    if (is_load)
        LLVMReplaceAllUsesWith(access, lw_reinterpret(unit, bits, type));
    LLVMInstructionEraseFromParent(access);
}

static bool is_large(const struct lw_unit *unit, uint64_t size)
{
    return size * (unit->has_barriers ? lw_group_items(unit) + LW_SPARE_ITEMS : LARGEST_PACK) >= LW_SMALL_LIMIT;
}

/* The pointers into an interleaved variable live on only to be compared with each other, so any base will do. */
static LLVMValueRef place(struct lw_unit *unit, struct variable *variable)
{
    unsigned best = 0;
    for (unsigned i = 1; i < LW_COUNT(variable->votes); i++)
        best = variable->votes[i] > variable->votes[best] ? i : best;
    variable->granule = 1U << best;
    uint64_t size = LW_MAX(lw_variable_size(unit, variable->alloca), 1);
    variable->escapes = variable->escapes || is_large(unit, size) || !lw_apply(unit, LW_OPT_INTERLEAVE_PRIVATE);
    unit->has_large_private |= is_large(unit, size);
    unsigned alignment = variable->escapes ? LLVMGetAlignment(variable->alloca) : 8;
    size = LW_ROUND_UP(size, alignment);
    variable->offset = lw_reserve_private(unit, size, alignment);

    lw_build_before(unit, variable->alloca);
    if (!variable->escapes)
        return lw_build_private_start(unit, variable->offset);
    LLVMValueRef slot =
        LLVMBuildZExt(unit->builder, lw_call_primitive(unit, LW_SLOT, unit->i32, NULL, 0), unit->i64, "");
    return lw_element_at(unit, LLVMArrayType2(unit->i8, size), lw_build_private_start(unit, variable->offset), slot);
}

static struct lw_list find_variables(struct lw_unit *unit, const struct lw_list *all, struct lw_map *variable_of)
{
    struct lw_list variables = {0};
    lw_each(LLVMValueRef, alloca, all)
        if (LLVMIsAAllocaInst(alloca)) {
            struct variable *variable = LW_NEW(unit->pool, struct variable, 1);
            *variable = (struct variable){.alloca = alloca, .escapes = lw_width(unit) == 1};
            lw_list_add(unit->pool, &variables, variable);
            lw_map_set(unit->pool, variable_of, alloca, variable);
        }
    return variables;
}

/* All indices come first, each held by a `freeze`, since an index may be a load that interleave() replaces. */
static void interleave_all(struct lw_roots *roots, const struct lw_list *variables)
{
    struct lw_unit *unit = roots->shapes->unit;
    struct lw_indexer indexer = {.roots = roots};
    struct lw_map index_of = {0};
    lw_each(struct variable *, variable, variables)
        lw_each(LLVMValueRef, access, &variable->accesses) {
            LLVMValueRef pointer = lw_pointer_of(access);
            struct lw_index index = lw_index_of(&indexer, pointer);
            /* What the source claims of an access may be false. */
            LLVMSetAlignment(access, lw_alignment_of(roots, pointer));
            lw_build_before(unit, access);
            lw_map_set(unit->pool, &index_of, access, LLVMBuildFreeze(unit->builder, lw_index_value(unit, index), ""));
        }
    lw_each(struct variable *, variable, variables)
        lw_each(LLVMValueRef, access, &variable->accesses) {
            LLVMValueRef held = lw_map_get(&index_of, access);
            interleave(roots, variable, access, LLVMGetOperand(held, 0));
            LLVMInstructionEraseFromParent(held);
        }
}

/* A scalar function's variables stay in LLVM's sight, so their fills stay too, with a length of 0 that it cannot see.
 */
static void drop_fill(struct lw_unit *unit, LLVMValueRef fill)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(fill));
    if (function == unit->kernel || lw_find_callee(unit, function)) {
        LLVMInstructionEraseFromParent(fill);
        return;
    }
    lw_build_before(unit, fill);
    LLVMSetOperand(fill, 2, lw_conceal(unit, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(fill, 2)))));
}

/* See initialize_variables.c. */
static void drop_fills(struct lw_unit *unit)
{
    LLVMValueRef unset = LLVMGetNamedFunction(unit->module, "lw.unset");
    struct lw_list calls = unset ? lw_users(unit, unset) : (struct lw_list){0};
    lw_each(LLVMValueRef, call, &calls) {
        struct lw_list users = lw_users(unit, call);
        lw_each(LLVMValueRef, user, &users)
            if (LLVMIsAMemSetInst(user) && LLVMGetOperand(user, 1) == call)
                drop_fill(unit, user);
        lw_replace(call, lw_int(unit->i8, 0));
    }
}

static void place_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_map variable_of = {0};
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_list all = lw_instructions(unit, function), variables = find_variables(unit, &all, &variable_of);
    if (!variables.count)
        return;
    struct lw_roots *roots = lw_find_roots(lw_find_group_shapes(unit, graph), (struct lw_map){0});
    lw_each(LLVMValueRef, user, &all)
        for (unsigned i = 0; i < lw_operand_count(user); i++) {
            LLVMValueRef operand = LLVMGetOperand(user, i);
            LLVMValueRef root = lw_is_pointer(LLVMTypeOf(operand)) ? lw_root_of(roots, operand) : NULL;
            if (root && LLVMIsAAllocaInst(root))
                note_use(roots, lw_map_get(&variable_of, root), user, i);
        }

    struct lw_map base_of = {0};
    lw_each(struct variable *, variable, &variables) {
        lw_map_set(unit->pool, &base_of, variable, place(unit, variable));
        if (variable->escapes)
            variable->accesses.count = 0;
    }
    interleave_all(roots, &variables);
    lw_each(struct variable *, variable, &variables)
        lw_replace(variable->alloca, lw_map_get(&base_of, variable));
    lw_transform(unit, function, "adce");
}

void lw_place_private(struct lw_unit *unit)
{
    drop_fills(unit);
    lw_each(struct lw_callee *, callee, &unit->callees) {
        place_in(unit, callee->function);
        callee->item_bytes = unit->item_bytes;
        unit->item_bytes = 0;
    }
    place_in(unit, unit->kernel);
}
