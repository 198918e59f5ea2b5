/* Checks and replies that many entry points share. Each check returns CL_SUCCESS or the result of lw_fail. */
#pragma once

#include "api/entry_points.h"
#include "runtime/objects/error.h"
#include "runtime/schedule/command.h"
#include "support/buffer.h"

/* Returns from the calling function unless a check succeeds. */
#define LW_TRY(check) \
    do { \
        cl_int lw_status = (check); \
        if (lw_status != CL_SUCCESS) \
            return lw_status; \
    } while (0)

/* Fails with the kind's own code, such as CL_INVALID_KERNEL. */
cl_int lw_check(const void *handle, enum lw_kind kind);
cl_int lw_check_and_retain(void *handle, enum lw_kind kind);
cl_int lw_check_and_release(void *handle, enum lw_kind kind);

/* That the list is NULL just if its length is 0. */
cl_int lw_check_list(const void *list, cl_uint length, cl_int code, const char *name);
/* The queue and the wait list. */
cl_int lw_check_order(const struct lw_order *order);
/* That a valid object belongs to the queue's context. */
cl_int lw_check_same_context(cl_command_queue queue, const void *object);

/* That no name comes twice in a list of names and values, which may be NULL. `length` counts the final 0 too. */
cl_int lw_check_property_names(const cl_properties *properties, cl_int code, size_t *length);

/* Ends an entry point that makes something: stores `status`, and returns `result` on success or else NULL. */
void *lw_created(void *result, cl_int status, cl_int *status_out);

/* Where a clGet...Info call wants its answer. */
struct lw_query {
    size_t size;
    void *value;
    size_t *size_out;
};

cl_int lw_answer(struct lw_query query, const void *value, size_t size);
cl_int lw_answer_text(struct lw_query query, const char *text);
cl_int lw_answer_handle(struct lw_query query, const void *handle);
/* Answers with the bytes of a buffer, which it frees. */
cl_int lw_answer_buffer(struct lw_query query, struct lw_buffer *buffer);
#define LW_ANSWER(query, type, value) lw_answer(query, &(type){value}, sizeof(type))
cl_int lw_unknown_query(cl_uint name);
