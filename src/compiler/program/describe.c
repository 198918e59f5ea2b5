#include "compiler/program/describe.h"

#include "abi/launch.h"
#include "abi/sub_group_size.h"
#include "compiler/ir/module.h"
#include "compiler/result.h"

#include <CL/cl.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENT_BYTES = 1 << 30 };

struct word {
    const char *text;
    uint32_t value;
};

static const struct word image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
    {NULL, 0},
};

static const struct word access_qualifiers[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {NULL, CL_KERNEL_ARG_ACCESS_NONE},
};

static const struct word type_qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
};

/* The last entry holds the value for every other text. */
static uint32_t look_up(const struct word *words, const char *text)
{
    while (words->text && strcmp(words->text, text) != 0)
        words++;
    return words->value;
}

/* An operand of the metadata that is attached to the kernel under `name`, or NULL. */
static LLVMValueRef metadata_of(LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
    unsigned kind = LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static uint32_t number_of(LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMValueRef number = metadata_of(kernel, name, index);
    return number && LLVMIsAConstantInt(number) ? (uint32_t)LLVMConstIntGetZExtValue(number) : 0;
}

/* The caller frees it. Running out of memory is noted in `log`. */
static char *text_of(LLVMValueRef kernel, const char *name, unsigned index, struct lw_buffer *log)
{
    LLVMValueRef string = metadata_of(kernel, name, index);
    unsigned length = 0;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    char *copy = strndup(text ? text : "", length);
    log->failed |= !copy;
    return copy;
}

/* The type that a struct or union argument, passed as a pointer, has; NULL for other arguments. */
static LLVMTypeRef type_by_value(LLVMValueRef kernel, unsigned index)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(kernel, index + 1, kind);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static enum lw_argument_kind kind_of(LLVMValueRef kernel, unsigned index, const char *base_type)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) != LLVMPointerTypeKind || type_by_value(kernel, index))
        return LW_ARGUMENT_VALUE;
    if (strcmp(base_type, "sampler_t") == 0)
        return LW_ARGUMENT_SAMPLER;
    if (strcmp(base_type, "queue_t") == 0)
        return LW_ARGUMENT_QUEUE;
    if (look_up(image_types, base_type))
        return LW_ARGUMENT_IMAGE;
    if (lw_space_of(parameter) == LW_SPACE_LOCAL)
        return LW_ARGUMENT_LOCAL;
    return lw_space_of(parameter) == LW_SPACE_CONSTANT ? LW_ARGUMENT_CONSTANT : LW_ARGUMENT_GLOBAL;
}

static bool read_argument(LLVMValueRef kernel, unsigned index, struct lw_argument *argument, struct lw_buffer *log)
{
    char *base_type = text_of(kernel, "kernel_arg_base_type", index, log);
    char *access = text_of(kernel, "kernel_arg_access_qual", index, log);
    char *qualifiers = text_of(kernel, "kernel_arg_type_qual", index, log);
    argument->name = text_of(kernel, "kernel_arg_name", index, log);
    argument->type_name = text_of(kernel, "kernel_arg_type", index, log);
    argument->floats = text_of(kernel, LW_FLOATS_METADATA, index, log);
    bool valid = !log->failed;
    if (valid) {
        argument->kind = kind_of(kernel, index, base_type);
        argument->image_type = look_up(image_types, base_type);
        argument->access = look_up(access_qualifiers, access);
        for (size_t i = 0; i < LW_COUNT(type_qualifiers); i++)
            if (strstr(qualifiers, type_qualifiers[i].text))
                argument->type_qualifiers |= type_qualifiers[i].value;
    }
    free(base_type);
    free(access);
    free(qualifiers);
    return valid;
}

static bool place_argument(LLVMValueRef kernel, unsigned index, struct lw_kernel_info *info, struct lw_buffer *log)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMTypeRef type = type_by_value(kernel, index);
    /* A union's type in LLVM may be less aligned than the union is. */
    uint64_t alignment = type ? LW_ALIGNMENT : 0;
    if (!type) {
        type = LLVMTypeOf(LLVMGetParam(kernel, index));
        alignment = LLVMABIAlignmentOfType(layout, type);
    }
    uint64_t offset = LW_ROUND_UP(info->argument_bytes, alignment), size = LLVMABISizeOfType(layout, type);
    if (offset + size > MAX_ARGUMENT_BYTES)
        return lw_reject(log, "the arguments of kernel '%s' are too large", info->name);
    info->arguments[index].offset = (uint32_t)offset;
    info->arguments[index].size = (uint32_t)size;
    info->argument_bytes = (uint32_t)(offset + size);
    return true;
}

static void print_size_attribute(LLVMValueRef kernel, const char *name, struct lw_buffer *text)
{
    if (metadata_of(kernel, name, 0))
        lw_buffer_printf(text, "%s%s(%u,%u,%u)", text->size ? " " : "", name, number_of(kernel, name, 0),
                         number_of(kernel, name, 1), number_of(kernel, name, 2));
}

static void print_number_attribute(LLVMValueRef kernel, const char *name, struct lw_buffer *text)
{
    if (metadata_of(kernel, name, 0))
        lw_buffer_printf(text, "%s%s(%u)", text->size ? " " : "", name, number_of(kernel, name, 0));
}

static const char *scalar_name(LLVMTypeRef type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return "half";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMIntegerTypeKind: {
        unsigned bytes = LLVMGetIntTypeWidth(type) / 8;
        return bytes < LW_COUNT(integers) && integers[bytes] ? integers[bytes] : "int";
    }
    default:
        return "double";
    }
}

static void print_type_hint(LLVMValueRef kernel, struct lw_buffer *text)
{
    LLVMValueRef hint = metadata_of(kernel, "vec_type_hint", 0);
    if (!hint)
        return;
    LLVMTypeRef type = LLVMTypeOf(hint);
    bool vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef scalar = vector ? LLVMGetElementType(type) : type;
    bool is_unsigned = LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind && !number_of(kernel, "vec_type_hint", 1);
    lw_buffer_printf(text, "%svec_type_hint(%s%s%.0u)", text->size ? " " : "", is_unsigned ? "u" : "",
                     scalar_name(scalar), vector ? LLVMGetVectorSize(type) : 0);
}

static void read_attributes(LLVMValueRef kernel, struct lw_kernel_info *info, struct lw_buffer *log)
{
    struct lw_buffer text = {0};
    lw_buffer_extend(&text, 0);
    print_size_attribute(kernel, "reqd_work_group_size", &text);
    print_size_attribute(kernel, "work_group_size_hint", &text);
    print_type_hint(kernel, &text);
    print_number_attribute(kernel, LW_SUB_GROUP_SIZE_ATTRIBUTE, &text);
    print_number_attribute(kernel, LW_SUB_GROUP_COUNT_ATTRIBUTE, &text);
    log->failed |= text.failed;
    info->attributes = text.data;
    for (unsigned i = 0; i < LW_COUNT(info->required_size); i++)
        info->required_size[i] = number_of(kernel, "reqd_work_group_size", i);
    info->uniform_groups = lw_attribute_is_true(kernel, LW_UNIFORM_GROUPS_ATTRIBUTE);
}

bool lw_describe_kernel(struct lw_call_graph *graph, LLVMValueRef kernel, struct lw_kernel_info *info)
{
    info->name = strdup(lw_symbol_of(kernel));
    info->arguments = calloc(LLVMCountParams(kernel) + 1, sizeof *info->arguments);
    if (!info->name || !info->arguments)
        return lw_reject(graph->log, "out of memory");
    info->argument_count = LLVMCountParams(kernel);
    read_attributes(kernel, info, graph->log);
    for (unsigned i = 0; i < info->argument_count; i++) {
        if (!read_argument(kernel, i, &info->arguments[i], graph->log) || !place_argument(kernel, i, info, graph->log))
            return false;
        if (info->arguments[i].kind == LW_ARGUMENT_LOCAL)
            info->uses |= LW_USES_GROUPS;
    }
    return !graph->log->failed && lw_measure_kernel(graph, kernel, info);
}
