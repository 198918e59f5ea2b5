#include "compiler/frontend/own_overloads.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace
{

class NameWatcher
{
  public:
    NameWatcher(CompilerInstance &instance, bool *flag) : compiler(instance), shown(flag)
    {
    }

    /* Outside the bodies they are hidden again, since a later overload may have the parameters of one of them. */
    void operator()(const Token &token)
    {
        if (!token.is(tok::identifier) || !token.getIdentifierInfo()->getFETokenInfo() || !compiler.hasSema())
            return;
        Sema &sema = compiler.getSema();
        IdentifierInfo *name = token.getIdentifierInfo();
        if (!sema.getCurFunctionDecl())
            hide(sema, name);
        else if (namesOwnOverload(sema, name) && !inScope.contains(name))
            show(sema, name, token.getLocation());
    }

  private:
    static bool namesOwnOverload(Sema &sema, IdentifierInfo *name)
    {
        auto innermost = sema.IdResolver.begin(name);
        return innermost != sema.IdResolver.end() && (*innermost)->hasAttr<OverloadableAttr>() &&
               !(*innermost)->isImplicit();
    }

    static bool isReplaced(Sema &sema, FunctionDecl *builtin)
    {
        return llvm::any_of(sema.IdResolver.decls(builtin->getDeclName()), [&](NamedDecl *found) {
            auto *own = dyn_cast<FunctionDecl>(found);
            return own && !own->isImplicit() && !sema.IsOverload(own, builtin, false);
        });
    }

    void show(Sema &sema, IdentifierInfo *name, SourceLocation place)
    {
        auto &builtins = inScope[name];
        LookupResult found(sema, name, place, Sema::LookupOrdinaryName);
        /* Clang's other built-ins, such as printf, have no overloads. */
        if (name->getBuiltinID() || !sema.LookupBuiltin(found))
            return;
        for (NamedDecl *builtin : found)
            if (!isReplaced(sema, cast<FunctionDecl>(builtin)))
                builtins.push_back(builtin);
        for (NamedDecl *builtin : builtins)
            sema.IdResolver.AddDecl(builtin);
        *shown = true;
    }

    void hide(Sema &sema, IdentifierInfo *name)
    {
        for (NamedDecl *builtin : inScope.lookup(name))
            sema.IdResolver.RemoveDecl(builtin);
        inScope.erase(name);
    }

    CompilerInstance &compiler;
    bool *shown;
    llvm::DenseMap<IdentifierInfo *, std::vector<NamedDecl *>> inScope;
};

} // namespace

void lw_show_overloaded_builtins(CompilerInstance &compiler, bool *shown)
{
    compiler.getPreprocessor().setTokenWatcher(NameWatcher(compiler, shown));
}
