/* From files or a recipe to a linked program, as clCompileProgram and clLinkProgram would make it. */
#pragma once

#include "runtime/build/compiler.h"
#include "runtime/diagnostics/capture/recipe.h"

/* Each file is OpenCL C, SPIR-V or a program binary. `model` has the options and flags. Messages go to `log`. The
 * caller frees the storage of the result, whose reply has an executable's bitcode and info if its status is
 * LW_STATUS_OK. */
struct lw_response lw_build_files(char *const paths[], int count, struct lw_request model, struct lw_buffer *log);
/* The same for a recipe. Adds each temporary directory in which it has put headers to `roots`, with its NUL. */
struct lw_response lw_build_steps(const struct lw_steps *steps, uint32_t flags, struct lw_buffer *roots,
                                  struct lw_buffer *log);
