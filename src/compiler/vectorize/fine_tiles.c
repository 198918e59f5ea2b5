/* Turns each tile of the launch into tiles of the finer range that an uncoarsened or unflattened kernel runs over.
 *
 * A loop for each dimension of the launch, and then one for each that is new, takes pieces of the tile. They are as
 * large as suits the plan; or single work-items, in the order of the program's loops, if the arguments make the rounds
 * depend on each other. Last, a piece of a flat range is cut into whole rows, and the parts of one before and after
 * them. */
#include "compiler/ir/formula.h"
#include "compiler/ir/ir.h"
#include "compiler/vectorize/frame.h"
#include "compiler/vectorize/plan.h"

enum { LONGEST_PIECE = 1 << 20 }; /* a multiple of every step */
enum { TALL_ROWS = 256 };

/* In which the plan sees a dimension of the launch; it may be past the last. */
static unsigned fine_dimension(const struct lw_fine_range *fine, unsigned dimension)
{
    for (unsigned i = 0; i < fine->axis_count; i++)
        dimension += fine->axes[i].dimension < 0;
    return dimension;
}

static uint64_t factor_of(const struct lw_fine_range *fine, unsigned dimension)
{
    for (unsigned i = 0; i < fine->axis_count; i++)
        if (fine->axes[i].dimension == (int)dimension)
            return (uint64_t)fine->axes[i].rounds;
    return 1;
}

/* Private memory for a whole piece must be bounded, and the plan may want its tiles narrow. */
static uint64_t piece_of(const struct lw_unit *unit, unsigned dimension)
{
    return unit->has_barriers || (lw_long_dimension(unit) && !dimension) ? unit->plan->step[dimension] : LONGEST_PIECE;
}

static void begin_pieces(struct lw_unit *unit, struct lw_frame *frame, unsigned dimension, LLVMValueRef first,
                         LLVMValueRef count, LLVMValueRef length)
{
    struct lw_piece_loop *loop = &frame->pieces[frame->piece_count++];
    *loop = (struct lw_piece_loop){lw_begin_loop(unit, lw_int(unit->i64, 0)), length, count};
    if (dimension >= 3)
        return;
    LLVMValueRef left = LLVMBuildSub(unit->builder, count, loop->loop.index, "");
    frame->first_id[dimension] = LLVMBuildAdd(unit->builder, first, loop->loop.index, "");
    frame->size[dimension] =
        LLVMBuildTrunc(unit->builder, lw_intrinsic2(unit, "llvm.umin", left, length), unit->i32, "");
}

static void begin_rows(struct lw_unit *unit, struct lw_frame *frame)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef one = lw_int(unit->i64, 1), length = lw_build_formula(unit, unit->fine.row_length, frame->arguments);
    begin_pieces(unit, frame, 3, NULL, LLVMBuildZExt(builder, frame->size[2], unit->i64, ""), one);
    frame->first_id[2] = frame->first_id[1];
    frame->size[2] = frame->size[1];

    LLVMValueRef count = LLVMBuildZExt(builder, frame->size[0], unit->i64, "");
    struct lw_counted_loop loop = lw_begin_loop(unit, lw_int(unit->i64, 0));
    LLVMValueRef id = LLVMBuildAdd(builder, frame->first_id[0], loop.index, "");
    LLVMValueRef x = LLVMBuildURem(builder, id, length, ""), left = LLVMBuildSub(builder, count, loop.index, "");
    LLVMValueRef columns = lw_intrinsic2(unit, "llvm.umin", left, LLVMBuildSub(builder, length, x, ""));
    LLVMValueRef rows = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, columns, length, ""),
                                        LLVMBuildUDiv(builder, left, length, ""), one, "");
    frame->pieces[frame->piece_count++] = (struct lw_piece_loop){loop, LLVMBuildMul(builder, rows, columns, ""), count};
    frame->first_id[1] = LLVMBuildUDiv(builder, id, length, "");
    frame->size[1] = LLVMBuildTrunc(builder, rows, unit->i32, "");
    begin_pieces(unit, frame, 0, x, columns, lw_int(unit->i64, (int64_t)piece_of(unit, 0)));
}

void lw_return_if_idle(struct lw_unit *unit, const struct lw_frame *frame)
{
    for (unsigned i = 0; i < unit->fine.axis_count; i++) {
        LLVMValueRef count = lw_build_formula(unit, unit->fine.axes[i].count, frame->arguments);
        LLVMBasicBlockRef busy = lw_new_block(unit, "busy"), idle = lw_new_block(unit, "idle");
        lw_branch_likely(unit, LLVMBuildIsNotNull(unit->builder, count, ""), busy, idle);
        LLVMPositionBuilderAtEnd(unit->builder, idle);
        LLVMBuildRetVoid(unit->builder);
        LLVMPositionBuilderAtEnd(unit->builder, busy);
    }
}

void lw_begin_fine_tiles(struct lw_unit *unit, struct lw_frame *frame)
{
    const struct lw_fine_range *fine = &unit->fine;
    const struct lw_frame coarse = *frame;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef are_apart = lw_int(unit->i1, 1), one = lw_int(unit->i64, 1);
    for (unsigned i = 0; i < fine->axis_count; i++)
        are_apart =
            LLVMBuildAnd(builder, are_apart, lw_build_formula(unit, fine->axes[i].are_apart, frame->arguments), "");
    for (unsigned dimension = 3; fine->axis_count && dimension-- > 0;) {
        LLVMValueRef factor = lw_int(unit->i64, (int64_t)factor_of(fine, dimension));
        LLVMValueRef count =
            LLVMBuildMul(builder, LLVMBuildZExt(builder, coarse.size[dimension], unit->i64, ""), factor, "");
        unsigned own = fine_dimension(fine, dimension);
        begin_pieces(unit, frame, own, LLVMBuildMul(builder, coarse.first_id[dimension], factor, ""), count,
                     own < 3 ? LLVMBuildSelect(builder, are_apart, count, one, "") : one);
    }
    for (unsigned i = 0, own = fine_dimension(fine, 0); i < fine->axis_count; i++) {
        if (fine->axes[i].dimension >= 0)
            continue;
        LLVMValueRef length = lw_int(unit->i64, (int64_t)piece_of(unit, --own));
        begin_pieces(unit, frame, own, lw_int(unit->i64, 0),
                     lw_build_formula(unit, fine->axes[i].count, frame->arguments),
                     LLVMBuildSelect(builder, are_apart, length, one, ""));
    }
    if (fine->row_length)
        begin_rows(unit, frame);
}

void lw_end_fine_tiles(struct lw_unit *unit, struct lw_frame *frame)
{
    while (frame->piece_count) {
        const struct lw_piece_loop *loop = &frame->pieces[--frame->piece_count];
        lw_end_loop_by(unit, loop->loop, loop->length, loop->count);
    }
}

void lw_describe_coarse_tiles(struct lw_unit *unit)
{
    const struct lw_fine_range *fine = &unit->fine;
    struct lw_code *code = &unit->code;
    unsigned added = fine_dimension(fine, 0);
    code->rows.shortest = unit->request.is_uncoarsened ? 0 : LW_LONG_LOOP;
    if (fine->row_length) {
        code->rows.in_tile = code->long_dimension == 1 || unit->has_barriers ? TALL_ROWS : code->step[1];
        code->rows.in_pack = unit->request.is_uncoarsened ? 0 : code->step[1];
        code->rows.fused = factor_of(fine, 0);
        code->step[1] = code->step[2];
        code->step[0] = code->step[2] = 1;
        code->long_dimension /= 2;
    }
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        uint64_t factor = factor_of(fine, dimension), step = dimension + added < 3 ? code->step[dimension + added] : 1;
        code->step[dimension] = LW_MAX(step >> __builtin_ctzll(factor), 1);
        code->item_bytes *= factor * (dimension < added ? piece_of(unit, dimension) : 1);
        code->item_cost *= factor * !added;
    }
    code->long_dimension -= LW_MIN(added, code->long_dimension);
}
