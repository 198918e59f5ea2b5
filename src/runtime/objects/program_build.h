/* Building, compiling and linking. Each is over when it returns, and leaves its outcome in the program. */
#pragma once

#include "runtime/objects/program.h"

/* Set under the tool. Hears of each new module, and of the request that made it. `linked` are the inputs of a link. */
extern void (*lw_module_observer)(struct lw_module *module, const struct lw_request *request,
                                  struct lw_bytes dependencies, struct lw_module *const *linked);

/* `options` may be NULL. Each returns the error code of its entry point. */
cl_int lw_program_build(cl_program program, const char *options);
cl_int lw_program_compile(cl_program program, const char *options, const cl_program *headers,
                          const char *const *header_names, cl_uint header_count);
cl_int lw_program_link(cl_program program, const char *options, struct lw_module *const *modules, cl_uint count);
