/* What clGetKernelArgInfo tells of a kernel's arguments, in the metadata that Clang would write. */
#include "compiler/frontend/spirv/reader.h"

enum { SPACE, ACCESS, TYPE, BASE_TYPE, QUALIFIERS, NAME, KINDS };

static const char *const kinds[KINDS] = {"kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",
                                         "kernel_arg_base_type",  "kernel_arg_type_qual",   "kernel_arg_name"};

/* LLVM's names of records begin with their keyword and a dot. */
static const char *record_name(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    const char *name = type->name ? type->name : "", *dot = strchr(name, '.');
    return dot ? lw_spv_format(r, "%.*s %s", (int)(dot - name), name, dot + 1) : lw_spv_format(r, "struct %s", name);
}

/* Of a pointer to a pointer, only the outer one is spelled out. */
static const char *type_name(struct lw_spv_reader *r, const struct lw_spv_type *type, bool is_signed)
{
    switch (type->opcode) {
    case SpvOpTypeStruct:
    case SpvOpTypeOpaque:
        return record_name(r, type);
    case SpvOpTypeBool:
        return "bool";
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector: {
        const char *scalar = lw_spv_scalar_name(type->stored, is_signed);
        return lw_spv_format(r, "%s%s", scalar ? scalar : "int", lw_spv_length_name(r, type->value));
    }
    case SpvOpTypeArray:
        return type_name(r, lw_spv_element(r, type), is_signed);
    case SpvOpTypePointer:
        return "void*";
    default:
        return lw_is_pointer(type->value) ? lw_spv_format(r, "%s_t", type->name) : "void";
    }
}

static void describe(struct lw_spv_reader *r, const struct lw_spv_id *parameter, const char *texts[KINDS])
{
    static const char *const accesses[] = {"read_only", "write_only", "read_write"};
    const struct lw_spv_type *type = parameter->type;
    bool is_signed = !lw_spv_has(parameter, LW_SPV_ZERO_EXTENDED), is_pointer = type->opcode == SpvOpTypePointer;
    bool is_buffer = is_pointer && type->value != r->unit.pointer && !lw_spv_has(parameter, LW_SPV_BY_VALUE);
    const char *name =
        type->element || !is_pointer ? type_name(r, is_pointer ? lw_spv_element(r, type) : type, is_signed) : "void";
    bool is_const =
        lw_spv_has(parameter, LW_SPV_NOT_WRITTEN) || type->value == lw_spv_pointer_type(r, LW_SPACE_CONSTANT);
    texts[ACCESS] = type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypePipe ? accesses[type->access] : "none";
    texts[TYPE] = texts[BASE_TYPE] = is_buffer ? lw_spv_format(r, "%s*", name) : name;
    texts[NAME] = parameter->text ? parameter->text : "";
    texts[QUALIFIERS] = type->opcode == SpvOpTypePipe ? "pipe" : "";
    if (is_buffer)
        texts[QUALIFIERS] = lw_spv_format(r, "%s%s%s", is_const ? "const " : "",
                                          lw_spv_has(parameter, LW_SPV_RESTRICT) ? "restrict " : "",
                                          lw_spv_has(parameter, LW_SPV_VOLATILE) ? "volatile" : "");
}

/* Replaces the texts with those that the producer has kept, if it has. Commas in a template's brackets part nothing. */
static void take_kept(struct lw_spv_reader *r, const char *kind, const char *kernel, LLVMValueRef *texts,
                      unsigned count)
{
    const char *key = lw_spv_format(r, "%s.%s", kind, kernel);
    const char *start = lw_map_get(&r->strings, lw_spv_intern(r, key, strlen(key)));
    int depth = 0;
    for (const char *at = start; at && *at && count; at++) {
        depth += (*at == '<') - (*at == '>');
        if (*at != ',' || depth)
            continue;
        *texts++ = LLVMMDStringInContext(r->unit.context, start, (unsigned)(at - start));
        start = at + 1;
        count--;
    }
}

void lw_spv_describe_arguments(struct lw_spv_reader *r, const struct lw_spv_function *function,
                               const struct lw_spv_kernel *kernel)
{
    size_t count = function->parameters.count;
    LLVMValueRef *values = LW_NEW(r->unit.pool, LLVMValueRef, KINDS * count);
    for (size_t i = 0; i < count; i++) {
        const struct lw_spv_id *parameter = function->parameters.items[i];
        const char *texts[KINDS];
        describe(r, parameter, texts);
        LLVMTypeRef type = parameter->type->value;
        values[SPACE * count + i] = lw_int(r->unit.i32, lw_is_pointer(type) ? LLVMGetPointerAddressSpace(type) : 0);
        for (size_t kind = ACCESS; kind < KINDS; kind++)
            values[kind * count + i] =
                LLVMMDStringInContext(r->unit.context, texts[kind], (unsigned)strlen(texts[kind]));
    }
    take_kept(r, kinds[TYPE], kernel->name, values + TYPE * count, (unsigned)count);
    take_kept(r, kinds[QUALIFIERS], kernel->name, values + QUALIFIERS * count, (unsigned)count);
    for (size_t kind = 0; kind < KINDS; kind++)
        lw_spv_set_metadata(r, kernel->value, kinds[kind], values + kind * count, (unsigned)count);
}
