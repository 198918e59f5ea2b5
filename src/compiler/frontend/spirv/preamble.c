/* What a module begins with: capabilities, extensions, instruction sets, entry points, strings and names. */
#include "abi/features.h"
#include "compiler/frontend/spirv/reader.h"

/* Any other that Khronos has defined acts only through instructions, types, modes and decorations, which are refused
 * one by one. Compilers declare them for a whole module, whichever of its kernels needs them. */
static const uint32_t refused_capabilities[] = {
    SpvCapabilityMatrix,
    SpvCapabilityShader,
    SpvCapabilityGeometry,
    SpvCapabilityTessellation,
    SpvCapabilityVariablePointers,
    SpvCapabilityVulkanMemoryModel,
    SpvCapabilityVectorComputeINTEL,
};

static bool is_among(uint32_t number, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] == number)
            return true;
    return false;
}

static LLVMValueRef capability(struct lw_spv_reader *r)
{
    uint32_t number = lw_spv_word(r, 0);
    if (is_among(number, lw_spirv_capabilities, lw_spirv_capability_count))
        return NULL;
    const char *name = lw_spv_name("Capability", number);
    if (!name || is_among(number, refused_capabilities, LW_COUNT(refused_capabilities)))
        lw_spv_refuse(r, lw_spv_format(r, "the capability %u (%s)", number, name ? name : "unknown"));
    lw_buffer_printf(r->log, "note: the device does not report the SPIR-V capability %s\n", name);
    return NULL;
}

static LLVMValueRef extension(struct lw_spv_reader *r)
{
    const char *name = lw_spv_string(r, &(uint32_t){0}), *const *known = lw_spirv_extensions;
    while (*known && strcmp(*known, name) != 0)
        known++;
    if (!*known)
        lw_buffer_printf(r->log, "note: the device does not report the SPIR-V extension %s\n", name);
    return NULL;
}

/* Khronos's translator can keep the types of a kernel's arguments in a string, as "KIND.KERNEL.TYPE,TYPE,". */
static void note_argument_types(struct lw_spv_reader *r, const char *text)
{
    static const char start[] = "kernel_arg_type";
    const char *kernel = strncmp(text, start, strlen(start)) == 0 ? strchr(text, '.') : NULL;
    const char *list = kernel ? strchr(kernel + 1, '.') : NULL;
    if (list)
        lw_map_set(r->unit.pool, &r->strings, lw_spv_intern(r, text, (size_t)(list - text)), (void *)(list + 1));
}

static LLVMValueRef string(struct lw_spv_reader *r)
{
    r->now.result->kind = (enum lw_spv_kind)r->now.rule->code;
    r->now.result->text = lw_spv_string(r, &(uint32_t){0});
    note_argument_types(r, r->now.result->text);
    return NULL;
}

static LLVMValueRef name(struct lw_spv_reader *r)
{
    struct lw_spv_id *target = lw_spv_entry(r, lw_spv_word(r, 0));
    if (target->kind != LW_SPV_STRING && target->kind != LW_SPV_SET)
        target->text = lw_spv_string(r, &(uint32_t){1});
    return NULL;
}

/* They name functions and constants that come later. */
static LLVMValueRef keep_for_kernels(struct lw_spv_reader *r)
{
    lw_spv_keep(r, r->now.opcode == SpvOpEntryPoint ? &r->entry_points : &r->modes);
    return NULL;
}

/* By the starts of their names. */
static const struct {
    const char *name;
    lw_spv_handler *handler;
} sets[] = {
    {"OpenCL.std", lw_spv_opencl_std}, {"NonSemantic.Shader.DebugInfo.", lw_spv_debug_instruction},
    {"NonSemantic.", lw_spv_ignore},   {"OpenCL.DebugInfo.100", lw_spv_ignore},
    {"SPIRV.debug", lw_spv_ignore},    {"DebugInfo", lw_spv_ignore},
};

static LLVMValueRef extended_instruction(struct lw_spv_reader *r)
{
    const char *set = lw_spv_id(r, 0, LW_SPV_SET)->text;
    for (size_t i = 0; i < LW_COUNT(sets); i++)
        if (strncmp(set, sets[i].name, strlen(sets[i].name)) == 0)
            return sets[i].handler(r);
    return lw_spv_defer(r, lw_spv_format(r, "the instruction set %.100s", set));
}

const struct lw_spv_rule lw_spv_preamble_rules[] = {
    {SpvOpNop, lw_spv_ignore, .place = LW_SPV_ANYWHERE},
    {SpvOpCapability, capability, .place = LW_SPV_OUTSIDE},
    {SpvOpExtension, extension, .place = LW_SPV_OUTSIDE},
    {SpvOpExtInstImport, string, LW_SPV_SET, .place = LW_SPV_OUTSIDE},
    {SpvOpMemoryModel, lw_spv_ignore, .place = LW_SPV_OUTSIDE}, /* abi/spirv.c has checked it */
    {SpvOpEntryPoint, keep_for_kernels, .place = LW_SPV_OUTSIDE},
    {SpvOpExecutionMode, keep_for_kernels, .place = LW_SPV_OUTSIDE},
    {SpvOpExecutionModeId, keep_for_kernels, .place = LW_SPV_OUTSIDE},
    {SpvOpString, string, LW_SPV_STRING, .place = LW_SPV_OUTSIDE},
    {SpvOpSource, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpSourceContinued, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpSourceExtension, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpModuleProcessed, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpName, name, .place = LW_SPV_OUTSIDE},
    {SpvOpMemberName, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpAliasDomainDeclINTEL, lw_spv_ignore, .place = LW_SPV_ANYWHERE},
    {SpvOpAliasScopeDeclINTEL, lw_spv_ignore, .place = LW_SPV_ANYWHERE},
    {SpvOpAliasScopeListDeclINTEL, lw_spv_ignore, .place = LW_SPV_ANYWHERE},
    {SpvOpExtInst, extended_instruction, .place = LW_SPV_ANYWHERE},
    {LW_OP_EXT_INST_WITH_FORWARD_REFS, extended_instruction, .place = LW_SPV_ANYWHERE},
    {0},
};
