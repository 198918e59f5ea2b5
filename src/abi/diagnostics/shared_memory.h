/* Memory that the tool shares with the driver in every process of the command that it runs. */
#pragma once

#include <fcntl.h>
#include <stddef.h>

enum { LW_MEMORY_SEALS = F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL };

/* Maps what the variable names. NULL if it is unset, or the tool has gone. */
void *lw_accept_memory(const char *variable, size_t size);
