/* What a compilation depended on beside its request: the files that it read, those that it looked for in vain, LLVM's
 * libraries, and the clock. Paths are as the compiler formed them, so relative ones follow the application's directory.
 */
#pragma once

#include "abi/wire.h"

void lw_depend_on_file(struct lw_buffer *dependencies, const char *path, struct lw_bytes contents);
void lw_depend_on_absence(struct lw_buffer *dependencies, const char *path);
/* For a file that is too large to read each time. Its size and its time of change stand for its contents. */
void lw_depend_on_library(struct lw_buffer *dependencies, const char *path);
/* For what cannot be checked later, such as __TIME__. */
void lw_depend_on_moment(struct lw_buffer *dependencies);

/* Whether the same request, with the current directory, would compile to the same result now. */
bool lw_dependencies_hold(struct lw_bytes dependencies);
/* The path of the next file that was read, or NULL at the end. */
const char *lw_next_file_read(struct lw_reader *dependencies);
