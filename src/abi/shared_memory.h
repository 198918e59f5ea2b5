/* Memory that the tool shares with the driver in every process of the command that it runs. */
#pragma once

#include <stddef.h>

/* Makes zeroed memory, and names it in the environment. NULL, with errno, if that fails. */
void *lw_offer_memory(const char *variable, size_t size);
/* Maps what the variable names. NULL if it is unset, or the tool has gone. */
void *lw_accept_memory(const char *variable, size_t size);
