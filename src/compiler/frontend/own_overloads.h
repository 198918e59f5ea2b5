/* Clang declares a built-in function only when it finds nothing else of that name, so one overload of the program's
 * would hide all the others. This puts them in scope wherever a function's body has the name. */
#pragma once

#include <clang/Frontend/CompilerInstance.h>

/* Sets `*shown` if the program has such an overload. */
void lw_show_overloaded_builtins(clang::CompilerInstance &compiler, bool *shown);
