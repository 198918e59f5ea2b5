/* The compiler as the driver sees it: a request is answered by the cache or by a helper. */
#pragma once

#include "abi/message.h"
#include "runtime/build/cache.h"

struct lw_response {
    struct lw_reply reply; /* points into `storage` */
    struct lw_buffer storage;
    bool cached;
};

/* Fills in the request's directory and limits. If no helper answers, the reply is an LW_STATUS_FAULT whose log says
 * why. The caller frees the storage. */
struct lw_response lw_ask_compiler(struct lw_request request);
/* The same, but what is in no cache is an LW_STATUS_FAULT. */
struct lw_response lw_ask_caches(struct lw_request request);
/* Has the cache answer a request for code with other `flags` as it answers this one, if it does. */
void lw_copy_answer(struct lw_request request, uint32_t flags);

/* Answers a request that a driver has filled in, and keeps a success in the system cache. Returns 0, or the errno value
 * of a failure to write there. `response` must be zeros. */
int lw_compile_for_system(const struct lw_request *request, struct lw_response *response);
