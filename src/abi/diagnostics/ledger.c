#include "abi/diagnostics/ledger.h"

#include "abi/diagnostics/shared_memory.h"
#include "abi/diagnostics/watcher.h"

#include <pthread.h>

static struct lw_ledger *ledger;

static void open_ledger(void)
{
    ledger = lw_accept_memory(LW_LEDGER_VARIABLE, sizeof *ledger);
}

struct lw_ledger *lw_ledger(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lw_watch_mode)
        pthread_once(&once, open_ledger);
    return ledger;
}
