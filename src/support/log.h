/* What the driver does and why, for a user who asks with LANEWISE_LOG. Silent otherwise. */
#pragma once

#include "support/macros.h"

#include <stdbool.h>

bool lw_log_enabled(void);
/* Writes "lanewise: ", the message and a newline in one piece. Safe from any thread; keeps errno. */
void lw_log(const char *format, ...) LW_PRINTF(1, 2);
