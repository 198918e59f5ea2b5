/* The envelope of what is stored: a label that names the format, the contents, and a checksum of both. */
#pragma once

#include "abi/wire.h"

/* Adds the checksum to a buffer that holds a label and contents. */
void lw_seal(struct lw_buffer *buffer);
/* Finds the contents in `sealed`. False if it has another label or is damaged. */
bool lw_unseal(struct lw_bytes sealed, struct lw_bytes label, struct lw_bytes *contents);
