/* What `--capture` asks for, and how much all processes of the command have saved so far. */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>

/* Names it, for abi/diagnostics/shared_memory.h. */
#define LW_LEDGER_VARIABLE "LANEWISE_CAPTURE"

struct lw_ledger {
    char directory[PATH_MAX]; /* absolute */
    char kernels[16384];      /* the names, each ended by a NUL; all kernels if there is none */
    uint64_t limit;           /* of `bytes` */
    _Atomic uint64_t bytes, launches;
};

/* NULL unless launches are being captured. */
struct lw_ledger *lw_ledger(void);
