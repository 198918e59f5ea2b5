/* The declarations of functions, with their parameters and blocks, and calls. Until linkage.c, functions have no names,
 * and none is a kernel. */
#include "compiler/frontend/spirv/reader.h"

static void add_function(struct lw_spv_reader *r)
{
    struct lw_spv_id *id = r->now.result;
    struct lw_spv_type *type = lw_spv_id(r, 1, LW_SPV_TYPE)->type;
    lw_spv_require(r, !id->at && id->kind == LW_SPV_UNDEFINED, "%%%u is defined twice", id->number);
    lw_spv_require(r, type->opcode == SpvOpTypeFunction && lw_spv_element(r, type)->value == r->now.type->value,
                   "its function type does not fit");
    r->function = LW_NEW(r->unit.pool, struct lw_spv_function, 1);
    *r->function = (struct lw_spv_function){.id = id, .control = lw_spv_word(r, 0)};
    id->at = r->now.at;
    id->kind = LW_SPV_FUNCTION;
    id->type = type;
    id->owner = r->function;
    id->value = LLVMAddFunction(r->unit.module, "", type->value);
    LLVMSetFunctionCallConv(id->value, LLVMSPIRFUNCCallConv);
    lw_add_attribute(&r->unit, id->value, LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(&r->unit, id->value, LLVMAttributeFunctionIndex, "convergent", 0);
    lw_list_add(r->unit.pool, &r->functions, id);
}

static LLVMValueRef parameter(struct lw_spv_reader *r)
{
    struct lw_spv_function *function = r->function;
    lw_spv_require(r, function && function->parameters.count < function->id->type->count && !function->labels.count,
                   "no function has room for it");
    LLVMValueRef value = LLVMGetParam(function->id->value, function->parameters.count);
    lw_list_add(r->unit.pool, &function->parameters, r->now.result);
    lw_spv_name_local(r, r->now.result, value);
    return value;
}

LLVMAttributeRef lw_spv_by_value(struct lw_spv_reader *r, LLVMTypeRef type)
{
    return LLVMCreateTypeAttribute(r->unit.context, LLVMGetEnumAttributeKindForName("byval", strlen("byval")), type);
}

void lw_spv_pass_by_value(struct lw_spv_reader *r, const struct lw_spv_function *function, LLVMValueRef call)
{
    for (unsigned i = 0; i < function->parameters.count; i++) {
        const struct lw_spv_id *id = function->parameters.items[i];
        if (!lw_spv_has(id, LW_SPV_BY_VALUE) || id->type->opcode != SpvOpTypePointer || !id->type->element)
            continue;
        LLVMTypeRef type = lw_spv_stored(r, lw_spv_element(r, id->type));
        unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
        LLVMAttributeRef attributes[] = {lw_spv_by_value(r, type),
                                         LLVMCreateEnumAttribute(r->unit.context, kind, lw_spv_alignment(r, id, type))};
        for (size_t j = 0; j < LW_COUNT(attributes); j++)
            if (call)
                LLVMAddCallSiteAttribute(call, i + 1, attributes[j]);
            else
                LLVMAddAttributeAtIndex(function->id->value, i + 1, attributes[j]);
    }
}

uint32_t lw_spv_declare_function(struct lw_spv_reader *r)
{
    add_function(r);
    struct lw_spv_function *function = r->function;
    while (r->now.opcode != SpvOpFunctionEnd) {
        if (r->now.next == r->word_count)
            lw_spv_fail(r, "the module ends after it, inside a function");
        lw_spv_decode(r, r->now.next);
        lw_spv_require(r, r->now.opcode != SpvOpFunction, "the function before it has not ended");
        if (r->now.opcode == SpvOpLabel)
            lw_spv_add_label(r);
        else if (!function->labels.count && r->now.opcode != SpvOpFunctionEnd)
            lw_spv_execute(r);
    }
    uint32_t end = r->now.next;
    lw_spv_decode(r, function->id->at);
    lw_spv_require(r, function->parameters.count == function->id->type->count, "it has too few parameters");
    lw_spv_require(r, function->labels.count || lw_spv_is_import(function->id), "it has no body, and is not imported");
    lw_spv_pass_by_value(r, function, NULL);
    lw_each(const struct lw_spv_id *, id, &function->parameters)
        function->has_untyped_copies |= lw_spv_is_untyped_copy(id);
    r->function = NULL;
    return end;
}

/* Some producers pass a pointer of another storage class. */
static LLVMValueRef call(struct lw_spv_reader *r)
{
    const struct lw_spv_id *callee = lw_spv_id(r, 0, LW_SPV_FUNCTION);
    uint32_t count = r->now.count - 1;
    lw_spv_require(r, count == callee->type->count, "the function has another number of parameters");
    LLVMValueRef *arguments = LW_NEW(r->unit.pool, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++) {
        LLVMTypeRef type = callee->type->members[i]->value;
        arguments[i] = lw_is_pointer(type) ? lw_spv_cast_pointer(r, lw_spv_operand(r, i + 1, LW_SPV_POINTER), type)
                                           : lw_spv_typed(r, i + 1, type);
    }
    LLVMValueRef value = lw_spv_build_call(r, callee->value, arguments, count);
    lw_spv_pass_by_value(r, callee->owner, value);
    if (callee->owner->has_untyped_copies) {
        struct lw_spv_call_site *site = LW_NEW(r->unit.pool, struct lw_spv_call_site, 1);
        *site = (struct lw_spv_call_site){value, r->now.at, r->block};
        lw_list_add(r->unit.pool, &callee->owner->calls, site);
    }
    return value;
}

/* Its operands are a function type, a target and the text. */
static LLVMValueRef assembly(struct lw_spv_reader *r)
{
    r->now.result->kind = LW_SPV_STRING;
    r->now.result->text = lw_spv_string(r, &(uint32_t){2});
    return NULL;
}

/* Empty assembly passes its operand through. */
static LLVMValueRef call_assembly(struct lw_spv_reader *r)
{
    bool is_empty = !*lw_spv_id(r, 0, LW_SPV_STRING)->text;
    if (is_empty && r->now.type->opcode == SpvOpTypeVoid)
        return NULL;
    if (is_empty && r->now.count == 2 && lw_spv_type_of(r, 1)->value == r->now.type->value)
        return lw_spv_value(r, 1);
    return lw_spv_defer(r, "inline assembly");
}

const struct lw_spv_rule lw_spv_function_rules[] = {
    {SpvOpFunctionParameter, parameter, .place = LW_SPV_OUTSIDE},
    {SpvOpFunctionCall, call},
    {SpvOpAsmTargetINTEL, lw_spv_ignore, .place = LW_SPV_OUTSIDE},
    {SpvOpAsmINTEL, assembly, .place = LW_SPV_OUTSIDE},
    {SpvOpAsmCallINTEL, call_assembly},
    {0},
};
