/* Names and linkage, which come last so that a debug name cannot take a symbol: first kernels, then exports, then
 * imports. The declarations of built-in functions have theirs already, and make room. */
#include "compiler/frontend/spirv/reader.h"

bool lw_spv_is_import(const struct lw_spv_id *id)
{
    return lw_spv_has(id, LW_SPV_LINKAGE) && id->marks->operands[LW_SPV_LINKAGE] == SpvLinkageTypeImport;
}

static bool is_reserved(const char *symbol)
{
    return strncmp(symbol, "llvm.", strlen("llvm.")) == 0;
}

static void set_name(LLVMValueRef global, const char *name)
{
    LLVMSetValueName2(global, name, strlen(name));
}

static LLVMValueRef holder_of(struct lw_spv_reader *r, const char *symbol)
{
    LLVMValueRef function = LLVMGetNamedFunction(r->unit.module, symbol);
    return function ? function : LLVMGetNamedGlobal(r->unit.module, symbol);
}

/* Returns what has the symbol, once a built-in function that can has taken another. */
static LLVMValueRef rival_for(struct lw_spv_reader *r, const struct lw_map *named, const char *symbol)
{
    LLVMValueRef rival = holder_of(r, symbol);
    if (!rival || lw_map_get(named, rival) || strncmp(symbol, "_Z", strlen("_Z")) != 0)
        return rival;
    while (holder_of(r, symbol))
        symbol = lw_spv_respell(r, symbol);
    set_name(rival, symbol);
    return NULL;
}

static void name_kernel(struct lw_spv_reader *r, struct lw_map *named, const struct lw_spv_kernel *kernel)
{
    lw_spv_decode(r, kernel->at);
    lw_spv_require(r, *kernel->name && !is_reserved(kernel->name) && !rival_for(r, named, kernel->name),
                   "the name '%.200s' is taken, or is no name", kernel->name);
    set_name(kernel->value, kernel->name);
    lw_map_mark(r->unit.pool, named, kernel->value);
}

/* A definition stays internal if a kernel or one of LLVM's or the library's plain names has its symbol. */
static void name_definition(struct lw_spv_reader *r, struct lw_map *named, const struct lw_spv_id *id)
{
    LLVMValueRef global = lw_spv_global_of(id);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (!lw_spv_has(id, LW_SPV_LINKAGE) || !*id->marks->symbol || is_reserved(id->marks->symbol) ||
        (id->owner && id->owner->has_untyped_copies))
        return;
    LLVMValueRef rival = rival_for(r, named, id->marks->symbol);
    bool is_single = id->marks->operands[LW_SPV_LINKAGE] == SpvLinkageTypeExport;
    lw_spv_decode(r, id->at);
    lw_spv_require(r,
                   !rival || !is_single || !lw_map_get(named, rival) ||
                       (LLVMIsAFunction(rival) && lw_is_kernel_function(rival)),
                   "'%.200s' is exported twice", id->marks->symbol);
    if (rival)
        return;
    set_name(global, id->marks->symbol);
    LLVMSetLinkage(global, is_single ? LLVMExternalLinkage : LLVMLinkOnceODRLinkage);
    lw_map_mark(r->unit.pool, named, global);
}

static void name_import(struct lw_spv_reader *r, struct lw_map *named, struct lw_spv_id *id)
{
    LLVMValueRef global = lw_spv_global_of(id), rival = rival_for(r, named, id->marks->symbol);
    lw_spv_decode(r, id->at);
    bool is_function = LLVMIsAFunction(global);
    lw_spv_require(r, *id->marks->symbol && (is_function || !is_reserved(id->marks->symbol)), "it imports no name");
    if (!rival) {
        set_name(global, id->marks->symbol);
        lw_map_mark(r->unit.pool, named, global);
        return;
    }
    lw_spv_require(r, LLVMGetValueKind(rival) == LLVMGetValueKind(global) && LLVMTypeOf(rival) == LLVMTypeOf(global),
                   "'%.200s' is imported as another kind of thing than it is", id->marks->symbol);
    LLVMReplaceAllUsesWith(global, rival);
    id->value = NULL;
    if (is_function)
        LLVMDeleteFunction(global);
    else
        LLVMDeleteGlobal(global);
}

/* For messages and profiles. LLVM numbers those that are the same. */
static void name_internal(struct lw_spv_reader *r, const struct lw_spv_id *id)
{
    LLVMValueRef global = lw_spv_global_of(id);
    const char *name = id->text ? id->text : lw_spv_has(id, LW_SPV_LINKAGE) ? id->marks->symbol : "";
    if (!*lw_symbol_of(global))
        set_name(global, *name && !is_reserved(name) ? name : lw_spv_format(r, "%%%u", id->number));
}

/* A library that is cut short between two functions shows only so. */
static void check_exports(struct lw_spv_reader *r)
{
    lw_each(struct lw_spv_instruction *, decoration, &r->linkages) {
        r->now = *decoration;
        const struct lw_spv_id *id = lw_spv_entry(r, lw_spv_word(r, 0));
        lw_spv_require(r, id->at || lw_spv_is_import(id), "it exports %%%u, which is never defined", id->number);
    }
}

void lw_spv_link(struct lw_spv_reader *r)
{
    check_exports(r);
    struct lw_map named = {0};
    struct lw_list all = r->globals;
    lw_each(struct lw_spv_id *, id, &r->functions)
        if (id->value)
            lw_list_add(r->unit.pool, &all, id);
    lw_each(struct lw_spv_kernel *, kernel, &r->kernels)
        name_kernel(r, &named, kernel);
    lw_each(struct lw_spv_id *, id, &all)
        if (!LLVMIsDeclaration(lw_spv_global_of(id)))
            name_definition(r, &named, id);
    lw_each(struct lw_spv_id *, id, &all)
        if (LLVMIsDeclaration(lw_spv_global_of(id)))
            name_import(r, &named, id);
    lw_each(struct lw_spv_id *, id, &all)
        if (id->value)
            name_internal(r, id);
}
