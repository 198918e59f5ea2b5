/* Changes to what Clang makes of a program's declarations, before it generates code for them. */
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <llvm/IR/Function.h>

/* A consumer that gives a kernel which is declared `inline` a definition; copies in several objects link as one. It
 * also makes a null queue of the 0 in `queue == 0`, where Clang makes a null pointer and its later releases then crash.
 */
std::unique_ptr<clang::ASTConsumer> lw_mend_declarations();

/* Clang's C fails without a message on a 0 among the initializers of its own event_t, and then crashes or drops the
 * statement. So event_t becomes a pointer, as it is in the bitcode anyway. Call this before parsing begins. */
void lw_make_events_pointers(clang::ASTContext &context);
/* Gives a built-in function of such events the symbol that the library knows. */
void lw_restore_event_symbol(llvm::Function &builtin);

/* Attaches lw_argument.floats to the kernel, as the metadata LW_FLOATS_METADATA. */
void lw_describe_floats(const clang::FunctionDecl &source, llvm::Function &kernel);
