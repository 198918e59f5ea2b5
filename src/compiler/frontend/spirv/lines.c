/* Source lines, from OpLine and from the DebugLine of the NonSemantic debug information, as a line table. As for OpenCL
 * C, they are kept only under -g and for diagnoses. */
#include "compiler/frontend/spirv/reader.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

static void open_lines(struct lw_spv_reader *r, LLVMMetadataRef file)
{
    static const char version[] = "Debug Info Version";
    LLVMDIBuilderCreateCompileUnit(r->lines, LLVMDWARFSourceLanguageOpenCL, file, "", 0, true, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    LLVMAddModuleFlag(r->unit.module, LLVMModuleFlagBehaviorWarning, version, strlen(version),
                      LLVMValueAsMetadata(lw_int(r->unit.i32, LLVMDebugMetadataVersion())));
}

static LLVMMetadataRef file_of(struct lw_spv_reader *r, const struct lw_spv_id *path)
{
    LLVMMetadataRef file = lw_map_get(&r->files, path);
    if (file)
        return file;
    bool is_first = !r->lines;
    if (is_first)
        r->lines = LLVMCreateDIBuilder(r->unit.module);
    file = LLVMDIBuilderCreateFile(r->lines, path->text, strlen(path->text), "", 0);
    lw_map_set(r->unit.pool, &r->files, path, file);
    if (is_first)
        open_lines(r, file);
    return file;
}

static void locate(struct lw_spv_reader *r, const struct lw_spv_id *path, uint32_t line, uint32_t column)
{
    struct lw_spv_function *function = r->function;
    LLVMMetadataRef file = file_of(r, path);
    if (!function->subprogram) {
        const char *name = function->id->text ? function->id->text : "";
        LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(r->lines, file, NULL, 0, LLVMDIFlagZero);
        function->subprogram = LLVMDIBuilderCreateFunction(r->lines, file, name, strlen(name), "", 0, file, line, type,
                                                           false, true, line, LLVMDIFlagZero, true);
        LLVMSetSubprogram(function->id->value, function->subprogram);
    }
    LLVMMetadataRef scope = function->subprogram;
    if (LLVMDIScopeGetFile(scope) != file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(r->lines, scope, file, 0);
    LLVMSetCurrentDebugLocation2(r->unit.builder,
                                 LLVMDIBuilderCreateDebugLocation(r->unit.context, line, column, scope, NULL));
}

static LLVMValueRef line(struct lw_spv_reader *r)
{
    if (r->keeps_lines && r->block)
        locate(r, lw_spv_id(r, 0, LW_SPV_STRING), lw_spv_word(r, 1), lw_spv_word(r, 2));
    return NULL;
}

static LLVMValueRef no_line(struct lw_spv_reader *r)
{
    LLVMSetCurrentDebugLocation2(r->unit.builder, NULL);
    return NULL;
}

/* A DebugSource stands for its path. The numbers of a DebugLine are constants. */
LLVMValueRef lw_spv_debug_instruction(struct lw_spv_reader *r)
{
    uint32_t number = r->keeps_lines ? lw_spv_word(r, 1) : NonSemanticShaderDebugInfo100DebugInfoNone;
    if (number == NonSemanticShaderDebugInfo100DebugSource) {
        r->now.result->text = lw_spv_id(r, 2, LW_SPV_STRING)->text;
        r->now.result->kind = LW_SPV_STRING;
    } else if (number == NonSemanticShaderDebugInfo100DebugLine && r->block) {
        uint32_t first = (uint32_t)lw_spv_number(r, lw_spv_word(r, 3));
        uint32_t column = (uint32_t)lw_spv_number(r, lw_spv_word(r, 5));
        const struct lw_spv_id *source = lw_spv_entry(r, lw_spv_word(r, 2));
        if (source->kind == LW_SPV_STRING)
            locate(r, source, first, column);
    } else if (number == NonSemanticShaderDebugInfo100DebugNoLine) {
        no_line(r);
    }
    return NULL;
}

/* In a function with lines, LLVM wants a place for every call. */
void lw_spv_locate_calls(struct lw_spv_reader *r, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (!scope)
        return;
    lw_each_block(block, function)
        lw_each_instruction(at, block)
            if (LLVMIsACallInst(at) && !LLVMInstructionGetDebugLoc(at))
                LLVMInstructionSetDebugLoc(at, LLVMDIBuilderCreateDebugLocation(r->unit.context, 0, 0, scope, NULL));
}

const struct lw_spv_rule lw_spv_line_rules[] = {
    {SpvOpLine, line, .place = LW_SPV_ANYWHERE},
    {SpvOpNoLine, no_line, .place = LW_SPV_ANYWHERE},
    {0},
};
