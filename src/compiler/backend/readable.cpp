extern "C" {
#include "compiler/backend/readable.h"

#include "abi/diagnostics/explanation.h"
}

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

/* Levels of template arguments that are shown. SYCL puts one or two around the name that the author gave. */
constexpr unsigned SHOWN_DEPTH = 2;

/* Cuts at each separator that is in no brackets. */
SmallVector<StringRef> splitOutside(StringRef text, StringRef separator)
{
    SmallVector<StringRef> parts;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at < text.size(); at++) {
        depth += StringRef("<({").contains(text[at]) - StringRef(">)}").contains(text[at]);
        if (depth == 0 && text.substr(at).starts_with(separator)) {
            parts.push_back(text.slice(start, at));
            start = at + separator.size();
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

/* Without parameters, template arguments, and the result type that a template has in front. */
StringRef bareName(StringRef part)
{
    StringRef name = part.take_until([](char letter) { return letter == '<' || letter == '('; });
    return name.substr(name.rfind(' ') + 1).trim('\'');
}

bool isLambda(StringRef part)
{
    return part.starts_with("'lambda") || part.starts_with("$_");
}

/* A type loses its scopes. A lambda has no name, so it keeps the function that it is in. */
std::string shorten(StringRef type, unsigned depth)
{
    SmallVector<StringRef> scopes = splitOutside(type, "::");
    StringRef last = scopes.pop_back_val();
    if (isLambda(last)) {
        std::string name;
        for (StringRef scope : scopes)
            if (isLambda(scope))
                name += bareName(scope).str() + "::";
            else if (!scope.starts_with("operator()"))
                name = bareName(scope).str() + "::";
        return name + bareName(last).str();
    }
    auto [name, arguments] = last.split('<');
    if (!arguments.consume_back(">"))
        return last.str();
    if (depth == SHOWN_DEPTH)
        return name.str() + "<...>";
    std::string shown;
    for (StringRef argument : splitOutside(arguments, ", "))
        shown += (shown.empty() ? "" : ", ") + shorten(argument, depth + 1);
    return name.str() + "<" + shown + ">";
}

bool standsAtOnePlace(const Function &function)
{
    const DILocation *first = nullptr;
    for (const Instruction &instruction : instructions(function)) {
        const DILocation *place = instruction.getDebugLoc().get();
        if (!place || !place->getLine())
            continue;
        first = first ? first : place;
        if (place->getLine() != first->getLine() || place->getColumn() != first->getColumn())
            return false;
    }
    return first;
}

} // namespace

void lw_explain_name(const char *kernel, lw_buffer *explanation)
{
    /* SYCL names a kernel as the Itanium ABI names the text of a type's typeinfo. */
    std::string whole = StringRef(kernel).starts_with("_ZTS") ? demangle(kernel) : "";
    StringRef type = whole;
    if (!type.consume_front("typeinfo name for "))
        return;
    std::string name = shorten(type, 0);
    lw_put_remark(explanation, {0, LW_SHORT_NAME, 0, {name.data(), name.size()}});
}

void lw_charge_macros_to_callers(LLVMModuleRef module, const char *kernel)
{
    for (Function &function : *unwrap(module))
        if (function.getName() != kernel && !function.hasFnAttribute(Attribute::NoInline) && standsAtOnePlace(function))
            stripDebugInfo(function);
}
