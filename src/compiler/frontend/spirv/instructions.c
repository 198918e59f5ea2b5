/* Takes an instruction in hand, and has its rule's handler run. */
#include "abi/spirv.h"
#include "compiler/frontend/spirv/reader.h"

static uint32_t length_at(const struct lw_spv_reader *r, uint32_t at)
{
    return r->words[at] >> SpvWordCountShift;
}

static bool is_continuation(const struct lw_spv_reader *r, uint32_t at)
{
    uint32_t opcode = at < r->word_count ? r->words[at] & SpvOpCodeMask : SpvOpNop;
    return opcode == SpvOpTypeStructContinuedINTEL || opcode == SpvOpConstantCompositeContinuedINTEL ||
           opcode == SpvOpSpecConstantCompositeContinuedINTEL || opcode == LW_OP_COMPOSITE_CONSTRUCT_CONTINUED;
}

/* A composite with more parts than fit one instruction goes on in further ones. */
static void join_continuations(struct lw_spv_reader *r)
{
    struct lw_spv_instruction *now = &r->now;
    while (is_continuation(r, now->next))
        now->next += length_at(r, now->next);
    uint32_t *all = LW_NEW(r->unit.pool, uint32_t, now->next - now->at);
    now->operands = all;
    now->count = 0;
    for (uint32_t at = now->at; at < now->next; at += length_at(r, at)) {
        bool repeats_result = (r->words[at] & SpvOpCodeMask) == LW_OP_COMPOSITE_CONSTRUCT_CONTINUED;
        for (uint32_t i = repeats_result ? 3 : 1; i < length_at(r, at); i++)
            all[now->count++] = r->words[at + i];
    }
}

static struct lw_spv_id *take_id(struct lw_spv_reader *r)
{
    struct lw_spv_id *id = lw_spv_entry(r, lw_spv_word(r, 0));
    r->now.operands++;
    r->now.count--;
    return id;
}

void lw_spv_decode(struct lw_spv_reader *r, uint32_t at)
{
    uint32_t opcode = r->words[at] & SpvOpCodeMask;
    r->now = (struct lw_spv_instruction){.at = at,
                                         .next = at + length_at(r, at),
                                         .opcode = opcode,
                                         .operands = r->words + at + 1,
                                         .count = length_at(r, at) - 1,
                                         .rule = opcode < LW_SPV_OPCODES ? r->rules[opcode] : NULL};
    if (is_continuation(r, r->now.next))
        join_continuations(r);
    struct lw_spv_shape shape = lw_spv_shape_of(opcode);
    if (shape.has_type)
        r->now.type = lw_spv_expect(r, take_id(r), LW_SPV_TYPE)->type;
    if (shape.has_result)
        r->now.result = take_id(r);
}

void lw_spv_keep(struct lw_spv_reader *r, struct lw_list *instructions)
{
    struct lw_spv_instruction *kept = LW_NEW(r->unit.pool, struct lw_spv_instruction, 1);
    *kept = r->now;
    lw_list_add(r->unit.pool, instructions, kept);
}

LLVMValueRef lw_spv_ignore(struct lw_spv_reader *r)
{
    (void)r;
    return NULL;
}

static void define_value(struct lw_spv_reader *r, struct lw_spv_id *result, LLVMValueRef value)
{
    lw_spv_require(r, !value || LLVMTypeOf(value) == r->now.type->value, "the result type does not fit the operands");
    if (r->now.type->opcode == SpvOpTypeVoid)
        return;
    lw_spv_stored(r, r->now.type);
    result->kind = LW_SPV_VALUE;
    result->type = r->now.type;
    result->value = value;
    result->owner = r->function;
    result->is_volatile |= lw_spv_has(result, LW_SPV_VOLATILE);
}

/* Only conversions heed these. */
static bool has_idle_rounding(const struct lw_spv_reader *r)
{
    const struct lw_spv_id *result = r->now.result;
    bool converts = r->now.opcode >= SpvOpConvertFToU && r->now.opcode <= SpvOpSatConvertUToS;
    return result && !converts && r->now.type &&
           (lw_spv_has(result, LW_SPV_SATURATED) ||
            (lw_spv_has(result, LW_SPV_ROUNDING) && result->marks->operands[LW_SPV_ROUNDING] != SpvFPRoundingModeRTE));
}

void lw_spv_execute(struct lw_spv_reader *r)
{
    const struct lw_spv_rule *rule = r->now.rule;
    struct lw_spv_id *result = r->now.result;
    if (!rule && !lw_spv_name("Op", r->now.opcode))
        lw_spv_refuse(r, "this instruction");
    if (rule && rule->place != LW_SPV_ANYWHERE && (rule->place == LW_SPV_IN_BLOCKS) != (r->block != NULL))
        lw_spv_fail(r, "it must stand %s", r->block ? "outside functions" : "in a block");
    if (result) {
        bool is_announced = r->now.opcode == SpvOpTypePointer || r->now.opcode == LW_OP_TYPE_UNTYPED_POINTER;
        lw_spv_require(r, !result->at && (result->kind == LW_SPV_UNDEFINED || is_announced), "%%%u is defined twice",
                       result->number);
        result->at = r->now.at;
    }
    if (has_idle_rounding(r))
        lw_spv_refuse(r, "FPRoundingMode and SaturatedConversion here, but only on conversions");
    LLVMValueRef value = rule ? rule->handler(r) : lw_spv_defer(r, "this instruction");
    if (result && r->now.type && (value || result->home))
        define_value(r, result, value);
    if (result && result->kind == LW_SPV_UNDEFINED)
        result->kind = LW_SPV_OTHER;
}

static void find_definitions(struct lw_spv_reader *r)
{
    for (uint32_t at = LW_SPIRV_HEADER_WORDS; at < r->word_count; at += length_at(r, at)) {
        uint32_t opcode = r->words[at] & SpvOpCodeMask;
        struct lw_spv_shape shape = lw_spv_shape_of(opcode);
        if (opcode == SpvOpFunction)
            break;
        if (shape.has_result && length_at(r, at) > 1U + shape.has_type)
            lw_spv_entry(r, r->words[at + 1 + shape.has_type])->ahead = at;
    }
    r->has_looked_ahead = true;
}

/* Khronos's translator sometimes uses a type or constant before its definition, and other drivers let it. */
void lw_spv_read_ahead(struct lw_spv_reader *r, struct lw_spv_id *id)
{
    enum { MAX_DEPTH = 256 };
    if (!r->has_looked_ahead)
        find_definitions(r);
    uint32_t at = id->ahead;
    if (!at || id->at || r->function || r->depth == MAX_DEPTH)
        return;
    struct lw_spv_instruction user = r->now;
    id->ahead = 0;
    r->depth++;
    lw_spv_decode(r, at);
    lw_spv_execute(r);
    r->depth--;
    r->now = user;
}
