#define SPV_ENABLE_UTILITY_CODE
#include "compiler/frontend/spirv/grammar.h"

#include "support/macros.h"

#include <string.h>

/* The header has only the inline definition. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType); /* NOLINT(*-redundant-*) */

static const struct {
    const char *kind;
    uint32_t number;
    const char *name;
} names[] = {
#include "spirv_names.inc"
    {"Capability", 4473, "UntypedPointersKHR"},
    {"Capability", 5112, "Int4TypeINTEL"},
    {"Capability", 5116, "BFloat16TypeKHR"},
    {"Capability", 5156, "PoisonFreezeKHR"},
    {"Capability", 6022, "CooperativeMatrixKHR"},
    {"Capability", 6029, "FloatControls2"},
    {"Capability", 6030, "FMAKHR"},
    {"Capability", 6115, "BFloat16ConversionINTEL"},
    {"Capability", 6144, "ArithmeticFenceEXT"},
    {"Capability", 6146, "GlobalVariableDecorationsINTEL"},
    {"Capability", 6169, "FPMaxErrorINTEL"},
    {"Capability", 6187, "GlobalVariableHostAccessINTEL"},
    {"Capability", 6189, "GlobalVariableFPGADecorationsINTEL"},
    {"Capability", 6220, "SubgroupBufferPrefetchINTEL"},
    {"Capability", 6241, "TernaryBitwiseFunctionINTEL"},
    {"Capability", 6243, "UntypedVariableLengthArrayINTEL"},
    {"Capability", 6425, "TensorFloat32RoundingINTEL"},
    {"Capability", 6427, "MaskedGatherScatterINTEL"},
    {"Capability", 6441, "CacheControlsINTEL"},
    {"Capability", 6460, "RegisterLimitsINTEL"},
    {"Capability", 6528, "BindlessImagesINTEL"},
};

/* By rising opcode. */
static const struct newer_instruction {
    uint32_t opcode;
    struct lw_spv_shape shape;
    const char *name;
} newer_instructions[] = {
    {LW_OP_TYPE_UNTYPED_POINTER, {false, true}, "TypeUntypedPointerKHR"},
    {LW_OP_UNTYPED_VARIABLE, {true, true}, "UntypedVariableKHR"},
    {LW_OP_UNTYPED_ACCESS_CHAIN, {true, true}, "UntypedAccessChainKHR"},
    {LW_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN, {true, true}, "UntypedInBoundsAccessChainKHR"},
    {LW_OP_UNTYPED_PTR_ACCESS_CHAIN, {true, true}, "UntypedPtrAccessChainKHR"},
    {LW_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN, {true, true}, "UntypedInBoundsPtrAccessChainKHR"},
    {LW_OP_UNTYPED_PREFETCH, {false, false}, "UntypedPrefetchKHR"},
    {LW_OP_FMA, {true, true}, "FmaKHR"},
    {LW_OP_EXT_INST_WITH_FORWARD_REFS, {true, true}, "ExtInstWithForwardRefsKHR"},
    {4456, {false, true}, "TypeCooperativeMatrixKHR"},
    {LW_OP_POISON, {true, true}, "PoisonKHR"},
    {LW_OP_FREEZE, {true, true}, "FreezeKHR"},
    /* The oldest header is wrong about these three. */
    {SpvOpAsmTargetINTEL, {false, true}, "AsmTargetINTEL"},
    {5946, {false, false}, "ReadPipeBlockingINTEL"},
    {5947, {false, false}, "WritePipeBlockingINTEL"},
    {LW_OP_CONVERT_F_TO_BF16, {true, true}, "ConvertFToBF16INTEL"},
    {LW_OP_CONVERT_BF16_TO_F, {true, true}, "ConvertBF16ToFINTEL"},
    {LW_OP_ARITHMETIC_FENCE, {true, true}, "ArithmeticFenceEXT"},
    {LW_OP_SUBGROUP_BLOCK_PREFETCH, {false, false}, "SubgroupBlockPrefetchINTEL"},
    {6242, {true, true}, "BitwiseFunctionINTEL"},
    {LW_OP_UNTYPED_VARIABLE_LENGTH_ARRAY, {true, true}, "UntypedVariableLengthArrayINTEL"},
    {6426, {true, true}, "RoundFToTF32INTEL"},
    {6428, {true, true}, "MaskedGatherINTEL"},
    {6429, {false, false}, "MaskedScatterINTEL"},
    {6529, {true, true}, "ConvertHandleToImageINTEL"},
};

static const struct newer_instruction *find_newer(uint32_t opcode)
{
    for (size_t i = 0; i < LW_COUNT(newer_instructions) && newer_instructions[i].opcode <= opcode; i++)
        if (newer_instructions[i].opcode == opcode)
            return &newer_instructions[i];
    return NULL;
}

const char *lw_spv_name(const char *kind, uint32_t number)
{
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (names[i].number == number && strcmp(names[i].kind, kind) == 0)
            return names[i].name;
    return strcmp(kind, "Op") == 0 && find_newer(number) ? find_newer(number)->name : NULL;
}

struct lw_spv_shape lw_spv_shape_of(uint32_t opcode)
{
    struct lw_spv_shape shape;
    SpvHasResultAndType((SpvOp)opcode, &shape.has_result, &shape.has_type);
    return find_newer(opcode) ? find_newer(opcode)->shape : shape;
}
