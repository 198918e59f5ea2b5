/* Loads whose lanes lie within a few registers' worth of memory: that is loaded whole, and permuted. This serves small
 * constant tables, and clamped or mirrored neighbours in local memory.
 *
 *     table[i]
 * becomes
 *     permute(table[0 .. 16],  i)
 *
 * A table is a constant of the program, so nobody writes it. Local memory is one thread's, and has margins for what
 * is read beside it. A pointer of unknown origin is neither. */
#include "abi/launch.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/speculation.h"
#include "compiler/analysis/tables.h"
#include "compiler/vectorize/widen.h"

#include <stdlib.h>

enum { WORD = 4, MOST_REGISTERS = 2 * LW_MOST_PERMUTES };

static LLVMTypeRef register_type(const struct lw_unit *unit)
{
    return LLVMVectorType(unit->i32, unit->target->register_bytes / WORD);
}

/* The first lanes of a vector, or the vector with zeros after it. */
static LLVMValueRef resized(struct lw_unit *unit, LLVMValueRef vector, unsigned lanes)
{
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(vector));
    int picks[LW_MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        picks[lane] = (int)LW_MIN(lane, length);
    return lw_shuffle(unit, vector, LLVMConstNull(LLVMTypeOf(vector)), picks, lanes);
}

/* `count` is a multiple of lw_registers_a_permute. */
static LLVMValueRef pick_words(struct lw_widener *w, const LLVMValueRef *registers, unsigned count,
                               LLVMValueRef indices)
{
    struct lw_unit *unit = w->unit;
    unsigned each = lw_registers_a_permute(unit), words = unit->target->register_bytes / WORD;
    LLVMValueRef picked[MOST_REGISTERS];
    indices = resized(unit, indices, words);
    for (unsigned i = 0; i < count; i += each) {
        LLVMValueRef arguments[] = {registers[i], indices, registers[i + each - 1]};
        picked[i / each] = lw_intrinsic(unit, unit->target->permute, arguments, 1 + each);
    }
    indices = LLVMBuildLShr(w->builder, indices, lw_int(LLVMTypeOf(indices), __builtin_ctz(each * words)), "");
    return resized(unit, lw_build_choice(unit, picked, count / each, indices), w->lanes);
}

/* The elements of the load's type that have these numbers in the registers. */
static LLVMValueRef pick(struct lw_widener *w, LLVMValueRef load, const LLVMValueRef *registers, unsigned count,
                         LLVMValueRef indices)
{
    LLVMBuilderRef builder = w->builder;
    int64_t size = (int64_t)lw_size_of(w->unit, LLVMTypeOf(load));
    LLVMTypeRef type = LLVMTypeOf(indices),
                bits = lw_wide_type(w, LLVMIntTypeInContext(w->unit->context, 8 * (unsigned)size));
    LLVMValueRef found;
    if (size > WORD) {
        indices = LLVMBuildAdd(builder, indices, indices, "");
        LLVMValueRef low = pick_words(w, registers, count, indices);
        LLVMValueRef high = pick_words(w, registers, count, LLVMBuildAdd(builder, indices, lw_int(type, 1), ""));
        int picks[2 * LW_MAX_LANES];
        for (unsigned i = 0; i < 2 * w->lanes; i++)
            picks[i] = (int)(i / 2 + i % 2 * w->lanes);
        found = LLVMBuildBitCast(builder, lw_shuffle(w->unit, low, high, picks, 2 * w->lanes), bits, "");
    } else {
        LLVMValueRef within = LLVMBuildAnd(builder, indices, lw_int(type, WORD / size - 1), "");
        found = pick_words(w, registers, count, LLVMBuildUDiv(builder, indices, lw_int(type, WORD / size), ""));
        found = LLVMBuildLShr(builder, found, LLVMBuildMul(builder, within, lw_int(type, 8 * size), ""), "");
        found = LLVMBuildTrunc(builder, found, bits, "");
    }
    return lw_reinterpret(w->unit, found, lw_wide_type(w, LLVMTypeOf(load)));
}

static LLVMValueRef indices_of(struct lw_widener *w, LLVMValueRef load, unsigned part)
{
    LLVMValueRef index = LLVMGetOperand(lw_address_of(w->unit, load).base, 1);
    return LLVMBuildFreeze(w->builder, lw_vector(w, index, part), "");
}

LLVMValueRef lw_look_up(struct lw_widener *w, LLVMValueRef load, unsigned part)
{
    struct lw_unit *unit = w->unit;
    struct lw_address address = lw_address_of(unit, load);
    uint64_t permutes = lw_table_permutes(w->shapes, load), each = lw_registers_a_permute(unit);
    if (!permutes)
        return NULL;
    int64_t step = lw_permutable_step(w->shapes, load), size = (int64_t)lw_size_of(unit, LLVMTypeOf(load));
    LLVMValueRef table = LLVMGetOperand(address.base, 0);
    uint64_t bytes = lw_size_of(unit, LLVMGlobalGetValueType(table));
    uint32_t words[MOST_REGISTERS][LW_MAX_LANES] = {0};
    permutes /= size > WORD ? 2 : 1;
    LLVMValueRef registers[MOST_REGISTERS], numbers[LW_MAX_LANES];
    for (uint64_t i = 0, at = 0; i < permutes * each; i++, at = LW_MIN(at + unit->target->register_bytes, bytes)) {
        if (!lw_read_constant(unit->layout, LLVMGetInitializer(table), at,
                              LW_MIN(bytes - at, unit->target->register_bytes), (char *)words[i]))
            return NULL;
        for (unsigned word = 0; word < unit->target->register_bytes / WORD; word++)
            numbers[word] = lw_int(unit->i32, (int32_t)words[i][word]);
        registers[i] = LLVMConstVector(numbers, unit->target->register_bytes / WORD);
    }
    lw_apply(unit, LW_OPT_PICK_ELEMENTS);
    LLVMValueRef indices = indices_of(w, load, part);
    indices = LLVMBuildMul(w->builder, indices, lw_int(LLVMTypeOf(indices), step), "");
    indices = LLVMBuildAdd(w->builder, indices, lw_int(LLVMTypeOf(indices), address.offset / size), "");
    return pick(w, load, registers, (unsigned)(permutes * each), indices);
}

bool lw_may_lie_near(struct lw_widener *w, LLVMValueRef load)
{
    int64_t size = (int64_t)lw_size_of(w->unit, LLVMTypeOf(load));
    return size <= WORD && lw_permutable_step(w->shapes, load) == 1 && lw_is_scratch(w->unit, load) &&
           llabs(lw_likely_stride(w->shapes, load)) == size && lw_apply(w->unit, LW_OPT_PICK_ELEMENTS);
}

/* The two registers begin half a vector before the lower of the outer lanes, so they also hold a reflection. If a lane
 * that is on lies in them, the rest is within the margins of scratch memory; a vector with none reads at the start. */
struct lw_versions lw_load_if_near(struct lw_widener *w, LLVMValueRef load)
{
    struct lw_unit *unit = w->unit;
    struct lw_address address = lw_address_of(unit, load);
    LLVMValueRef starts[LW_MAX_PARTS] = {0}, within[LW_MAX_PARTS] = {0}, strays[LW_MAX_PARTS] = {0};
    int64_t size = (int64_t)lw_size_of(unit, LLVMTypeOf(load)), bytes = unit->target->register_bytes;
    unsigned parts = lw_distinct_parts(w, load);
    _Static_assert(2 * LW_MAX_LANES * WORD <= LW_SCRATCH_MARGIN, "the registers may reach into a margin");
    for (unsigned part = 0; part < parts; part++) {
        LLVMValueRef indices = indices_of(w, load, part);
        LLVMValueRef first = LLVMBuildExtractElement(w->builder, indices, lw_int(unit->i64, 0), "");
        LLVMValueRef last = LLVMBuildExtractElement(w->builder, indices, lw_int(unit->i64, w->lanes - 1), "");
        starts[part] = LLVMBuildSub(w->builder, lw_intrinsic2(unit, "llvm.smin", first, last),
                                    lw_int(unit->i32, w->lanes / 2), "");
        within[part] = LLVMBuildSub(w->builder, indices, lw_splat(unit, starts[part], w->lanes), "");
        strays[part] =
            LLVMBuildICmp(w->builder, LLVMIntUGE, within[part], lw_int(LLVMTypeOf(indices), 2 * bytes / size), "");
        if (!w->masks)
            continue;
        strays[part] = LLVMBuildAnd(w->builder, strays[part], w->masks[part], "");
        starts[part] = LLVMBuildSelect(w->builder, lw_any_on(w, &w->masks[part], 1), starts[part],
                                       lw_int(unit->i32, -address.offset / size), "");
    }
    struct lw_versions versions = lw_if_fast(w, LLVMBuildNot(w->builder, lw_any_on(w, strays, parts), ""), false);
    LLVMValueRef *forms = lw_new_forms(w, load), root = lw_scalar(w, LLVMGetOperand(address.base, 0), 0);
    for (unsigned part = 0; part < parts; part++) {
        LLVMValueRef at = lw_offset(unit, lw_element_at(unit, LLVMTypeOf(load), root, starts[part]), address.offset);
        LLVMValueRef registers[] = {lw_load(unit, register_type(unit), at, 1),
                                    lw_load(unit, register_type(unit), lw_offset(unit, at, bytes), 1)};
        forms[part] = pick(w, load, registers, LW_COUNT(registers), within[part]);
    }
    lw_share_rows(w, load, forms);
    lw_else_slow(w, &versions, (void *[]){load}, 1);
    return versions;
}
