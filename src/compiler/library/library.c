#include "compiler/library/library.h"

#include "compiler/ir/module.h"
#include "compiler/library/derive.h"
#include "compiler/library/lower.h"
#include "support/macros.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <string.h>

static const struct {
    const char *primitive;
    enum lw_ability ability;
} abilities[] = {
    {"lw_has_rounding", LW_HAS_ROUNDING},
    {"lw_has_fma", LW_HAS_FMA},
    {"lw_has_half_conversion", LW_HAS_HALF_CONVERSION},
};

bool lw_library_defines(const char *symbol)
{
    struct lw_recipe recipe;
    return lw_find_recipe(symbol, &recipe);
}

bool lw_library_offers(const char *symbol)
{
    const char *name = symbol + strspn(symbol, "_Z0123456789");
    return strncmp(name, "lw_", strlen("lw_")) != 0 && lw_library_defines(symbol);
}

/* A program may define a built-in's overload for itself, but the library must not come to call that. */
static void rename_rivals(LLVMModuleRef module)
{
    lw_each_function(function, module) {
        if (LLVMIsDeclaration(function) || lw_is_kernel_function(function) ||
            !lw_library_defines(lw_symbol_of(function)))
            continue;
        LLVMSetValueName2(function, "own.overload", sizeof "own.overload" - 1);
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

static bool is_wanted(LLVMValueRef function, struct lw_recipe *recipe)
{
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
           lw_find_recipe(lw_symbol_of(function), recipe);
}

/* Finds the first part that the module wants, if any. It is NULL for what needs no definition. */
static bool find_wanted_part(LLVMModuleRef module, const struct lw_builtin_part **part)
{
    struct lw_recipe recipe;
    *part = NULL;
    lw_each_function(function, module) {
        if (!is_wanted(function, &recipe))
            continue;
        if (!*part || !recipe.definition.part || recipe.definition.part < *part)
            *part = recipe.definition.part;
        if (!*part)
            return true;
    }
    return *part != NULL;
}

/* Reads no function bodies: the linker does, for those link-once functions that the module declares. */
static LLVMModuleRef open_part(LLVMModuleRef module, const struct lw_builtin_part *part)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(part->bitcode, part->size, "built-ins", false);
    LLVMModuleRef library = NULL;
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bitcode, &library))
        return NULL;
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    lw_each_function(function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    lw_each_global(table, library)
        LLVMSetLinkage(table, LLVMInternalLinkage);
    return library;
}

static bool derive_overloads(LLVMModuleRef module, const struct lw_builtin_part *part, LLVMModuleRef library,
                             struct lw_buffer *log)
{
    struct lw_recipe recipe;
    lw_each_function(function, module) {
        if (!is_wanted(function, &recipe) || recipe.definition.part != part)
            continue;
        if (!lw_derive_overload(function, &recipe, library)) {
            lw_buffer_printf(log, "error: the declaration of '%s' does not match the built-in function\n",
                             lw_symbol_of(function));
            return false;
        }
    }
    return true;
}

static bool link_part(LLVMModuleRef module, const struct lw_builtin_part *part, struct lw_buffer *log)
{
    LLVMModuleRef library = open_part(module, part);
    if (library && !derive_overloads(module, part, library, log)) {
        LLVMDisposeModule(library);
        return false;
    }
    if (!library || LLVMLinkModules2(module, library)) {
        lw_buffer_printf(log, "error: the built-in library cannot be linked\n");
        return false;
    }
    return true;
}

/* A part may bring calls into other parts. */
static bool link_wanted(LLVMModuleRef module, struct lw_buffer *log)
{
    const struct lw_builtin_part *part = NULL;
    while (find_wanted_part(module, &part))
        if (!(part ? link_part(module, part, log) : derive_overloads(module, NULL, NULL, log)))
            return false;
    return true;
}

/* Stands in for linking the part. */
static void settle(LLVMModuleRef declarations, const struct lw_builtin_part *part)
{
    struct lw_recipe recipe;
    lw_each_function(function, declarations)
        if (is_wanted(function, &recipe) && recipe.definition.part == part)
            LLVMAppendBasicBlockInContext(LLVMGetModuleContext(declarations), function, "");
}

static bool check_part(LLVMModuleRef declarations, const struct lw_builtin_part *part, struct lw_buffer *log)
{
    LLVMModuleRef library = part ? open_part(declarations, part) : NULL;
    bool fits = (library || !part) && derive_overloads(declarations, part, library, log);
    LLVMDisposeModule(library);
    return fits;
}

bool lw_check_builtin_types(LLVMModuleRef module, struct lw_buffer *log)
{
    bool fits = true;
    const struct lw_builtin_part *part = NULL;
    LLVMModuleRef declarations = LLVMModuleCreateWithNameInContext("declarations", LLVMGetModuleContext(module));
    lw_each_function(function, module)
        if (LLVMIsDeclaration(function) && !lw_attribute_is_true(function, LW_IMPLICIT_ATTRIBUTE) &&
            !LLVMGetIntrinsicID(function))
            LLVMAddFunction(declarations, lw_symbol_of(function), LLVMGlobalGetValueType(function));
    while (fits && find_wanted_part(declarations, &part)) {
        fits = check_part(declarations, part, log);
        settle(declarations, part);
    }
    LLVMDisposeModule(declarations);
    return fits;
}

static void resolve_abilities(LLVMModuleRef module, const struct lw_variant *variant)
{
    for (size_t i = 0; i < LW_COUNT(abilities); i++) {
        LLVMValueRef primitive = LLVMGetNamedFunction(module, abilities[i].primitive);
        if (!primitive || !LLVMIsDeclaration(primitive))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(primitive); use; use = LLVMGetFirstUse(primitive)) {
            LLVMValueRef call = LLVMGetUser(use);
            LLVMReplaceAllUsesWith(call,
                                   LLVMConstInt(LLVMTypeOf(call), lw_target_has(variant, abilities[i].ability), false));
            LLVMInstructionEraseFromParent(call);
        }
        LLVMDeleteFunction(primitive);
    }
}

static void internalize(LLVMModuleRef module)
{
    lw_each_function(function, module)
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage && !lw_is_kernel_function(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

bool lw_link_library(LLVMModuleRef module, const struct lw_variant *variant, struct lw_buffer *log)
{
    rename_rivals(module);
    lw_lower_math(module, variant);
    lw_lower_wide_integers(module, variant);
    lw_align_atomics(module);
    if (!link_wanted(module, log))
        return false;
    while (lw_lower_half(module, variant))
        if (!link_wanted(module, log))
            return false;
    resolve_abilities(module, variant);
    internalize(module);
    return true;
}
