/* Variables. Those of the module get their initial values once all are declared, since they may point to each other. */
#include "compiler/frontend/spirv/reader.h"

/* An untyped variable names its type after the storage class. */
static const struct lw_spv_type *content_type(struct lw_spv_reader *r)
{
    lw_spv_require(r, r->now.type->opcode == SpvOpTypePointer, "its type is no pointer");
    return r->now.opcode == SpvOpVariable ? lw_spv_element(r, r->now.type) : lw_spv_id(r, 1, LW_SPV_TYPE)->type;
}

/* The position of the operand, or 0. */
static uint32_t initializer_of(struct lw_spv_reader *r)
{
    uint32_t index = r->now.opcode == SpvOpVariable ? 1 : 2;
    if (index >= r->now.count)
        return 0;
    lw_spv_require(r, lw_spv_type_of(r, index)->value == content_type(r)->value, "its initializer has another type");
    return index;
}

void lw_spv_name_local(struct lw_spv_reader *r, const struct lw_spv_id *id, LLVMValueRef value)
{
    if (r->keeps_lines && id->text)
        LLVMSetValueName2(value, id->text, strlen(id->text));
}

static LLVMValueRef private_variable(struct lw_spv_reader *r)
{
    lw_spv_require(r, lw_spv_word(r, 0) == SpvStorageClassFunction,
                   "in a function, its storage class must be Function");
    LLVMTypeRef type = lw_spv_stored(r, content_type(r));
    LLVMValueRef variable = lw_variable(&r->unit, type);
    LLVMSetAlignment(variable, lw_spv_alignment(r, r->now.result, type));
    lw_spv_name_local(r, r->now.result, variable);
    if (initializer_of(r))
        lw_spv_store(r, initializer_of(r), variable, LLVMGetAlignment(variable), false);
    return variable;
}

static void name_for_host(struct lw_spv_reader *r, LLVMValueRef variable, const char *name)
{
    LLVMContextRef context = r->unit.context;
    LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
    unsigned kind = LLVMGetMDKindIDInContext(context, LW_HOST_NAME_METADATA, sizeof LW_HOST_NAME_METADATA - 1);
    LLVMGlobalSetMetadata(variable, kind, LLVMMDNodeInContext2(context, &text, 1));
    LLVMSetExternallyInitialized(variable, true);
}

/* linkage.c gives it its name. Built-in variables are stand-ins, which built_ins.c replaces. */
static LLVMValueRef global_variable(struct lw_spv_reader *r)
{
    struct lw_spv_id *id = r->now.result;
    const struct lw_spv_type *content = content_type(r);
    LLVMTypeRef type = content->opcode == SpvOpTypeOpaque ? content->stored : lw_spv_stored(r, content);
    unsigned space = LLVMGetPointerAddressSpace(r->now.type->value);
    bool is_built_in = lw_spv_has(id, LW_SPV_BUILT_IN), is_constant = lw_spv_has(id, LW_SPV_CONSTANT);
    if (!is_built_in && (space == LW_GENERIC_SPACE || (space == LW_SPACE_PRIVATE && !is_constant)))
        lw_spv_refuse(r, lw_spv_format(r, "variables of %s outside functions, unless they are constant",
                                       lw_spv_term(r, "StorageClass", lw_spv_word(r, 0))));
    if (!is_built_in && space == LW_SPACE_PRIVATE)
        space = LW_SPACE_CONSTANT;
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(r->unit.module, type, "", space);
    LLVMSetGlobalConstant(variable, space == LW_SPACE_CONSTANT || (is_constant && space != LW_SPACE_LOCAL));
    LLVMSetAlignment(variable, lw_spv_alignment(r, id, type));
    if (lw_spv_has(id, LW_SPV_HOST_ACCESS))
        name_for_host(r, variable, id->marks->host_name);
    lw_list_add(r->unit.pool, is_built_in ? &r->built_ins : &r->globals, id);
    return lw_spv_cast_pointer(r, variable, r->now.type->value);
}

static LLVMValueRef variable(struct lw_spv_reader *r)
{
    return r->block ? private_variable(r) : global_variable(r);
}

LLVMValueRef lw_spv_global_of(const struct lw_spv_id *id)
{
    return LLVMIsAConstantExpr(id->value) ? LLVMGetOperand(id->value, 0) : id->value;
}

static void initialize(struct lw_spv_reader *r, const struct lw_spv_id *id)
{
    lw_spv_decode(r, id->at);
    LLVMValueRef variable = lw_spv_global_of(id);
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    uint32_t index = initializer_of(r);
    if (!index && lw_spv_is_import(id))
        return;
    bool is_local = lw_space_of(variable) == LW_SPACE_LOCAL;
    LLVMValueRef value = index ? lw_spv_pack(r, lw_spv_value(r, index), content_type(r)) : LLVMGetUndef(type);
    if (!LLVMIsAConstant(value) || (is_local && !LLVMIsUndef(value) && !LLVMIsNull(value)))
        lw_spv_refuse(r, "this initializer; that of a Workgroup variable can only be null");
    if (is_local && !LLVMIsUndef(value))
        lw_list_add(r->unit.pool, &r->zeroed, variable);
    LLVMSetInitializer(variable, is_local ? LLVMGetUndef(type) : LLVMIsUndef(value) ? LLVMConstNull(type) : value);
}

void lw_spv_initialize_globals(struct lw_spv_reader *r)
{
    lw_each(struct lw_spv_id *, id, &r->globals)
        initialize(r, id);
}

const struct lw_spv_rule lw_spv_variable_rules[] = {
    {SpvOpVariable, variable, .place = LW_SPV_ANYWHERE},
    {LW_OP_UNTYPED_VARIABLE, variable, .place = LW_SPV_ANYWHERE},
    {0},
};
