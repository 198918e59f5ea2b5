/* Keeps the decorations that have an effect with their ids, passes over hints, and refuses the rest. */
#include "compiler/frontend/spirv/reader.h"

enum { MAX_ALIGNMENT = 1 << 29 };

static const struct effect {
    uint32_t decoration;
    enum lw_spv_mark mark;
    bool has_operand;
} effects[] = {
    {SpvDecorationSpecId, LW_SPV_SPEC_ID, true},
    {SpvDecorationCPacked, LW_SPV_PACKED},
    {SpvDecorationBuiltIn, LW_SPV_BUILT_IN, true},
    {SpvDecorationRestrict, LW_SPV_RESTRICT},
    {SpvDecorationVolatile, LW_SPV_VOLATILE},
    {SpvDecorationConstant, LW_SPV_CONSTANT},
    {SpvDecorationSaturatedConversion, LW_SPV_SATURATED},
    {SpvDecorationFPRoundingMode, LW_SPV_ROUNDING, true},
    {SpvDecorationLinkageAttributes, LW_SPV_LINKAGE, true},
    {SpvDecorationAlignment, LW_SPV_ALIGNMENT, true},
    {SpvDecorationAlignmentId, LW_SPV_ALIGNMENT_ID, true},
    {SpvDecorationArrayStride, LW_SPV_STRIDE, true},
    {LW_SPV_MAX_ERROR_DECORATION, LW_SPV_MAX_ERROR, true},
    {SpvDecorationNoSignedWrap, LW_SPV_NO_SIGNED_WRAP},
    {6147, LW_SPV_HOST_ACCESS, true}, /* HostAccessINTEL, as first proposed and as published */
    {6188, LW_SPV_HOST_ACCESS, true},
};

static const struct {
    SpvFunctionParameterAttribute attribute;
    enum lw_spv_mark mark;
} parameter_effects[] = {
    {SpvFunctionParameterAttributeZext, LW_SPV_ZERO_EXTENDED},
    {SpvFunctionParameterAttributeByVal, LW_SPV_BY_VALUE},
    {SpvFunctionParameterAttributeNoAlias, LW_SPV_RESTRICT},
    {SpvFunctionParameterAttributeNoWrite, LW_SPV_NOT_WRITTEN},
};

/* Promises, permissions and advice: to forget them changes no result. Each is a range of numbers. */
static const struct {
    uint32_t first, last;
} hints[] = {
    {SpvDecorationRelaxedPrecision},
    {SpvDecorationAliased},
    {SpvDecorationCoherent, SpvDecorationUniformId},
    {SpvDecorationFPFastMathMode},
    {SpvDecorationNoContraction}, /* no instructions are ever fused */
    {SpvDecorationMaxByteOffset},
    {SpvDecorationMaxByteOffsetId},
    {SpvDecorationNoUnsignedWrap},
    {SpvDecorationReferencedIndirectlyINTEL},
    {SpvDecorationClobberINTEL, SpvDecorationSideEffectsINTEL},
    {SpvDecorationStackCallINTEL},
    {SpvDecorationUserSemantic, SpvDecorationUserTypeGOOGLE},
    {5825, 5921}, /* the memories, loops and caches of FPGAs; alias scopes */
    {5940},       /* RuntimeAlignedINTEL */
    {6148, 6151}, /* a variable's place in an FPGA */
    {6172, 6191}, /* the same, and the interfaces of an FPGA's kernel */
    {6409},       /* ArgumentAttributeINTEL */
    {6442, 6443}, /* CacheControlLoadINTEL and CacheControlStoreINTEL */
};

bool lw_spv_has(const struct lw_spv_id *id, enum lw_spv_mark mark)
{
    return id->marks && id->marks->present >> mark & 1;
}

unsigned lw_spv_alignment(struct lw_spv_reader *r, const struct lw_spv_id *id, LLVMTypeRef type)
{
    uint64_t alignment = lw_spv_has(id, LW_SPV_ALIGNMENT) ? id->marks->operands[LW_SPV_ALIGNMENT] : 0;
    if (lw_spv_has(id, LW_SPV_ALIGNMENT_ID))
        alignment = lw_spv_number(r, id->marks->operands[LW_SPV_ALIGNMENT_ID]);
    /* LLVM 22's back end writes 128 as a signed byte. */
    alignment &= -alignment;
    if (alignment > MAX_ALIGNMENT)
        lw_spv_refuse(r, "an alignment of more than 512 MiB");
    return LW_MAX((unsigned)alignment, LLVMABIAlignmentOfType(r->unit.layout, type));
}

static struct lw_spv_marks *mark(struct lw_spv_reader *r, struct lw_spv_id *id, enum lw_spv_mark mark, uint32_t operand)
{
    lw_spv_require(r, id->kind == LW_SPV_UNDEFINED || id->kind >= LW_SPV_STRING, "it follows the definition of %%%u",
                   id->number);
    if (!id->marks)
        id->marks = LW_NEW(r->unit.pool, struct lw_spv_marks, 1);
    id->marks->present |= 1U << mark;
    id->marks->operands[mark] = operand;
    return id->marks;
}

static void apply(struct lw_spv_reader *r, struct lw_spv_id *target, const struct effect *effect, uint32_t index)
{
    const char *symbol = effect->mark == LW_SPV_LINKAGE ? lw_spv_string(r, &index) : NULL;
    struct lw_spv_marks *marks = mark(r, target, effect->mark, effect->has_operand ? lw_spv_word(r, index) : 0);
    if (symbol) {
        marks->symbol = symbol;
        lw_spv_keep(r, &r->linkages);
    }
    if (effect->mark == LW_SPV_HOST_ACCESS)
        marks->host_name = lw_spv_string(r, &(uint32_t){index + 1});
}

static bool is_hint(uint32_t decoration)
{
    for (size_t i = 0; i < LW_COUNT(hints); i++)
        if (decoration >= hints[i].first && decoration <= LW_MAX(hints[i].first, hints[i].last))
            return true;
    return false;
}

/* The rule's code is the position of the decoration. That of a member counts for its whole struct. */
static LLVMValueRef decorate(struct lw_spv_reader *r)
{
    struct lw_spv_id *target = lw_spv_entry(r, lw_spv_word(r, 0));
    uint32_t index = (uint32_t)r->now.rule->code, decoration = lw_spv_word(r, index);
    for (size_t i = 0; i < LW_COUNT(effects); i++) {
        if (effects[i].decoration == decoration) {
            apply(r, target, &effects[i], index + 1);
            return NULL;
        }
    }
    if (decoration != SpvDecorationFuncParamAttr && !is_hint(decoration))
        lw_spv_refuse(r, lw_spv_term(r, "Decoration", decoration));
    for (size_t i = 0; decoration == SpvDecorationFuncParamAttr && i < LW_COUNT(parameter_effects); i++)
        if (parameter_effects[i].attribute == lw_spv_word(r, index + 1))
            mark(r, target, parameter_effects[i].mark, 0);
    return NULL;
}

/* The rule's code is the number of words of each target. */
static LLVMValueRef decorate_as_group(struct lw_spv_reader *r)
{
    const struct lw_spv_id *group = lw_spv_entry(r, lw_spv_word(r, 0));
    lw_spv_require(r, group->at && (r->words[group->at] & SpvOpCodeMask) == SpvOpDecorationGroup,
                   "%%%u is no decoration group", group->number);
    for (uint32_t i = 1; i < r->now.count; i += (uint32_t)r->now.rule->code) {
        struct lw_spv_id *target = lw_spv_entry(r, lw_spv_word(r, i));
        for (enum lw_spv_mark each = 0; each < LW_SPV_MARKS; each++)
            if (lw_spv_has(group, each))
                mark(r, target, each, group->marks->operands[each]);
        if (lw_spv_has(group, LW_SPV_LINKAGE))
            target->marks->symbol = group->marks->symbol;
        if (lw_spv_has(group, LW_SPV_HOST_ACCESS))
            target->marks->host_name = group->marks->host_name;
    }
    return NULL;
}

const struct lw_spv_rule lw_spv_decoration_rules[] = {
    {SpvOpDecorate, decorate, 1, .place = LW_SPV_OUTSIDE},
    {SpvOpDecorateId, decorate, 1, .place = LW_SPV_OUTSIDE},
    {SpvOpDecorateString, decorate, 1, .place = LW_SPV_OUTSIDE},
    {SpvOpMemberDecorate, decorate, 2, .place = LW_SPV_OUTSIDE},
    {SpvOpMemberDecorateString, decorate, 2, .place = LW_SPV_OUTSIDE},
    {SpvOpDecorationGroup, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpGroupDecorate, decorate_as_group, 1, .place = LW_SPV_OUTSIDE},
    {SpvOpGroupMemberDecorate, decorate_as_group, 2, .place = LW_SPV_OUTSIDE},
    {0},
};
